"""Picking one competition among those that files hold."""

from collections.abc import Sequence
from dataclasses import replace

from pitchcast.config.presets.catalog import division_key
from pitchcast.domain.errors import InputError
from pitchcast.domain.feed import Feed
from pitchcast.sources.reading import by_column, option
from pitchcast.sources.values import simplify

_MOST_NAMED = 12


def picked(files: Sequence[Sequence[Feed]], code: str | None) -> list[list[Feed]]:
    """What each file has of the competition. A file that names none goes with those that do."""
    if not code:
        return [list(feeds) for feeds in files]
    kept = [[part for feed in feeds if (part := part_of(feed, code))] for feeds in files]
    held = [feed for feeds in files for feed in feeds if feed.matches]
    if held and not any(kept):
        raise InputError(f"{held[0].origin}: has no competition {code!r}. {_how_to_pick(held)}")
    unnamed = [[] if any(feed.code for feed in feeds) else feeds for feeds in files]
    return [[*named, *others] for named, others in zip(kept, unnamed, strict=True)]


def _how_to_pick(feeds: Sequence[Feed]) -> str:
    latest_first = (match.tournament or feed.code for feed in feeds for match in reversed(feed.matches))
    if names := list(filter(None, dict.fromkeys(latest_first)))[:_MOST_NAMED]:
        return f"Pick one such as {', '.join(map(repr, names))} with {option(code='NAME')}."
    return f"Name the column that says which with {by_column('league')}."


def part_of(feed: Feed, code: str) -> Feed | None:
    wanted, known = simplify(code), division_key(code)
    if simplify(feed.code) == wanted or (known and known == division_key(feed.code)):
        return feed
    names = {name for name in {match.tournament for match in feed.matches} if simplify(name) == wanted}
    matches = tuple(match for match in feed.matches if match.tournament in names)
    return replace(feed, code=matches[0].tournament, matches=matches) if matches else None
