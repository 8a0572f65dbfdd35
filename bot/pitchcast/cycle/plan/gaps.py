"""What to tell the operator about a record that is not whole, or that gives nothing to look ahead to."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from pitchcast.domain.errors import Trouble
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.record import MissingMatch, Wholeness
from pitchcast.record.wholeness import LONGEST_BREAK, RESULTS_OVERDUE, lacks_fixtures

_BETWEEN_ROUNDS = timedelta(days=21)
_SHARE_THAT_MATTERS = 0.1  # of a past season's results
_SUPPLY = (
    "Put the results in a file with the header date,home,away,score, "
    "and add {type: file, path: FILE} to `sources`."
)
NO_KICKOFF, MEETINGS, RECORD = "gap/no-kickoff", "gap/meetings", "gap/record"
ASK_FOR_MEETINGS = (
    "nothing says how often each pair of clubs meets in a season, so nothing is announced as settled. "
    "Add `rules: {meetings: 2}` under the competition, with the right number."
)


def record_troubles(
    inputs: Inputs, wholeness: Wholeness, now: datetime, reach: timedelta | None, is_open: bool = False
) -> dict[str, Trouble]:
    """Returns the one problem of a record that is not whole. `reach` is how far back its feed goes.

    The key stays the same up to its #, so the problem is told again as it grows and clears only at the end.
    """
    if wholeness.record == "unknown":
        message = f"there is no table, since no source has the results of {inputs.season} so far. {_SUPPLY}"
        opening = "If none has been played, put the season's first match there, with no score."
        return {f"{RECORD}#start": Trouble(f"{message} {opening}")}
    late = _late(inputs, wholeness, now - (reach or RESULTS_OVERDUE), may_be_postponed=not (reach or is_open))
    days = [match.day for match in late if match.day]
    newest = max((match.day for match in inputs.matches if match.decided and match.day), default=date.min)
    is_quiet = sum(day > newest for day in days) > (inputs.kind == "league")
    lacks = []
    if is_quiet and not reach:
        lacks.append(f"no source has results of the matches played since {min(days)}.")
    elif late:
        more = f" and {len(late) - 1} more" if late[1:] else ""
        lacks.append(f"results are missing: {_described(late[0])}{more}.")
    if stretches := ", or ".join(f"from {first} to {last}" for first, last in wholeness.uncovered):
        lacks.append(f"no source covers the matches {stretches}.")
    if clubs := ", ".join(wholeness.short_clubs):
        lacks.append(f"these clubs are short of a match, which no source lists: {clubs}.")
    if clubs := ", ".join(wholeness.contradicted):
        lacks.append(f"the results of these clubs do not add up to their source's own table: {clubs}.")
    if not lacks:
        return {}
    listed = f"`pitchcast missing {inputs.competition}` lists the missing results. " * any(
        match.key for match in late
    )
    advice = [listed + _SUPPLY]
    advice += ["For a match that was not played, write postponed as its score."] if late else []
    advice += ["If none was played on those days, add the matches just before and after."] * bool(stretches)
    advice += ["Give every result between those clubs, or mend the article."] * bool(wholeness.contradicted)
    told = " ".join([lacks[0], *(each[0].upper() + each[1:] for each in lacks[1:]), *advice])
    version = f"{max(days, default=date.min):%G-%V}/{len(lacks)}/{len(wholeness.uncovered)}"
    return {f"{RECORD}#{version}": Trouble(told, outdates=is_quiet)}


def _late(
    inputs: Inputs, wholeness: Wholeness, since: datetime, may_be_postponed: bool
) -> list[MissingMatch]:
    """Lists the missing results that can no longer be expected to come by themselves."""
    listed = {match.key: match for match in inputs.season_matches}
    late = [m for m in wholeness.missing if m.key not in listed or (listed[m.key].starts or since) < since]
    # Some providers never say that a match is postponed. They leave it out, and go on with the rest.
    if may_be_postponed and inputs.from_provider and len(late) == 1 and late[0].key in listed:
        day = late[0].day or date.max
        if inputs.kind == "league" and any(m.decided and m.day and m.day > day for m in listed.values()):
            return []
    return late


def _described(match: MissingMatch) -> str:
    pairing = f"{match.home} v {match.away}" if match.home and match.away else f"the {match.round.lower()}"
    return f"{pairing} on {match.day}" if match.day else pairing


def needs_meetings(inputs: Inputs) -> bool:
    """Tells whether a league of an assumed format has played a lap, after which it might be over."""
    clubs = len(inputs.season_clubs)
    played = sum(match.decided for match in inputs.season_matches)
    return inputs.wholeness.format_assumed and 2 * played >= clubs * (clubs - 1)


def missing_history(inputs: Inputs, seasons_back: int) -> Iterator[str]:
    """Yields a sentence for each of a league's last few seasons that is absent, or lacks many results."""
    seasons = {match.season[:4]: match.season for match in inputs.matches if match.season[:4].isdigit()}
    years = range(int(min(seasons)), int(max(seasons))) if seasons and inputs.kind == "league" else range(0)
    for year in map(str, years[-seasons_back:]):
        own = [match for match in inputs.matches if match.season == seasons.get(year)]
        if not own:
            yield f"No source has the season of {year}."
        elif (lacking := sum(match.awaited for match in own)) > _SHARE_THAT_MATTERS * len(own):
            yield f"Season {seasons[year]} lacks {lacking} of its {len(own)} results."


def opening_troubles(inputs: Inputs) -> dict[str, Trouble]:
    """Returns why a season's predicted table must wait, which is that the season before is not known."""
    if not any(missing_history(inputs, 1)):
        return {}
    why = " ".join(missing_history(inputs, 2))
    message = f"the predicted table of {inputs.season} waits for earlier results. {why} {_SUPPLY}"
    return {"gap/history": Trouble(message)}


def fixture_troubles(inputs: Inputs, now: datetime, national: bool, short_notice: bool) -> dict[str, Trouble]:
    """Returns a problem if no source names a coming match. `short_notice` excuses a few weeks of that."""
    dated = [(at, m) for m in inputs.matches if (at := m.starts if m.when else m.ends)]
    newest = max((starts for starts, match in dated if match.decided), default=None)
    if newest is None or national or any(match.awaited and starts > newest for starts, match in dated):
        return {}
    if now - newest > LONGEST_BREAK:
        return {"gap/quiet": Trouble(f"no source has any match after {newest:%Y-%m-%d}. Add a current one.")}
    if inputs.kind == "cup" or (short_notice and now - newest < _BETWEEN_ROUNDS):
        return {}
    has_had_dates = any(match.when for match in inputs.season_matches)  # else there never were previews
    if has_had_dates and lacks_fixtures(inputs):
        message = "the season is under way, but no source gives a coming kick-off, so no preview can go out."
        return {NO_KICKOFF: Trouble(message)}
    return {}
