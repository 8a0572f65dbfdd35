"""A competition's share page: its latest posts, for passing on to any chat by hand."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pitchcast.domain.post import with_links_spelt_out
from pitchcast.domain.text import fingerprint
from pitchcast.report import addresses
from pitchcast.site.folder import Page
from pitchcast.site.view import CompetitionView
from pitchcast.store.shared_posts import SharedPost, shared_picture


def share_pages(
    view: CompetitionView, posts: Sequence[SharedPost], shown: str, render: Callable[..., str]
) -> Iterator[Page]:
    """`shown` is the fingerprint of the competition's pages."""
    cards = []
    for post in posts:
        # A corrected post's picture has a new address, so that no phone shares the old one from its cache.
        picture = post.has_picture and addresses.post_picture(view.key, fingerprint(post.html, 6))
        cards.append({"html": post.html, "text": with_links_spelt_out(post.html), "picture": picture})
        if picture:
            yield Page(picture, "", partial(shared_picture, view.stored.db, post.key))
    path, preview = addresses.share_page(view.key), addresses.preview_picture(view.key)
    yield Page(path, shown, partial(render, "site/share.html", path, preview, competition=view, posts=cards))
