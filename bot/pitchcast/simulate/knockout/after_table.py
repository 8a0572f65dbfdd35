"""The knockouts that take their clubs from a table."""

from dataclasses import replace

from pitchcast.domain.draws import best_wanted, draws_of
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, Phase, clubs_of
from pitchcast.domain.outlook import Assumption
from pitchcast.domain.stages import Stages
from pitchcast.domain.ties import linked
from pitchcast.simulate.certainty import Misfit
from pitchcast.simulate.knockout.bracket import Knockout, Roster
from pitchcast.simulate.knockout.entrants import seat_options
from pitchcast.simulate.knockout.seating import Seating
from pitchcast.simulate.table.league import League
from pitchcast.sources.kinds import losers_are_gone


def after_table(
    inputs: Inputs, stages: Stages, league: League, roster: Roster, later: list[Match]
) -> tuple[League, list[Knockout], list[Match]]:
    """The league as its knockouts tell of it, they themselves, and its clubs' other `later` matches."""
    assert stages.table
    ties = [replace(tie, before={}, after={}) for tie in linked(later, inputs.forfeits)]
    knockouts, seatings, prover = [], [], league.prover({})
    for stage in stages.knockouts:
        # A league that is smaller than its rules say has none of their play-offs.
        if stage.from_table and league.rules.clubs in (None, len(league.clubs)):
            draws = draws_of(stage, stages.table.group_names, inputs.rules.draw)
            best = best_wanted(draws)
            options = {
                name: seat_options(league, club, prover.places(club), stage.best, best)
                for club, name in enumerate(league.clubs if ties else ())
            }
            seatings.append(Seating(stage, roster, options, ties, stages.table.hosts))
            knockouts.append(seatings[-1].knockout(draws))
            if knockouts[-1].last_place >= min(map(len, league.groups.values())):
                raise Misfit(f"their table has no place {knockouts[-1].last_place + 1}")
    if Assumption.GROUP_LETTERS in league.assumed and len(ties) > 1:
        return league, [], later  # the letters were a wrong guess, so only the matches can show the bracket
    unseated = {frozenset(tie.clubs) for tie in ties if set(tie.clubs) <= set(league.clubs)}
    strays = [match for match in later if frozenset(match.pairing) in unseated]
    _check_strays(strays, stages, len(league.clubs))
    if league.is_over:
        for tie in ties:
            if any(seating.stage.decides and any(map(seating.awaits, tie.clubs)) for seating in seatings):
                raise Misfit(f"by the table, {tie.home} v {tie.away} is no tie of the play-offs")
        told = {league.clubs.index(club): at for seating in seatings for club, at in seating.told.items()}
        league = replace(league, told=told)
    return league, knockouts, strays


def _check_strays(strays: list[Match], stages: Stages, clubs: int) -> None:
    """A few matches after the table's are play-offs of no declared stage. Any others show another format."""
    unmarked = [match for match in strays if match.phase is Phase.UNPLACED]
    by_matches = any(stage.decides and not stage.from_table for stage in stages.knockouts)
    too_many = 2 * len(clubs_of(unmarked)) > clubs and not (by_matches or losers_are_gone(unmarked))
    for match in unmarked:
        theirs = (other.day for other in stages.table_matches if other.day and other.home in match.pairing)
        if too_many or (match.day and any(day > match.day for day in theirs)):
            raise Misfit(f"no stage has room for {match.home} v {match.away}")
