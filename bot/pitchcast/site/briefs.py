"""What the shared pages show of each competition. It is kept between cycles, which then open no other's."""

from collections.abc import Callable
from typing import NamedTuple

from pitchcast.domain.spelling import Spellings
from pitchcast.report import addresses
from pitchcast.report.facts.clubs import club_spellings
from pitchcast.site.view import CompetitionView

FEW = 3  # with more competitions than this, the front page and the archive give each just a few lines
SOONEST = 6  # the matches on such a front page


class Brief(NamedTuple):
    """Plain values, as JSON gives them back."""

    revision: str
    key: str
    name: str
    kind: str
    out_of_date: bool
    providers: list[str]
    focus: str | None
    ids: dict[str, str]  # by club
    strengths: dict[str, list[float]]  # the mean and a 90% interval of each rated club, strongest first
    spellings: Spellings
    section: str  # its markup on the front page
    cards: list[tuple[str, str]]  # when each of its next matches ends, and its markup there


def brief_of(view: CompetitionView, revision: str, crowded: bool, render: Callable[..., str]) -> Brief:
    def markup(part: str, **context: object) -> str:
        return render(f"site/parts/front-{part}.html", addresses.FRONT, competition=view, **context)

    season = view.matches
    coming = [line for group in season.next_up for line in group.lines if crowded and not season.hitch(line)]
    return Brief(
        revision=revision,
        key=view.key,
        name=view.name,
        kind=view.forecast.kind,
        out_of_date=view.out_of_date,
        providers=list(view.providers),
        focus=view.focus,
        ids=view.club_ids,
        strengths={
            team.name: [team.strength.mean, team.strength.q05, team.strength.q95]
            for team in view.forecast.teams
            if team.known and view.tells_clubs_apart
        },
        spellings=club_spellings(view.forecast),
        section=markup("line" if crowded else "section"),
        cards=[
            (ends.isoformat(), markup("card", line=line))
            for line in coming[: 2 * SOONEST]
            if (ends := line.match.ends)
        ],
    )
