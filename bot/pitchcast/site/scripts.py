"""Writes a competition's data for the scripts in `templates/site/js`, each file as one call of a function."""

import json
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from pitchcast.report import addresses
from pitchcast.report.facts.lines import MatchLine
from pitchcast.report.text.percentages import percent_figures, whole_percentages
from pitchcast.site.view import CompetitionView
from pitchcast.site.what_if import WhatIfPage

# Longer than the service waits before it puts up the notice itself.
_RESULTS_LONG_OVERDUE = timedelta(days=7)
_SILENT_TOO_LONG = timedelta(weeks=3)  # a working service redraws the script every week
# Scripts look up how a chance is written. Theirs are never proved, so none reads 0 or 100.
_WHOLE_PERCENTS = [0.001, *(whole / 100 for whole in range(1, 100)), 0.999]
_VISIBLE_DIFFERENCE = 0.015


class FixtureNote(NamedTuple):
    """This is what the head-to-head says of two clubs' real fixture, whose chances may differ from it."""

    address: str  # relative to the page of ratings
    chances: str  # the day and the three chances, in words
    reason: str  # why they differ; empty if they do not


def status(view: CompetitionView) -> str:
    """Says by when a working service must have redrawn this, unless in a rehearsal or after the season."""
    entry, monday = view.stored.entry, view.stored.followed_until
    ends = [line.match.ends for group in view.matches.next_up[-1:] for line in group.lines if line.match.ends]
    limits = [max(*ends, entry.made_at) + _RESULTS_LONG_OVERDUE] if ends else []
    limits += [datetime.combine(monday, time.min, UTC) + _SILENT_TOO_LONG] if monday else []
    overdue_at = min(limits).isoformat() if limits and entry.sealed and not view.is_over else None
    return _call("warnIfOverdue", competition=view.key, overdueAt=overdue_at)


def what_if(view: CompetitionView) -> str:
    return _call(
        "startWhatIf", **WhatIfPage(view).data(), percents=[*map(view.words.percent, _WHOLE_PERCENTS)]
    )


def head_to_head(view: CompetitionView) -> str:
    pairings = view.forecast.head_to_head
    shares = [
        [whole_percentages((win, draw, 1 - win - draw)) for win, draw in zip(wins, draws, strict=True)]
        for wins, draws in zip(pairings.p_home, pairings.p_draw, strict=True)
    ]
    return _call(
        "startHeadToHead",
        clubs=pairings.clubs,
        shares=shares,
        fixtures=fixture_notes(view),
        percents=[*map(view.words.percent, _WHOLE_PERCENTS)],
        figures=[percent_figures([chance])[0] for chance in _WHOLE_PERCENTS],
    )


def fixture_notes(view: CompetitionView) -> dict[str, FixtureNote]:
    """Describes each pairing's next fixture, by the clubs' numbers in the head-to-head, such as "3 12"."""
    numbers = {club: number for number, club in enumerate(view.forecast.head_to_head.clubs)}
    return {
        f"{numbers[line.home]} {numbers[line.away]}": _note(line, view)
        for line in reversed(view.matches.ahead)
        if line.when and line.home in numbers and line.away in numbers
    }


def _note(line: MatchLine, view: CompetitionView) -> FixtureNote:
    assert line.fixture and line.when
    words, _ = view.words, view.words.gettext
    today, chances = view.forecast.head_to_head.between(line.home, line.away).chances, line.fixture.chances
    if all(abs(one - other) < _VISIBLE_DIFFERENCE for one, other in zip(today, chances, strict=True)):
        reason = ""
    elif line.match.neutral:
        reason = _("It differs because it is on neutral ground.")
    elif idle := [club for club in line.match.pairing if club in view.idle_clubs]:
        reason = _("It differs because %(clubs)s have little left to play for.") % {
            "clubs": words.listing(idle)
        }
    else:
        reason = _("It differs because it allows for what is at stake, and for form on the day.")
    sentence = _("Their match on %(day)s: %(host)s %(home)s, draw %(draw)s, %(visitor)s %(away)s")
    values = {"day": words.short_date(line.when), "host": line.home, "visitor": line.away}
    values.update(zip(("home", "draw", "away"), words.percents(chances), strict=True))
    address = line.address or addresses.matches_page(view.key)
    return FixtureNote(
        addresses.relative(address, addresses.ratings_page(view.key)), sentence % values, reason
    )


def _call(function: str, **data: object) -> str:
    return f"{function}({json.dumps(data, separators=(',', ':'))});\n"
