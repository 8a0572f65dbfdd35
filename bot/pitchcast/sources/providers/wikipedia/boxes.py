"""A match box, in which Wikipedia gives one match with its date: `{{Football box|date=...|score=...}}`."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, time
from time import strptime

from pitchcast.domain.match import Match, Score, Status
from pitchcast.domain.round_names import mentions_a_round, read_round
from pitchcast.domain.seasons import SUMMER, crosses_new_year
from pitchcast.sources import dates, scores
from pitchcast.sources.providers.wikipedia.grids import AWARDED, scores_in
from pitchcast.sources.providers.wikipedia.markup import Block, Link, club_link, plain
from pitchcast.sources.scores import read_remark
from pitchcast.sources.stages import staged

# What a page's title or a heading may end in, as "2026 FIFA World Cup Group A" does.
PART = re.compile(
    r"\b(?:group(?: [A-L]\b| stage)?|league phase|knockout(?: stage| phase)?|round of \d+|final|table)$", re.I
)
_TIME = re.compile(rf"(\d\d?:\d\d ?(?:[ap]\.?m\.?)?).*?(?:({dates.ZONE})|$)", re.I)


def read_box(box: Block, season: str, name_of: Callable[[Link], str]) -> Match:
    def field(name: str) -> str:
        return plain(box.fields.get(name, ""))

    home, away = (club_link(box.fields.get(side, "")) for side in ("team1", "team2"))
    day, said = _day(field("date"), season), field("score")
    score, shootout = (next(iter(scores_in(text)), None) for text in (said, field("penaltyscore")))
    status = read_remark(re.sub(r"^\d+\W+\d+", "", said)).status
    if score and AWARDED.search(box.fields["score"]):
        result = scores.settle(Status.AWARDED, score)
    elif score and field("aet").lower() not in ("", "no", "n"):
        result = scores.settle(status, _after_90_minutes(box, score), score, shootout)
    else:
        result = scores.settle(status, score, None, shootout)
    return Match(
        name_of(home),
        name_of(away),
        day,
        dates.kickoff_at(day, _time(field("time"))),
        season,
        **result._asdict(),
        **staged(_round(box.headings)),
        home_country=home.country,
        away_country=away.country,
    )


def _round(headings: tuple[str, ...]) -> str:
    """Names a box's round by the innermost heading that names one. The first heading is the page's title."""
    titled = [found[0].capitalize() for title in headings[:1] if (found := PART.search(title))]
    named = [
        heading.removesuffix(" proper")
        for heading in (*titled, *headings[1:])
        if mentions_a_round(heading) or read_round(heading).title or read_round(heading).group_phase
        if not re.search(r" vs?\.? ", heading)
    ]
    if named[1:] and read_round(named[-1]).matchday and read_round(named[-2]).group_phase:
        return ", ".join(named[-2:])
    return re.sub(r"(?<=^Group )[a-l]$", lambda letter: letter[0].upper(), named[-1]) if named else ""


def _day(text: str, season: str) -> date | None:
    """Reads a date. One without a year is in the season, and "7/8 March" is no date yet."""
    text = text.replace(",", "")
    for form in ("%Y %m %d", "%Y-%m-%d", "%d %B %Y", "%B %d %Y", "%d %b %Y"):
        with suppress(ValueError):
            return date(*strptime(text, form)[:3])
        with suppress(ValueError):
            day = date(*strptime(f"{text} 2000", form)[:3])  # a leap year
            return day.replace(year=int(season[:4]) + (crosses_new_year(season) and day.month < SUMMER))
    return None


def _time(text: str) -> time | None:
    with suppress(ValueError):
        if found := _TIME.match(text.replace("−", "-")):
            return dates.time_of_day(f"{found[1]} {found[2] or ''}")
    return None


def _after_90_minutes(box: Block, final: Score) -> Score | None:
    """Counts the scorers' minutes, if they account for every goal. A second leg need not have been level."""
    minutes = [
        [int(minute) for minute in re.findall(r"[|\s](\d{1,3})(?:\+\d+)?(?=[|}']|\s*\}\})", scorers)]
        for scorers in (re.sub(r"\[\[.*?\]\]", "", box.fields.get(side, "")) for side in ("goals1", "goals2"))
    ]
    if tuple(map(len, minutes)) != final:
        return None
    return Score(*(sum(minute <= 90 for minute in side) for side in minutes))
