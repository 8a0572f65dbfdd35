"""What every page shares: the base template's values, the stylesheet, the scripts and the logo."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pitchcast.config.settings import Settings
from pitchcast.report import addresses
from pitchcast.report.colours import site_colours
from pitchcast.report.templating import environment
from pitchcast.report.text.wording import wording
from pitchcast.site.folder import Page
from pitchcast.sources.registry import credits_for

FEW = 3  # with more competitions than this, the front page and the archive give each just a few lines
_SCRIPTS = ("site.js", "clubs.js", "head-to-head.js", "what-if.js", "share.js")


class Layout:
    def __init__(self, settings: Settings, national: bool = False) -> None:
        """`national` says that the site is about nothing but nations."""
        self.settings, self.words = settings, wording(settings, national)
        logo = settings.site.logo
        self._logo = addresses.asset(f"logo{logo.suffix.lower()}") if logo else None
        self._colours = site_colours(settings.site.colour)

    def render(self, template: str, path: str, preview: str | None = None, **context: Any) -> str:
        """Renders the page at `path`. `preview` is the address of its picture for link previews."""
        site = self.settings.site
        context.setdefault("link", partial(addresses.relative, start=path))
        return self._render(
            template,
            path=path,
            settings=self.settings,
            addresses=addresses,
            credits_for=credits_for,
            site=site,
            logo=self._logo,
            canonical=addresses.absolute(path, site.base_url),
            preview=preview and addresses.absolute(preview, site.base_url),
            **context,
        )

    def assets(self) -> Iterator[Page]:
        templates = {name: f"site/js/{name}" for name in _SCRIPTS}
        templates |= {"site.css": "site/site.css", "icon.svg": "site/icon.svg"}
        for name, template in templates.items():
            yield Page(addresses.asset(name), "", partial(self._render, template))
        if self._logo and (logo := self.settings.site.logo):
            file = logo.stat()
            yield Page(self._logo, f"{file.st_size} {file.st_mtime_ns}", logo.read_bytes)

    def _render(self, template: str, **context: Any) -> str:
        subject = context.get("competition") or context.get("document")
        words = self.words.about(subject.national) if subject else self.words
        return environment(words).get_template(template).render(colours=self._colours, **context)
