"""Hides the fixtures that could not have been known at the time of a forecast.

A finished file with its later scores hidden still gives them away: whoever is listed in round three won in
round two, a listed replay means a draw, and the matches after a split tell who was in which half.
"""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from pitchcast.domain.bracket import BracketRound, KnockoutTie, linked
from pitchcast.domain.format import RoundRules
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, Status
from pitchcast.domain.outlook import NoOutlook
from pitchcast.domain.stages import Stages, divide
from pitchcast.simulate.knockout.bracket import bracket_so_far

_UNDATED = datetime.min.replace(tzinfo=UTC)
_SERIES = RoundRules.model_construct(name="", best_of=3)


def as_known(inputs: Inputs) -> Inputs:
    """Returns the inputs without fixtures that hang on results to come, and with neutral grounds filled in.

    What a cup's hidden fixtures say of its rounds, and of who enters when, moves into the rules.
    """
    season, rules = inputs.season_matches, inputs.rules
    stages = divide(rules, inputs.kind, season)
    last_result = max((match.ends or _UNDATED for match in season if match.decided), default=_UNDATED)
    if stages.table:
        shown = _after_table(stages, last_result, rules.draw)
        if stages.table.neutral and not any(match.neutral for match in season):
            hosts = stages.table.hosts
            shown = [match._replace(neutral=match.home not in hosts) for match in stages.opening + shown]
    elif any(match.pending for match in stages.opening):
        shown = [match for match in stages.later if match.decided]
    else:
        (cup,) = stages.knockouts
        try:
            bracket = bracket_so_far(stages.later, stages.opening, cup.rounds, inputs)
        except NoOutlook:
            return inputs
        shown = _in_cup(bracket, stages.later, last_result, cup.draw or rules.draw)
        rounds = tuple(
            each.rules.model_copy(update={"clubs": tuple(sorted(each.entrants))}) for each in bracket
        )
        rules = rules.model_copy(update={"rounds": rounds, "draw": cup.draw or rules.draw, "stages": ()})
    by_key = {match.key: match for match in shown}
    hidden = {match.key for match in stages.after_split + stages.later} - by_key.keys()
    matches = tuple(by_key.get(match.key, match) for match in inputs.matches if match.key not in hidden)
    return inputs.model_copy(update={"matches": matches, "rules": rules})


def _after_table(stages: Stages, last_result: datetime, draw: str) -> list[Match]:
    """Returns the matches of a split or a play-off that were known after the last result."""

    def follow(matches: Sequence[Match], earlier: Sequence[Match]) -> list[Match]:
        """Drops the fixtures that come after one of the `earlier` matches, while that is still to play."""
        ends = (m.ends or last_result for m in earlier if m.pending and m.status is not Status.POSTPONED)
        awaited = min((end for end in ends if end >= last_result), default=None)
        return [m for m in matches if not (m.pending and awaited and awaited <= (m.ends or awaited))]

    # Fixtures that the format has no stage for are left in sight, as they show that it is the wrong one.
    staged = [m for m in stages.later if m.playoff or stages.split or stages.knockouts]
    shown = [match for match in stages.later if match not in staged]
    shown += follow(stages.after_split, stages.opening)
    rounds = [(each, each.draw or stage.draw or draw) for stage in stages.knockouts for each in stage.rounds]
    drawn_anew = any(kind != "fixed" and not each.ties for each, kind in rounds[:-1])
    legs = 1 if any(each.replay for each, _ in rounds) else 2
    ties = linked(staged)
    foretold = _foretold(ties, last_result)
    has_series = any(each.best_of > 1 for each, _ in rounds)
    for tie in ties:
        known = foretold.keys().isdisjoint(tie.before.values())
        if tie.begun or (known and (not drawn_anew or _is_drawn([tie], foretold.values()))):
            won = has_series and KnockoutTie(*tie.clubs, tie.matches).winner(_SERIES)
            certain = [match for match in _certain_matches(tie, legs) if not (won and match.pending)]
            shown += follow(certain, stages.table_matches)
    if not foretold:  # the match for third place is in no tie, and follows from the semi-finals
        return shown + [match for match in staged if not match.tie]
    return shown + [match for match in staged if not (match.tie or match.pending)]


def _in_cup(
    bracket: list[BracketRound], knockout: list[Match], last_result: datetime, draw: str
) -> list[Match]:
    """Returns the matches of a cup that had been drawn by the time of the last result."""
    shown = []
    foretold: dict[KnockoutTie, datetime] = {}
    for round_ in bracket:
        rules = round_.rules
        qualified = [
            tie for tie in round_.ties if tie.begun or foretold.keys().isdisjoint(tie.before.values())
        ]
        if _is_drawn(round_.ties, foretold.values()) or (
            (rules.draw or draw) == "fixed" and any(tie.before for tie in qualified)
        ):
            for match in (
                m for tie in qualified for m in _certain_matches(tie, max(rules.legs, rules.best_of - 1))
            ):
                shown.append(match._replace(neutral=match.neutral or rules.neutral))
        foretold |= _foretold(round_.ties, last_result)
    in_ties = {match.key for round_ in bracket for tie in round_.ties for match in tie.matches}
    semi_finals_over = not any(tie.pending for round_ in bracket[:-1] for tie in round_.ties)
    third_place = [m for m in knockout if m.key not in in_ties and (m.decided or semi_finals_over)]
    return shown + third_place


def _foretold(ties: Iterable[KnockoutTie], last_result: datetime) -> dict[KnockoutTie, datetime]:
    """Returns the ties to come whose winner a later fixture gives away, each with the time that it ends."""
    ends = {tie: max((match.ends or _UNDATED for match in tie.pending), default=_UNDATED) for tie in ties}
    return {tie: end for tie, end in ends.items() if tie.after and end > last_result}


def _is_drawn(ties: Sequence[KnockoutTie], awaited: Iterable[datetime]) -> bool:
    """Tells whether a round has been drawn, given the times at which earlier ties will end.

    A draw waits for the earlier ties, apart from any that is postponed until after the round has begun.
    """
    opens = min((tie.matches[0].starts or _UNDATED for tie in ties), default=_UNDATED)
    return any(tie.begun for tie in ties) or all(ends > opens for ends in awaited)


def _certain_matches(tie: KnockoutTie, legs: int) -> list[Match]:
    """Returns a tie's matches without any replay or third game that may not be needed."""
    played = max((index + 1 for index, match in enumerate(tie.matches) if match.decided), default=0)
    return tie.matches[: max(legs, played + 1)]
