import pytest

from pitchcast.store.database import open_database
from tests.support.channel import Station, fill_with_rounds
from tests.support.fake_telegram import TOKEN, FakeTelegram


@pytest.fixture
def station(tmp_path, monkeypatch):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
    path = tmp_path / "data" / "pitchcast.sqlite"
    with FakeTelegram() as telegram, open_database(path) as db:
        telegram.retry_after = 60
        yield Station(db, path, telegram)


@pytest.fixture
def played(station):
    fill_with_rounds(station.db)
    return station


@pytest.fixture
def brisk_bot(monkeypatch):
    from pitchcast.publish.telegram.bot import application, broadcast

    monkeypatch.setattr(application, "_TICK_SECONDS", 0.2)
    monkeypatch.setattr(application, "_SECONDS_APART", 0.01)
    monkeypatch.setattr(broadcast, "_RETRY_SECONDS", (0.01,))
    application._warn_once.cache_clear()
