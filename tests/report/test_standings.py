"""What a report says in place of a forecast, or beside one that leaves clubs out."""

import ast
import re
from pathlib import Path

import pytest

import pitchcast.simulate
from pitchcast.domain.outlook import CupRound, CupRow
from pitchcast.domain.rules import Deduction
from pitchcast.report import addresses
from pitchcast.report.documents.blocks import outlook
from pitchcast.report.documents.sentences import no_outlook_sentence
from pitchcast.report.text.wording import wording_in
from pitchcast.simulate.outlook.whole import table_so_far
from pitchcast.store.competition import load_competition
from tests.support.leagues import OPENING_DAY, inputs_of, written
from tests.support.reports import CUP, LEAGUE

pytestmark = pytest.mark.slow

ENGLISH, BOKMAL = wording_in("en"), wording_in("nb")
NO_REASON = "Det finnes ingen prognose for hvordan denne sesongen ender."


@pytest.fixture
def league(db):
    return load_competition(db, LEAGUE)


def without_outlook(league, **fields):
    return league.forecast.model_copy(update={"season": (), "zones": ()} | fields)


def fixed_reasons():
    for path in Path(pitchcast.simulate.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        filled_in = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
        texts = (
            str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in filled_in
        )
        yield from (text for text in texts if re.match("There is no (season|cup) forecast", text))


def test_every_fixed_reason_is_in_bokmal(league):
    forecasts = [without_outlook(league, no_outlook_reason=reason) for reason in set(fixed_reasons())]
    sentences = {no_outlook_sentence(forecast, BOKMAL) for forecast in forecasts}
    assert len(sentences - {NO_REASON}) == len(forecasts) > 0


def test_a_reason_without_a_translation_is_not_shown_in_english(league):
    forecast = without_outlook(league, no_outlook_reason="Only 3 of the 4 clubs are known.")
    assert no_outlook_sentence(forecast, ENGLISH) == "Only 3 of the 4 clubs are known."
    assert no_outlook_sentence(forecast, BOKMAL) == NO_REASON


def test_a_league_that_splits_still_has_its_table(league):
    deduction = Deduction(club="A", points=4, date=OPENING_DAY)
    inputs = inputs_of(written("A B 2-0, B C 3-1, C A 1-1, A C"), splits=True, deductions=[deduction])

    _, table = outlook(without_outlook(league, standings=table_so_far(inputs)), ENGLISH)

    assert [line.split() for line in table.lines(brief=True)] == [
        ["P", "W", "D", "L", "GD", "Pts"],
        ["1", "B", "2", "1", "0", "1", "0", "3"],
        ["2", "C", "2", "0", "1", "1", "−2", "1"],
        ["3", "A", "2", "1", "1", "0", "+2", "0"],
    ]
    assert "A have had 4 points deducted." in table.notes
    assert table_so_far(inputs_of(written("A B, B A"), splits=True)) == ()


def test_a_cup_report_accounts_for_clubs_yet_to_enter(league):
    reach = {"Round 1": 1, "Final": 0.5}
    rows = tuple(CupRow(team=club, reach=reach, win=0.2, reached="Round 1", out=False) for club in "AB")
    rounds = (CupRound(name="Round 1", ties=()), CupRound(name="Final", ties=(), unnamed=1, unnamed_win=0.6))

    (table,) = outlook(without_outlook(league, cup=rows, cup_rounds=rounds), ENGLISH)

    assert table.notes[-1] == (
        "1 club has yet to enter, and is not listed. Its chance of winning the cup is 60%."
    )


def test_a_report_says_when_the_model_knows_only_the_cup(db, files):
    caveat = "knows only the cup"
    first_round = load_competition(db, CUP).rounds[0]
    assert caveat in files[addresses.round_report(CUP, first_round.id, "md")]
    assert caveat not in files[addresses.current_report(LEAGUE)]
