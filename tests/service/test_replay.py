"""Short versions of `make replay` and `make replay-faults`, on a simulated league."""

from datetime import UTC, date, datetime

import pytest

from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from tests.support.fake_telegram import CHANNEL
from tests.support.replay.driver import Faults, Replay
from tests.support.replay.verdict import judge

pytestmark = pytest.mark.slow

CLUBS = INVENTED_CLUBS[:6]
MATCHES = [
    *simulate_league(date(2022, 10, 8), clubs=CLUBS, seed=1),
    *simulate_league(date(2023, 1, 14), clubs=CLUBS[::-1], seed=2),
]


def across_new_year(folder, faults=None):
    start, end = datetime(2022, 11, 22, tzinfo=UTC), datetime(2023, 2, 3, tzinfo=UTC)
    rules = "rules: {clubs: 6, zones: {Title: 1, Relegation: 6}}"
    return Replay(folder, MATCHES, MATCHES, start, end, faults, rules).run()


def test_every_round_gets_one_preview_and_one_review_across_two_seasons(tmp_path):
    replay = across_new_year(tmp_path)
    counts = judge(replay)
    assert counts["matches followed"] == 15
    # Six rounds, the preview of a seventh, one season's look back and the next one's predicted table.
    assert counts["telegram posts"] == counts["discord posts"] == 15
    reviews = [
        datetime.fromtimestamp(post.at, UTC) for post in replay.telegram.chats[CHANNEL] if "🏁" in post.text
    ]
    assert {f"{posted:%a %H:%M}" for posted in reviews[1:]} == {"Tue 12:00"}  # when results are fetched
    assert max(replay.temporary) == 0
    assert max(replay.memory) < min(1.1 * replay.memory[0], 200e6)


def test_faults_cause_no_double_post_no_lost_result_and_no_broken_site(tmp_path):
    faults = Faults(
        seed=3,
        kills=8,
        outages_a_week=0.6,
        full_disks_a_week=0.6,
        misreported_share=0.25,
        moved_share=0.3,
        restores_a_week=0.6,
    )
    replay = across_new_year(tmp_path, faults)
    judge(replay)
    kinds = (
        "kills",
        "feed outages",
        "full disks",
        "corrected scores",
        "moved matches",
        "restores of the store",
    )
    assert all(replay.happened[kind] for kind in kinds)
