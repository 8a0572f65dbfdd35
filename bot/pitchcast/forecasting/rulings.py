"""Applies deductions and withdrawals, each from its date. The record stays as the sources give it."""

from datetime import date
from typing import NamedTuple

from pitchcast.domain.match import Match, Score, clubs_of
from pitchcast.domain.record import Record
from pitchcast.domain.rules import Rules
from pitchcast.domain.text import look_up


class Ruled(NamedTuple):
    matches: list[Match]
    rules: Rules
    forfeits: dict[str, Score]  # as in `Inputs`


def under_rulings(results: Record, matches: list[Match], rules: Rules, season: str, today: date) -> Ruled:
    """A club that is struck out counts as last, so the zones keep their places and the last place goes."""
    deductions = tuple(each for each in rules.deductions if each.date <= today)
    rules = rules.model_copy(update={"deductions": deductions}).under_names(results.spellings)
    league, forfeits = results.competition.kind == "league", {}
    for withdrawal in results.competition.withdrawn(season, today):
        club = look_up(withdrawal.club, results.spellings) or withdrawal.club
        clubs = clubs_of(match for match in matches if match.season == season and not match.playoff)
        if league and withdrawal.matches == "struck":
            matches = [match for match in matches if match.season != season or club not in match.pairing]
            if rules.clubs and (club in clubs or len(clubs) < rules.clubs):  # its rows may be deleted already
                rules = rules.model_copy(update={"clubs": rules.clubs - 1})
        elif club in clubs:
            forfeits[club] = Score(*sorted(withdrawal.score))

    def ruled(match: Match) -> Match:
        """Award a withdrawn club's match. In a league it loses its date, since it belongs to no round."""
        awarded = match.season == season and match.forfeited(forfeits)
        return (awarded._replace(day=None, kickoff=None) if league else awarded) if awarded else match

    return Ruled(list(map(ruled, matches)) if forfeits else matches, rules, forfeits)
