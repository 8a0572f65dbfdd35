"""The predicted table and the look back, each once. The season runs from 1 March to 4 May 2025."""

import shutil
from datetime import date

import pytest

from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Score
from tests.support.fake_telegram import CHANNEL
from tests.support.operator import MATCHES

pytestmark = pytest.mark.slow

LAST_YEAR = simulate_league(date(2024, 3, 2), clubs=INVENTED_CLUBS[:6], seed=2)
RULES = "rules: {meetings: 2, zones: {Title: 1, Relegation: 6}}"


@pytest.fixture
def operator(operator, monkeypatch):
    monkeypatch.setattr("pitchcast.cycle.publisher.publish_site", lambda *_: None)
    operator.write_results([*LAST_YEAR, *MATCHES])
    operator.configure(competition=RULES)
    return operator


def signs(operator):
    return "".join(post[0] for post in operator.posts())


def test_the_predicted_table_is_posted_once_through_a_restore_and_a_new_key(operator):
    store, backup = operator.folder / "data/pitchcast.sqlite", operator.folder / "backup"
    operator.cycle("2025-02-20T12:00")
    shutil.copy(store, backup)
    assert signs(operator) == ""
    for moment in ("2025-02-24T09:00", "2025-02-25T09:00"):
        assert operator.cycle(moment) == []
    shutil.copy(backup, store)
    operator.cycle("2025-02-26T09:00")
    operator.configure(competition=f"key: renamed\n    {RULES}")
    operator.cycle("2025-02-28T09:00")

    assert signs(operator) == "🔮⚽" and operator.alerts() == []
    first = operator.telegram.chats[CHANNEL][0]
    assert first.photo and "League 2025 · our predicted table" in first.text and "Relegation" in first.text


def test_a_start_in_mid_season_gets_only_the_look_back_which_a_correction_edits(operator):
    store, backup = operator.folder / "data/pitchcast.sqlite", operator.folder / "backup"
    operator.cycle("2025-05-02T12:00")
    shutil.copy(store, backup)
    operator.cycle("2025-05-04T18:00")
    shutil.copy(backup, store)
    operator.cycle("2025-05-04T19:00")
    assert signs(operator) == "⚽🏁🎬"
    closing = operator.telegram.chats[CHANNEL][-1]
    assert all(words in closing.text for words in ("2025 champions!", "are relegated.", "said on 2 May 2025"))

    picture, last = closing.photo, MATCHES[-1]
    other_way = Score(0, 1) if last.score.outcome == 0 else Score(1, 0)
    operator.write_results([*LAST_YEAR, *MATCHES[:-1], last._replace(score=other_way)])
    operator.cycle("2025-05-05T12:00")
    assert signs(operator) == "⚽🏁🎬" and closing.photo != picture and operator.alerts() == []


def test_a_start_after_the_season_posts_nothing(operator):
    operator.cycle("2025-05-05T12:00")
    assert operator.posts() == operator.alerts() == []


def test_a_competition_that_is_kept_to_the_site_posts_nothing(operator):
    operator.configure(competition=RULES, telegram="weekly: true, chats: {league: none}")
    assert operator.cycle("2025-02-28T09:00") == []
    with operator.store() as db:
        assert [db.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in ("rounds", "posts")] == [1, 0]
