"""Problems that show only as something missing."""

from datetime import datetime, timedelta

from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import Trouble
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.stages import divide

# The slowest feed that we rely on updates twice a week.
_RESULTS_OVERDUE = timedelta(days=5)
_LONGEST_BREAK = timedelta(days=180)
_BETWEEN_ROUNDS = timedelta(days=21)
SUPPLY = (
    "Put them in a file with the header date,home,away,score, and add {type: file, path: FILE} to `sources`."
)
NO_KICKOFF = "gap/no-kickoff"


def gaps_in_the_feeds(
    competition: Competition, inputs: Inputs, now: datetime, reach: timedelta | None, short_notice: bool
) -> dict[str, Trouble]:
    """`reach` is how far back a same-day feed goes. `short_notice` excuses a few weeks without kick-offs."""
    short_notice |= bool(reach)  # such a feed lists only what bookmakers do
    gaps = (reach and _out_of_reach(inputs, now, reach)) or _silence(competition, inputs, now, short_notice)
    return {
        key: gap._replace(message=f"{competition.name}: {gap.message}", warns=True)
        for key, gap in gaps.items()
    }


def _out_of_reach(inputs: Inputs, now: datetime, reach: timedelta) -> dict[str, Trouble]:
    why = f"the same-day feed reaches back only {reach.days} days"
    if inputs.late_start:
        message = f"there is no table, since no source has the results of {inputs.season} so far: {why}."
        opening = "If none is missing, list the opening matches there, with 1 in a column `round`."
        return {"gap/start": Trouble(f"{message} {SUPPLY} {opening}")}
    lost = [m for m in inputs.season_matches if m.awaited and m.ends and m.ends < now - reach]
    if not lost:
        return {}
    more = f" and {len(lost) - 1} more, up to {lost[-1].day}" if lost[1:] else ""
    message = (
        f"results are missing: {lost[0].home} v {lost[0].away} on {lost[0].day}{more}. No other source has "
        f"them, and {why}. {SUPPLY} For a match that was not played, add a correction."
    )
    return {f"gap/hole/{lost[-1].day}": Trouble(message, outdates=len(lost) > 1)}


def _silence(
    competition: Competition, inputs: Inputs, now: datetime, short_notice: bool
) -> dict[str, Trouble]:
    """A source that has gone quiet, or no known kick-off."""
    dated = [(match.starts, match) for match in inputs.matches if match.starts]
    newest = max((starts for starts, match in dated if match.decided), default=None)
    unplayed = [starts for starts, match in dated if match.awaited]
    awaited = [
        starts for starts in unplayed if (not newest or newest < starts) and starts < now - _RESULTS_OVERDUE
    ]
    if len(awaited) > 1 or (awaited and competition.kind == "cup"):
        message = f"no source has results of the matches played since {min(awaited):%Y-%m-%d}."
        return {"gap/quiet": Trouble(message, outdates=True)}
    if newest is None or competition.national or any(starts > now for starts in unplayed):
        return {}
    if now - newest > _LONGEST_BREAK:
        return {"gap/quiet": Trouble(f"no source has any match after {newest:%Y-%m-%d}. Add a current one.")}
    if competition.kind == "cup" or (short_notice and now - newest < _BETWEEN_ROUNDS):
        return {}
    season = max(match.season for _, match in dated)
    listed = [match for match in inputs.matches if match.season == season]
    if divide(competition.rules.for_season(season), competition.kind, listed).lacks_fixtures:
        message = "the season is under way, but no source gives a coming kick-off, so no preview can go out."
        return {NO_KICKOFF: Trouble(message)}
    return {}
