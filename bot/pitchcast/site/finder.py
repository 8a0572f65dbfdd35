"""Every club of the site, for the page that finds one by name."""

from collections.abc import Sequence
from typing import NamedTuple

from pitchcast.domain.spelling import fold, words
from pitchcast.report import addresses
from pitchcast.site.briefs import Brief
from pitchcast.site.ranking import Scale


class ListedClub(NamedTuple):
    name: str
    pages: dict[str, str]  # the name of each competition, by the address of the club's page in it
    words: set[str]  # of all its spellings, in plain letters
    focus: bool


def club_index(briefs: Sequence[Brief], scales: Sequence[Scale]) -> dict[str, ListedClub]:
    """The clubs by id, in the order of the alphabet. One that is only in the ranking has no pages."""
    clubs: dict[str, ListedClub] = {}
    for brief in sorted(briefs, key=lambda brief: brief.kind != "league"):
        for name, id_ in brief.ids.items():
            club = clubs.setdefault(id_, ListedClub(name, {}, set(), name == brief.focus))
            club.pages[addresses.club_page(brief.key, name)] = brief.name
            club.words.update(word for spelling in brief.spellings[name] for word in words(spelling))
    for row in (row for scale in scales for row in scale.clubs):
        clubs.setdefault(row["id"], ListedClub(row["name"], {}, set(words(row["name"])), focus=False))
    return dict(sorted(clubs.items(), key=lambda each: fold(each[1].name)))
