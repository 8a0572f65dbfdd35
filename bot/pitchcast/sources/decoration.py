"""What a file puts around a club's name: its country, a count of its matches, a footnote."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pitchcast.config.presets.catalog import country_code
from pitchcast.domain.match import Match, clubs_of

_FOOTNOTE = re.compile(r" ?(?:[*†‡¹²³]+|(?:\[\w{1,3}\])+)$")
_FLAG = "[\U0001f1e6-\U0001f1ff\U0001f3f4\U000e0061-\U000e007f]+"
_NUMBERS = (r"(?P<name>.+?) ?\(\d\d?(?:st|nd|rd|th|\.)?\)", r"\(\d\d?\) (?P<name>.+)")
_FLAGS = (rf"{_FLAG} ?(?P<name>.+)", rf"(?P<name>.+?) ?{_FLAG}")
_COUNTRIES = (
    r"(?P<name>.+?) (?:[(\[]|› )(?P<country>[A-Za-z ]{3,})[)\]]?",
    r"(?P<name>.+) (?P<country>[a-z]{2,3})",
    r"(?P<country>[a-z]{2,3}) (?P<name>.+)",
)


class _PlainName(NamedTuple):
    name: str
    country: str = ""


def undecorated(matches: Sequence[Match]) -> tuple[Match, ...]:
    """Takes off what most names have around them, so `de Graafschap` and `Rovers (2)` stay whole."""
    written = clubs_of(matches)
    sides = [
        {name: _PlainName(plain if (plain := _FOOTNOTE.sub("", name)) in written else name) for name in names}
        for names in ({match.home for match in matches}, {match.away for match in matches})
    ]
    for forms in (_NUMBERS, _FLAGS, _COUNTRIES):
        homes, aways = (_without(forms, side) for side in sides)
        if not any(homes[match.home] == aways[match.away] for match in matches):
            sides = [homes, aways]
    homes, aways = sides
    countries = Counter(club.name for club in {*homes.values(), *aways.values()} if club.country)

    def shown(club: _PlainName) -> str:
        return f"{club.name} ({club.country})" if club.country and countries[club.name] > 1 else club.name

    def plain_match(match: Match, home: _PlainName, away: _PlainName) -> Match:
        if (home, away) == (_PlainName(match.home), _PlainName(match.away)):
            return match
        return match._replace(
            home=shown(home), away=shown(away), home_country=home.country, away_country=away.country
        )

    return tuple(plain_match(match, homes[match.home], aways[match.away]) for match in matches)


def _without(forms: Sequence[str], clubs: dict[str, _PlainName]) -> dict[str, _PlainName]:
    """Takes off the one of these forms that most of the clubs have, if there is one."""
    for form in map(re.compile, forms):
        found = {written: parts for written, club in clubs.items() if (parts := form.fullmatch(club.name))}
        tags = {written: parts.groupdict().get("country", "") for written, parts in found.items()}
        if 2 * sum(not tag or bool(country_code(tag)) for tag in tags.values()) > len(clubs):
            return clubs | {
                written: _PlainName(found[written]["name"], country_code(tag) or tag.upper())
                for written, tag in tags.items()
            }
    return clubs
