"""Pages of things that are over, gone, or not yet drawn."""

from datetime import UTC, datetime, time, timedelta

import numpy as np
import pytest
import time_machine

from pitchcast.config.presets.catalog import load_preset
from pitchcast.domain.match import clubs_of, visible_at
from pitchcast.report import addresses
from pitchcast.report.tables.bracket import bracket
from pitchcast.report.text.wording import wording_in
from pitchcast.simulate.outlook.whole import outlook_of
from tests.support.figures import page
from tests.support.formats import edition_of
from tests.support.leagues import made_up_posterior
from tests.support.operator import MATCHES, Operator, at


@pytest.mark.slow
def test_a_match_shows_its_ground_and_keeps_its_names_when_it_leaves_the_feed(tmp_path):
    operator, dropped = Operator(tmp_path), MATCHES[7]
    rows = [
        f"{m.day},{m.home},{m.away},{'-'.join(map(str, m.score or ()))},Pitch <{n}>"
        for n, m in enumerate(visible_at(MATCHES, at("2025-03-12")))
    ]
    file, address = tmp_path / "results.csv", operator.site / addresses.match_page("league", dropped.key)
    file.write_text("\n".join(["date,home,away,score,ground", *rows]))
    assert operator.cycle("2025-03-12") == []
    assert "Pitch <7>" in page(address).select_one(".kicker").text
    assert "Pitch <7>" in page(operator.site / "league/matches.html").text

    file.write_text(file.read_text().replace(rows[7] + "\n", ""))
    assert operator.cycle("2025-03-13") == []
    gone = page(address)
    assert gone.title.text.startswith(f"{dropped.home} – {dropped.away}")
    assert "Our sources no longer list this match" in gone.text


@pytest.mark.slow
def test_a_finished_season_never_falls_overdue(tmp_path):
    operator = Operator(tmp_path)
    operator.configure(competition="rules: {meetings: 2}")
    for now, overdue in (("2025-04-30", True), ("2025-05-10", False)):
        with time_machine.travel(at(now)):
            assert operator.cycle() == []
        assert ('"overdueAt":null' not in (operator.site / "league/status.js").read_text()) == overdue


def test_a_play_off_tie_is_drawn_beside_the_seeds_that_it_can_meet():
    edition = edition_of(load_preset("champions-league"))
    eve_of_second_legs = datetime.combine(edition.stage_starts[1] + timedelta(2), time.min, UTC)
    known = [m for m in visible_at(edition.matches, eve_of_second_legs) if m.day < edition.stage_starts[2]]
    posterior = made_up_posterior(sorted(clubs_of(known)), draws=100)
    outlook = outlook_of(edition.inputs(known), posterior, np.random.default_rng(1))
    places = {row.team: place for place, row in enumerate(outlook.season, 1)}

    play_offs, round_of_16, *_ = bracket(outlook.cup_rounds, wording_in("en"))
    assert round_of_16.links == []
    for tie, (seeds, _) in zip(play_offs.ties, round_of_16.ties, strict=True):
        seeded = min(places[line.text] for line in tie)
        # Ninth and tenth meet seventh or eighth, and so on outwards.
        pair = (16 - seeded) // 2
        assert {places[club] for club in seeds.text.split(" / ")} == {2 * pair + 1, 2 * pair + 2}
