"""The site's files that programs read: the Forecast and its schema, CSV tables, and the scripts' data.

Each file of scripts' data is one call of a function in `templates/site/js`.
"""

import json
from collections.abc import Callable
from datetime import UTC, datetime, time, timedelta

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.report import addresses
from pitchcast.report.tables.exports import downloads, rows_as_csv
from pitchcast.report.text.percentages import percent_figures, whole_percentages
from pitchcast.report.text.wording import Wording
from pitchcast.site.head_to_head import fixture_notes
from pitchcast.site.view import CompetitionView
from pitchcast.site.what_if import WhatIfPage
from pitchcast.store.competition import StoredCompetition

# Longer than the service waits before it puts up the notice itself.
_RESULTS_LONG_OVERDUE = timedelta(days=7)
_SILENT_TOO_LONG = timedelta(weeks=3)  # a working service redraws the script every week
# Scripts look up how a chance is written. Theirs are never proved, so none reads 0 or 100.
_WHOLE_PERCENTS = [0.001, *(whole / 100 for whole in range(1, 100)), 0.999]


def schema(settings: Settings) -> str:
    address = addresses.absolute(addresses.SCHEMA, settings.site.base_url)
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | ({"$id": address} if address else {})
    return json.dumps(head | Forecast.model_json_schema(mode="serialization"), indent=2)


def json_file(forecast: Forecast, sealed: bool) -> str:
    """As on the pages, a forecast that the real clock did not seal is reconstructed, also in a rehearsal."""
    return forecast.model_copy(update={"reconstructed": not sealed}).model_dump_json()


def csv_file(stored: StoredCompetition, name: str) -> bytes:
    _, rows = downloads(stored.forecast, stored.history, stored.calls)[name]
    # Without the byte order mark, Excel garbles every accent.
    return rows_as_csv(rows).encode("utf-8-sig")


def scripts_of(view: CompetitionView) -> dict[str, Callable[[CompetitionView], str]]:
    what_if = {"what-if": _what_if} if view.stored.playable else {}
    return {"status": _status, "head-to-head": _head_to_head, **what_if}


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
