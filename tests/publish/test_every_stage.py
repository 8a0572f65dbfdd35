"""Every answer, button and private message of a split league and a tournament, in both languages."""

import re
from datetime import timedelta

import pytest
import yaml

from pitchcast.domain.competition import Competition
from pitchcast.domain.record import Record
from pitchcast.domain.rules import RuleBook
from pitchcast.publish.telegram.bot.commands import QUESTIONS, Question
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.publish.telegram.bot.readers import answer_reader
from pitchcast.simulate.outlook import whole
from tests.support.bot import messages_due
from tests.support.formats import SPLIT_LEAGUE, TOURNAMENT, Edition
from tests.support.sites import forecast_at

ENGLISH = re.compile(r"\b(the|and|with|of|win|draw|Group|Round|Final|Semi-finals|Title|points)\b")


def all_that_is_said(station, context, chat):
    """Each command, and every button that one leads to."""
    said, asked = [], {(command, "") for command in (*QUESTIONS, "help", "follow")}
    waiting = sorted(asked)
    while waiting:
        parts, buttons = answer_reader(context, Question(*waiting.pop(), chat))
        for part in parts:
            station.telegram._visible({"text": part, "parse_mode": "HTML"}, "text", 4096)
        said += [*parts, *(button.label for button in buttons)]
        waiting += sorted(new := {button[1:] for button in buttons} - asked)
        asked |= new
    return said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "rules", "expected"),
    [
        (
            "league",
            SPLIT_LEAGUE,
            [
                "\nUpper\n",
                "Test · Play-off",
                "First leg",
                "are champions.",
                "Cindervale Town stay up.",
            ],
        ),
        (
            "cup",
            TOURNAMENT,
            [
                "\nGroup B\n",
                "To win the final",
                "out (semi-finals)",
                "Test · Final",
                "take the trophy!",
                "win the tie. We gave",
            ],
        ),
    ],
    ids=["split", "tournament"],
)
def test_every_stage_is_told(station, monkeypatch, kind, rules, expected):
    monkeypatch.setattr(whole, "SEASONS", 4000)
    book = RuleBook.model_validate(yaml.safe_load(rules))
    matches = Edition(book.for_season("2024-25"), kind).inputs().matches
    model = "classic" if kind == "league" else "cup"
    results = Record(Competition(key="test", name="Test", kind=kind, model=model, rules=book), matches)
    station.configure(follow=True)
    context = BotContext(station.path, station.settings, ["test"], str, lambda: station.now)
    english, bokmal = [], []
    answer_reader(context, Question("language", "nb", 2))
    hour = timedelta(hours=1)
    for moment in (matches[-5].starts - 24 * hour, matches[-1].starts - hour, matches[-1].ends + hour):
        station.now = moment
        forecast_at(station.db, station.settings, results, moment, live=True)
        english += all_that_is_said(station, context, 1)
        bokmal += all_that_is_said(station, context, 2)
        for chat, text in messages_due(context):
            (english if chat == 1 else bokmal).append(text)

    assert [words for words in expected if words not in "\n".join(english)] == []
    assert ENGLISH.findall("\n".join(bokmal)) == []
