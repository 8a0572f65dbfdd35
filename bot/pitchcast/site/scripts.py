"""The data that the pages' scripts work on. Each file is one call of a function in `templates/site/js`."""

import json
from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta

from pitchcast.report.text.percentages import percent_figures, whole_percentages
from pitchcast.report.text.wording import Wording
from pitchcast.site.head_to_head import fixture_notes
from pitchcast.site.view import CompetitionView
from pitchcast.site.what_if import WhatIfPage

# Longer than the service waits before it puts up the notice itself.
_RESULTS_LONG_OVERDUE = timedelta(days=7)
_SILENT_TOO_LONG = timedelta(weeks=3)  # a working service redraws the script every week
# Scripts look up how a chance is written. Theirs are never proved, so none reads 0 or 100.
_WHOLE_PERCENTS = [0.001, *(whole / 100 for whole in range(1, 100)), 0.999]


def scripts_of(view: CompetitionView) -> dict[str, Callable[[CompetitionView], str]]:
    return {"status": _status, "head-to-head": _head_to_head} | (
        {"what-if": _what_if} if view.stored.playable else {}
    )


def _status(view: CompetitionView) -> str:
    """Says by when a working service must have redrawn this, unless in a rehearsal or after the season."""
    entry, monday = view.stored.entry, view.stored.followed_until
    ends = [line.match.ends for group in view.matches.next_up[-1:] for line in group.lines if line.match.ends]
    limits = [max(*ends, entry.made_at) + _RESULTS_LONG_OVERDUE] if ends else []
    limits += [datetime.combine(monday, time.min, UTC) + _SILENT_TOO_LONG] if monday else []
    overdue_at = min(limits).isoformat() if limits and entry.sealed and not view.is_over else None
    return _call("warnIfOverdue", competition=view.key, overdueAt=overdue_at)


def _head_to_head(view: CompetitionView) -> str:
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
        percents=_percents(view.words),
        figures=[percent_figures([chance])[0] for chance in _WHOLE_PERCENTS],
    )


def _what_if(view: CompetitionView) -> str:
    return _call("startWhatIf", **WhatIfPage(view).data(), percents=_percents(view.words))


def _percents(words: Wording) -> list[str]:
    return [words.percent(chance) for chance in _WHOLE_PERCENTS]


def _call(function: str, **data: object) -> str:
    return f"{function}({json.dumps(data, separators=(',', ':'))});\n"
