from datetime import UTC, date, datetime, timedelta

import pytest

from pitchcast.config.settings import Settings, SiteSettings
from pitchcast.domain.competition import Competition
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Odds, clubs_of
from pitchcast.domain.record import Club, Record
from pitchcast.domain.rules import Rules
from pitchcast.domain.text import fingerprint
from pitchcast.forecasting.pools import members_at
from pitchcast.models.pool.rate import rate_pool
from pitchcast.store.database import open_database
from pitchcast.store.ratings import Seen, save_ratings
from tests.support.browser import CHROMIUM, chromium
from tests.support.forecasts import simulate_cup
from tests.support.leagues import in_format
from tests.support.sites import FOCUS, HOSTILE_CLUBS, KEYS, LATEST, forecast_at, write_site


def recorded(competition, matches):
    """With the ids that a record gives its clubs."""
    clubs = {name: Club(fingerprint(name), name) for name in clubs_of(matches)}
    with_ids = (m._replace(home_id=clubs[m.home].id, away_id=clubs[m.away].id) for m in matches)
    return Record(competition, in_format(with_ids, Rules(), competition.kind), clubs=clubs)


@pytest.fixture(scope="session")
def league():
    matches = simulate_league(date(2025, 4, 5), clubs=(*HOSTILE_CLUBS, *INVENTED_CLUBS[:3]))
    priced = tuple(match._replace(odds=Odds(2.17, 3.41, 3.29)) for match in matches)
    return recorded(Competition(key="league", name="League <b>&</b>", model="classic"), priced)


@pytest.fixture(scope="session")
def cup():
    matches = simulate_cup((*HOSTILE_CLUBS, *INVENTED_CLUBS[:23]))
    return recorded(Competition(key="cup", name="Cup", kind="cup"), tuple(matches))


@pytest.fixture(scope="session")
def store(tmp_path_factory, league, cup):
    """A league followed live from its first round, and a cup that was rehearsed."""
    with open_database(tmp_path_factory.mktemp("store") / "store.db") as db:
        for now in (datetime(2025, 4, 4, 12, tzinfo=UTC), LATEST - timedelta(weeks=1), LATEST):
            forecast_at(db, Settings(), league, now, live=True)
        for day in (2, 9):
            forecast_at(db, Settings(), cup, datetime(2025, 5, day, 12, tzinfo=UTC))
        seen = dict.fromkeys(KEYS, Seen("", "", LATEST, ("openfootball",)))
        save_ratings(db, seen, rate_pool(members_at([league, cup], LATEST)), LATEST)
        yield db


@pytest.fixture
def db(store, tmp_path):
    """A copy to change."""
    with open_database(tmp_path / "copy.db") as copy:
        store.backup(copy)
        yield copy


@pytest.fixture
def settings(tmp_path):
    return Settings(site=SiteSettings(dir=tmp_path / "site"))


@pytest.fixture(scope="session")
def sites(store, tmp_path_factory):
    """The site's folder, by language. The Norwegian one has an awkward colour and a logo."""
    root = tmp_path_factory.mktemp("sites")
    (root / "logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    looks = {
        "en": SiteSettings(dir=root / "en", base_url="https://example.org/forecasts"),
        "nb": SiteSettings(dir=root / "nb", title="Tips & <triks>", colour="#fe0", logo=root / "logo.svg"),
    }
    for language, look in looks.items():
        write_site(
            store, Settings(language=language, timezone="Europe/Oslo", focus_club=FOCUS, site=look), KEYS
        )
    return {language: look.dir for language, look in looks.items()}


# Playwright keeps an event loop running, in which no other test could start its own.
@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    with chromium() as started:
        yield started
