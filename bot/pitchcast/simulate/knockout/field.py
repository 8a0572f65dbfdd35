"""The bracket of a cup as a forecast's inputs show it, or the reason why there is none yet."""

from collections.abc import Sequence

from pitchcast.domain.bracket import BracketRound, bracket_of
from pitchcast.domain.format import MOST_CUP_CLUBS, RoundRules
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.rounds import SIZE_BY_TITLE
from pitchcast.domain.ties import linked
from pitchcast.simulate.certainty import NoOutlook

_AFTER_THE_GROUPS = (
    "There is no cup forecast until the group phase is over and the knockout rounds are drawn."
)


def fields_of(
    knockout: Sequence[Match], groups: Sequence[Match], rules: Sequence[RoundRules], inputs: Inputs
) -> list[BracketRound]:
    """`groups` are the matches that lead up to it. Raises NoOutlook when there is no bracket, or none yet."""
    if not knockout or any(match.pending for match in groups):
        raise NoOutlook(_AFTER_THE_GROUPS if groups else "There is no cup forecast until a round is drawn.")
    if len(clubs_of(knockout)) > MOST_CUP_CLUBS:
        raise NoOutlook(f"There is no cup forecast for more than {MOST_CUP_CLUBS:,} clubs.")
    bracket = bracket_of(linked(knockout, inputs.forfeits), rules, tiers_of(inputs))
    if not bracket:
        raise NoOutlook(
            "There is no cup forecast, because clubs play on after losing: this is not a knockout."
        )
    one_round = not any(each.ties for each in bracket[1:])
    if groups and not rules and one_round and bracket[0].ties[0].round not in SIZE_BY_TITLE:
        raise NoOutlook(_AFTER_THE_GROUPS)  # the round may be listed only in part
    return bracket


def tiers_of(inputs: Inputs) -> dict[str, int]:
    """The division of each club that plays in one of the leagues this season."""
    if inputs.ratings:
        by_group = {level.name: level.tier for level in inputs.ratings.levels if level.tier}
        by_id = {club.id: by_group[club.group] for club in inputs.ratings.clubs if club.group in by_group}
        return {
            name: by_id[id_]
            for name, id_ in inputs.ratings.cups[inputs.competition].clubs.items()
            if id_ in by_id
        }
    return {
        club: division.tier
        for division in inputs.divisions
        if division.is_league
        for match in division.matches
        if match.season[:4] == inputs.season[:4]
        for club in match.pairing
    }
