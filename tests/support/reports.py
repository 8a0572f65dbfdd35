"""A store with hostile club names, a few rounds and weeks in it, and the reports drawn from it."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from pitchcast.config.settings import Settings
from pitchcast.domain.competition import Competition
from pitchcast.domain.invented_league import simulate_league
from pitchcast.domain.match import Odds
from pitchcast.domain.record import Record
from pitchcast.domain.rules import RuleBook, Zone
from pitchcast.store.database import open_database
from tests.support.forecasts import cup_results
from tests.support.sites import forecast_at, pages_of

HOSTILE = ("Brighton & Hove <Albion>", "*Stars*", "$x$", "../x", "=1+1", 'A|B "<b>" [c](d)')
CLUBS = (*HOSTILE, "Bodø/Glimt", "Śląsk Beşiktaş")
LEAGUE, CUP = "league", cup_results().competition.key
FIRST_CYCLE = datetime(2025, 5, 2, 12, tzinfo=UTC)
REVIEWED, PREVIEWED = "2025-05-03", "2025-05-17"  # rounds of both competitions
MONDAY = date(2025, 5, 12)

_OTHER_FILES = re.compile(
    r"(index|clubs|404|ranking)\.(html|csv)|assets/.*|(?!weeks/)[^/]+/((clubs|matches)/)?[^/]+\.(html|js|txt)"
)
_ZONES = (
    Zone(key="title", name="Title", first=1, last=1, kind="title"),
    Zone(key="relegation", name="Relegation", first=7, last=8, kind="relegation"),
)


@cache
def stored_bytes():
    """Three weekly cycles of a league and a cup."""
    league = Competition(key=LEAGUE, name="R&D <League>", model="classic", rules=RuleBook(zones=_ZONES))
    matches = tuple(
        m._replace(odds=Odds(2.1, 3.4, 3.7)) for m in simulate_league(date(2025, 4, 5), clubs=CLUBS)
    )
    with TemporaryDirectory() as folder:
        path = Path(folder) / "store.db"
        with open_database(path) as db:
            for week in range(3):
                now = FIRST_CYCLE + timedelta(weeks=week)
                for results in (Record(league, matches), cup_results()):
                    forecast_at(db, Settings(), results, now)
        return path.read_bytes()


def report_pages(db, keys=(LEAGUE, CUP), **settings):
    """The archive, the reports and the downloads, by path."""
    pages = [
        page for page in pages_of(db, Settings(**settings), keys) if not _OTHER_FILES.fullmatch(page.path)
    ]
    assert len({page.path for page in pages}) == len(pages)
    return {page.path: page for page in pages}
