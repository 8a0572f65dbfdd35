"""Stores filled as cycles would fill them, and the sites drawn from them."""

from datetime import UTC, datetime

from pitchcast.cycle.announce import report_weeks
from pitchcast.cycle.context import Context
from pitchcast.cycle.refit import Refit
from pitchcast.site.folder import SiteFolder
from pitchcast.site.pages import Site
from pitchcast.store.competition import load_competition

HOSTILE_CLUBS = (
    *("Brighton & Hove <Albion>", "*Stars*", "$x$", "../x", "=1+1", "Malmö", "Malmo"),
    '"></script><img src=x onerror=alert(1)>',
    "a|b {{ 7 * 7 }} %(club)s",
)
FOCUS = "Malmö"
KEYS = ("league", "cup")
LATEST = datetime(2025, 7, 11, 12, tzinfo=UTC)  # fourteen of the league's 22 rounds are played


def forecast_at(db, settings, results, now, live=False):
    """Fit, store, grade and announce, as a cycle at `now` does."""
    cycle = Context(db, settings.model_copy(update={"history": False}), now, lambda: now, live)
    refit = Refit(cycle, results, ())
    refit.run(history=True)
    report_weeks(cycle, refit.week_parts())


def pages_of(db, settings, keys):
    competitions = [load_competition(db, key, ("openfootball",)) for key in keys]
    return list(Site(db, competitions, settings).pages())


def write_site(db, settings, keys):
    """Returns how many files were drawn."""
    return SiteFolder(settings.site.dir, "test").write(pages_of(db, settings, keys), look="", stamp="")
