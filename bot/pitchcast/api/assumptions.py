"""What a forecast from bare files had to assume, and how to tell it otherwise."""

from collections.abc import Iterator

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.outlook import MISFIT_ADVICE
from pitchcast.report.documents.sentences import lacks_sentence
from pitchcast.report.text.wording import wording_in
from pitchcast.simulate.plan import plan_of
from pitchcast.simulate.table.schedule import UNCONFIRMED, UNEVEN, checked_meetings

_TIMES = {1: "once", 2: "twice"}


def assumptions(inputs: Inputs, forecast: Forecast) -> Iterator[str]:
    for check in (check for check in forecast.checks.sense if not check.passed):
        yield f"Prices were left out, since {check.fault}."
    if forecast.no_outlook_reason in (UNEVEN, UNCONFIRMED):
        yield (
            "If every pair of clubs is to meet equally often, say how often with --meetings. "
            "Any other format can be declared in a config."
        )
    yield from filter(None, [lacks_sentence(forecast, wording_in("en", "UTC"))])
    if forecast.misfit:
        yield MISFIT_ADVICE
    if not (forecast.season or forecast.cup):
        return
    plan = plan_of(inputs)
    table = plan.stages.table
    if table and plan.unlisted and not (table.meetings or table.matches):
        meetings = checked_meetings(inputs, plan.stages)
        times = _TIMES.get(meetings, f"{meetings} times")
        yield (
            f"The season forecast takes each pair of clubs to meet {times}, "
            f"which adds {len(plan.unlisted)} to the matches in the files. If that is wrong, "
            "give --meetings, or --model cup for a cup."
        )
    elif forecast.format_assumed:
        yield "Nothing is shown as settled until you say with --meetings how often each pair of clubs meets."
    for knockout in plan.knockouts:
        for rules, tie in knockout.known.values():
            games = max(rules.legs + rules.replay, rules.best_of)
            played_out = len(tie.matches) >= games and all(match.decided for match in tie.matches)
            if played_out and not (tie.winner(rules) or rules.better_goes_through):
                yield (
                    f"{tie.home} v {tie.away} ended level, and nothing says who went through, so each "
                    "has an even chance. Give the shoot-out in the columns home_penalties and away_penalties."
                )
