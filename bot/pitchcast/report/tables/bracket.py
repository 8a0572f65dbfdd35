"""A knockout laid out: as a bracket with a column for each round, and by how far each club has got."""

from collections.abc import Sequence
from typing import NamedTuple

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.outlook import CupRound, Side, Tie
from pitchcast.report.text.wording import Wording

_MOST_TIES = 16  # in a column
_SHADES = 6  # ramp-1 to ramp-6 in charts.css


class BracketLine(NamedTuple):
    text: str  # a club, or what is known of who it will be
    after: int | None  # the tie in the round before that it comes from, or one of two that it may
    score: str = ""
    state: str = "open"  # or `named`, or `through`, or `either` while a draw will choose between two ties


class BracketColumn(NamedTuple):
    name: str
    ties: list[tuple[BracketLine, ...]]
    links: list[tuple[float, float]]  # from the column before to this one, as shares of the height


def bracket(rounds: Sequence[CupRound], words: Wording) -> list[BracketColumn]:
    """Returns a column for each round, or none while there is nothing to draw but blanks."""
    shown: list[tuple[str, list[tuple[BracketLine, ...]]]] = []
    for before, each in zip([None, *rounds], rounds, strict=False):
        came_from = {
            club: at for at, tie in enumerate(before.ties if before else ()) for club in (tie.home, tie.away)
        }
        ties = [
            tuple(_played(tie, club, came_from.get(club)) for club in (tie.home, tie.away))
            for tie in each.ties
        ]
        ties += [tuple(_to_come(side, words) for side in sides) for sides in each.undrawn]
        shown = [*shown, (each.name, ties)] if len(ties) <= _MOST_TIES else []
    columns: list[BracketColumn] = []
    for name, ties in reversed(shown):
        later = columns[0].ties if columns else []
        feeding = [(line, at) for at, tie in enumerate(later) for line in tie if line.after is not None]
        order = list(dict.fromkeys([*(line.after or 0 for line, _ in feeding), *range(len(ties))]))
        for line, at in feeding:
            if line.state != "either":
                start = order.index(line.after or 0)
                columns[0].links.append(((start + 0.5) / len(order), (at + 0.5) / len(later)))
        columns.insert(0, BracketColumn(words.round_name(name), [ties[at] for at in order], []))
    return columns if any(line.text for column in columns for tie in column.ties for line in tie) else []


def _played(tie: Tie, club: str, after: int | None) -> BracketLine:
    """Returns a club's line with its goals in each match, and those of a shoot-out in brackets."""
    goals = []
    for match in tie.matches:
        side, score = match.away == club, match.extra_time or match.score
        if score:
            goals.append(f"{score[side]} ({match.shootout[side]})" if match.shootout else str(score[side]))
    return BracketLine(club, after, "\u2002".join(goals), "through" if club == tie.winner else "named")


def _to_come(side: Side, words: Wording) -> BracketLine:
    places = " / ".join(map(words.ordinal, side.places))
    if side.group:
        places += f", {words.group_name(side.group)}"
    return BracketLine(
        " / ".join(side.clubs) or places,
        side.after,
        state="named" if len(side.clubs) == 1 else "either" if side.clubs else "open",
    )


class ExitStage(NamedTuple):
    name: str
    clubs: list[str]
    colour: str


def cup_stages(forecast: Forecast, words: Wording) -> list[ExitStage]:
    """Groups a cup's clubs by how far they got, furthest first. Short of shades, those share the darkest."""
    clubs: dict[str, list[str]] = {}
    for row in forecast.cup:
        name = words.pgettext("of a cup", "Winner") if row.win == 1 else words.round_name(row.reached)
        clubs.setdefault(name, []).append(row.team)
    last = len(clubs) - 1
    stride = max(1, (_SHADES - 1) // max(last, 1))
    shades = [min(1 + (last - index) * stride, _SHADES) if index else _SHADES for index in range(len(clubs))]
    return [ExitStage(name, clubs[name], f"ramp-{shade}") for name, shade in zip(clubs, shades, strict=True)]
