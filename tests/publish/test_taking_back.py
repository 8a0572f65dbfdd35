"""A preview that called something settled is edited when that turns out not to be so."""

import pytest

from pitchcast.domain.match import Score
from tests.support.fake_telegram import CHANNEL
from tests.support.operator import MATCHES, Operator

pytestmark = pytest.mark.slow

LEADER = MATCHES[0].home
RULES = "model: classic\n    rules: {meetings: 2}"


@pytest.mark.parametrize("undone_at", ["2025-04-04T13:00", "2025-04-05T18:00"], ids=["in time", "under way"])
def test_a_title_that_rested_on_deductions_is_taken_back(station, tmp_path, monkeypatch, undone_at):
    monkeypatch.setattr("pitchcast.simulate.outlook.whole.SEASONS", 4000)
    won = [m._replace(score=Score(int(m.home == LEADER), int(m.away == LEADER))) for m in MATCHES]
    operator = Operator(tmp_path, station.telegram, won)
    operator.configure(competition=RULES)
    for moment in ("2025-03-28T12:00", "2025-03-31T12:00"):
        operator.cycle(moment)
    others = {club for match in MATCHES for club in match.pairing} - {LEADER}
    docked = ", ".join(f"{{club: {club}, points: 9, date: 2025-04-02}}" for club in sorted(others))
    operator.configure(competition=f"{RULES}\n    deductions: [{docked}]")
    operator.cycle("2025-04-04T12:00")
    preview, share_page = station.telegram.chats[CHANNEL][2], operator.site / "league/share.html"
    assert "champions!" in preview.text and "champions!" in share_page.read_text()
    chances = [line for line in preview.text.splitlines() if "% · " in line]

    operator.configure(competition=RULES)
    assert operator.cycle(undone_at) == []
    assert "champions!" not in preview.text + share_page.read_text()
    assert "called something settled too early" in preview.text and len(operator.posts()) == 3
    assert len(chances) == 3 and all(line in preview.text for line in chances)
