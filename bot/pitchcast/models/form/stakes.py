"""Works out how much weaker a club is late in a season, when it has little left to play for.

What a club plays for is a *line* of the table, such as the one under first place or the one above relegation.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pitchcast.domain.match import Match
from pitchcast.models.form.course import Course
from pitchcast.models.form.settings import StakesSettings
from pitchcast.models.posterior import Floats
from pitchcast.models.tally import sides

_WIN = 3  # points; those of any other league are scaled to it
_USUAL_RESULTS = np.array([0.37, 0.26, 0.37])  # shares of wins, draws and defeats
_MOST_MATCHES_LEFT = 12  # before that, everyone has everything to play for
_FEWEST_CLUBS = 8
_GAP_VARIANCE = 3.2  # of the points between two clubs, for each match that they play


class ProjectedTable(NamedTuple):
    """This is a projected final table, as each club's distance in points from each line."""

    left: Floats  # each club's matches to play
    gaps: Floats  # (clubs, lines): expected final points from the nearest rival across the line
    kinds: tuple[str, ...]  # of the lines


def projected_table(decided: Sequence[Match], clubs: Sequence[str], course: Course) -> ProjectedTable | None:
    """Projects the table from the results so far. Returns None unless the season is in its last rounds."""
    count, scale = len(clubs), _WIN / course.points.win
    in_last_rounds = 0 < course.length - len(decided) <= _MOST_MATCHES_LEFT * count / 2
    if not (decided and in_last_rounds and count >= _FEWEST_CLUBS):
        return None
    worth = scale * np.array([course.points.win, course.points.draw, 0])
    later = {match.key for match in course.after_split}
    played, points = _record([match for match in decided if match.key not in later], clubs, worth)
    played_since, points_since = _record([match for match in decided if match.key in later], clubs, worth)
    usual, matches = worth @ _USUAL_RESULTS, played + played_since
    rate = usual + (points + points_since - usual * matches) / (matches + 1) / 2
    for each in course.deductions:
        if each.club in clubs and each.date <= (decided[-1].day or each.date):
            points[clubs.index(each.club)] -= scale * each.taken

    left = np.maximum(2 * course.opening / count - played, 0)
    final, lines = points + left * rate, dict(course.lines)
    tables = [(np.isin(clubs, list(group)), 0) for group in course.groups or [frozenset(clubs)]]
    gaps, kinds = [], []
    if course.parts:
        edges = [part.first for part in course.parts[1:]]
        if len(decided) < course.opening:
            gaps, kinds = [_gaps(final, edge) for edge in edges], ["top"] * len(edges)
        order = final + 1e-3 * _opponents_mean(final, clubs, course.after_split if not gaps else ())
        part_of = sum((_gaps(order, edge) < 0 for edge in edges), np.zeros(count, int))
        to_play, carried = np.array([(p.games, 0.5 if p.halved else 1.0) for p in course.parts])[part_of].T
        to_play = np.maximum(to_play - played_since, 0)
        final, left = carried * final + points_since + to_play * rate, left + to_play
        tables = [(part_of == at, int(np.sum(part_of < at))) for at in range(len(course.parts))]

    for place, kind in lines.items():
        gaps.append(np.full(count, np.inf))
        kinds.append(kind)
        for members, above in tables:
            if 0 < place - above < np.count_nonzero(members):
                gaps[-1][members] = _gaps(final[members], place - above)
    return ProjectedTable(left, np.column_stack(gaps), tuple(kinds))


def _record(matches: Sequence[Match], clubs: Sequence[str], worth: Floats) -> tuple[Floats, Floats]:
    """Returns each club's matches and points. `worth` holds the points for a win, a draw and a defeat."""
    playing = np.concatenate(sides(matches, clubs)[:2])
    outcomes = np.array([match.score.outcome for match in matches if match.score], int)
    won = worth[np.concatenate([outcomes, 2 - outcomes])]
    played, points = (np.bincount(playing, each, len(clubs)).astype(float) for each in (None, won))
    return played, points


def _opponents_mean(points: Floats, clubs: Sequence[str], matches: Sequence[Match]) -> Floats:
    """Returns the mean points of each club's opponents, which shows what part of a split it is in."""
    hosts, visitors, _ = sides(matches, clubs)
    club, opponent = np.concatenate([hosts, visitors]), np.concatenate([visitors, hosts])
    total, met = (np.bincount(club, each, len(clubs)) for each in (points[opponent], None))
    return np.asarray(total / met.clip(1))


def _gaps(points: Floats, place: int) -> Floats:
    """Returns each club's lead in points over the nearest club across the line under that place."""
    above, below = np.sort(points)[::-1][place - 1 : place + 1]
    return np.asarray(points - np.where(points >= above, below, above))


def idleness(projected: ProjectedTable, settings: StakesSettings, played: Floats | float = 0.0) -> Floats:
    """Rates each club from 0, with everything to play for, to 1, in its last match with nothing.

    With `played`, return what is expected after so many more of each club's matches.
    """
    left = np.maximum(projected.left - played, 1)
    reach = settings.reach**2 * left
    blurred = reach + _GAP_VARIANCE * played
    open_lines = np.sqrt(reach / blurred)[:, None] * np.exp(-0.5 * projected.gaps**2 / blurred[:, None])
    worth = np.array([settings.lines[kind] for kind in projected.kinds])
    found: Floats = np.exp(-(open_lines @ worth) - (left - 1) / settings.fade)
    return found


def easing_off(
    projected: ProjectedTable, strengths: Floats, settings: StakesSettings, played: Floats | float = 0.0
) -> Floats:
    """Returns what having little to play for adds to each club's strength, after `played` more matches."""
    return -(settings.loss + settings.loss_by_strength * strengths) * idleness(projected, settings, played)
