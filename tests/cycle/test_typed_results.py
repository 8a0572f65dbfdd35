"""Results that the operator supplies: by /result, by filling in `pitchcast missing`, and from an address."""

import csv
import io
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import pitchcast
from pitchcast.cli.results import missing
from pitchcast.config.load import load_config
from pitchcast.cycle.ingest import ingest
from pitchcast.domain.errors import PitchcastError
from pitchcast.domain.match import visible_at
from pitchcast.domain.source import Source
from pitchcast.publish.telegram.bot.admin import answer_admin
from pitchcast.publish.telegram.bot.commands import Question
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.store.state import load_state
from tests.support.bot import bot_running
from tests.support.fake_telegram import ADMIN, CHANNEL, FakeTelegram
from tests.support.feed_files import own_csv
from tests.support.feed_server import FeedServer
from tests.support.merging import LEAGUE, Service, moved, respelt
from tests.support.operator import MATCHES, Operator, at, eventually
from tests.support.same_day import SameDay
from tests.support.wikipedia import Wikipedia, league_article

NOW = at("2025-03-23T20:00")  # after the fourth round
KNOWN = visible_at(MATCHES, NOW)


@pytest.mark.slow
def test_the_admin_types_a_result_that_outranks_the_source_until_it_is_taken_back(tmp_path):
    operator, old, late, wrong = Operator(tmp_path), MATCHES[0], MATCHES[10], MATCHES[11]
    operator.write_results([match.as_fixture() if match == late else match for match in KNOWN])
    assert operator.cycle("2025-03-23T20:00") == []
    config = load_config(operator.config_path)
    context = BotContext(config.database, config.settings, ["league"], str, lambda: NOW)

    def say(text):
        return answer_admin(context, Question("result", text, 1))

    def record():
        with operator.store() as db:
            results = ingest(db, config.competitions[0], Fetcher(tmp_path), NOW).results
        assert results.disagreements == ()
        return {match.pairing: match for match in results.matches}

    for text, cause in [
        (f"{MATCHES[12].home} 1-0 {MATCHES[12].away} 2025-03-29", "has begun"),
        (f"{old.home} 1-0 {old.away}", "end with the date"),
        (f"Zzz 1-0 {old.away}", "no club like Zzz"),
        (f"{late.home} 99-0 {late.away}", "limit of 50"),
        ("who won?", "Write /result"),
        ("undo", "no such result"),
    ]:
        assert cause in say(text).parts[0]
    (undo,) = say(f"{late.home.split()[0].lower()} 7–1 {late.away}").buttons
    assert "It was {}-{}".format(*wrong.score) in say(f"{wrong.home} 6-6 (4-3 pens) {wrong.away}").parts[0]
    say(f"{old.home} 9-0 {old.away} {old.day}")
    with operator.store() as db:
        assert load_state(db).next_cycle == NOW
    operator.write_results([moved(match, 20).as_fixture() if match == late else match for match in KNOWN])
    assert [record()[each.pairing].score for each in (late, wrong, old)] == [(7, 1), (6, 6), (9, 0)]
    assert record()[wrong.pairing].shootout == (4, 3) and len(say("").buttons) == 3

    assert "Taken back" in say(undo.argument).parts[0] and "Taken back" in say("undo").parts[0]
    assert [record()[each.pairing].score for each in (late, wrong, old)] == [None, (6, 6), old.score]


@pytest.mark.slow
def test_a_result_that_is_typed_in_telegram_edits_the_review_and_a_button_takes_it_back(operator):
    telegram, match = operator.telegram, MATCHES[11]
    operator.configure(competition="model: classic", telegram="commands: true")
    assert operator.cycle("2025-03-21T12:00") == operator.cycle("2025-03-23T20:00") == []
    config = load_config(operator.config_path)
    station = SimpleNamespace(telegram=telegram, path=config.database, settings=config.settings, now=NOW)

    def reply_to(act, chat, words):
        before = len(telegram.texts(chat))
        act(chat, words)
        return eventually(lambda: telegram.texts(chat)[before:])[0]

    with bot_running(station, ["league"]):
        assert "Stored" not in reply_to(telegram.say, "77", f"/result {match.home} 8-0 {match.away}")
        typed = f"/Result@forecasts_bot  {match.home.lower()} 7 - 1\n{match.away}"
        assert f"Stored: {match.home} 7-1 {match.away}" in reply_to(telegram.say, ADMIN, typed)
        assert operator.cycle("2025-03-23T20:10") == []
        _, review = operator.posts()
        assert f"{match.home} 7–1 {match.away}" in review

        assert "Taken back" in reply_to(telegram.press, ADMIN, f"Take back {match.home} 7-1 {match.away}")
        with operator.store() as db:
            assert load_state(db).typed_results == []


@pytest.mark.slow
def test_a_result_can_be_typed_for_a_grid_that_has_no_dates(tmp_path):
    typed, league = MATCHES[12], "name: League\n    season_starts: 1\n    rules: {meetings: 2}\n    "
    with Wikipedia() as wiki, FakeTelegram() as telegram:
        for moment in ("2025-03-24T09:00", "2025-03-31T09:00"):
            wiki.edit("2025 League", league_article(visible_at(MATCHES, at(moment))), at(moment))
        source = 'sources: [{type: wikipedia, code: "{season} League", base_url: URL}]'
        service = SameDay(tmp_path, wiki, telegram, league + source)
        config, errors = service.config, service.run(at("2025-03-29T18:00"))
        context = BotContext(
            config.database, config.settings, ["league"], str, lambda: at("2025-03-29T18:05")
        )
        answer_admin(
            context, Question("result", "{} {}-{} {}".format(typed.home, *typed.score, typed.away), 1)
        )
        for moment, results in (("2025-03-29T18:06", 13), ("2025-03-31T12:00", 13), ("2025-03-31T14:05", 15)):
            errors += service.run(at(moment))
            decided = {match.pairing: match for match in service.matches() if match.decided}
            assert (decided[typed.pairing].score, decided[typed.pairing].when) == (typed.score, None)
            assert len(decided) >= results
        assert (errors, service.alerts()) == ([], [])
        (review,) = telegram.texts(CHANNEL)
        assert "{} {}–{} {}".format(typed.home, *typed.score, typed.away) in review


def test_the_list_of_missing_results_is_filled_in_and_read_back(tmp_path):
    known = respelt(KNOWN, {KNOWN[3].home: "=Tromsø"})
    lacking = {match.pairing: match for match in (known[3], known[7])}
    operator = Operator(tmp_path, matches=[m.as_fixture() if m.pairing in lacking else m for m in known])

    def listed():
        result = CliRunner().invoke(missing, ["league", "-c", str(operator.config_path), "--now", str(NOW)])
        assert result.exit_code == 0, result.exception
        return list(csv.reader(io.StringIO(result.stdout_bytes.decode("utf-8-sig"))))

    header, *rows = listed()
    assert [row[-4:] for row in rows] == [
        [str(m.day), *(name.replace("=", "'=") for name in m.pairing), ""] for m in lacking.values()
    ]
    filled = [header, [*rows[0][:-1], "5-4"], [*rows[1][:-1], "postponed"]]
    (tmp_path / "missing.csv").write_text("".join(",".join(row) + "\n" for row in filled), encoding="utf-8")
    config = operator.config_path.read_text().replace("csv}", "csv}, {type: file, path: missing.csv}")
    operator.config_path.write_text(config)
    assert listed() == [header]


@pytest.mark.parametrize(
    ("link", "download"),
    [
        ("d/1aB_c-2/edit?usp=sharing", "d/1aB_c-2/export?format=csv"),
        ("d/1aB_c-2/edit?gid=77#gid=77", "d/1aB_c-2/export?format=csv&gid=77"),
        ("d/1aB_c-2", "d/1aB_c-2/export?format=csv"),
        ("d/e/2PACX/pubhtml?gid=7&single=true", "d/e/2PACX/pub?output=csv&gid=7"),
        ("d/e/2PACX/pub?output=xlsx", "d/e/2PACX/pub?output=xlsx"),
    ],
)
def test_a_link_to_a_google_sheet_is_a_source_and_can_be_loaded(tmp_path, link, download):
    with FeedServer() as server:
        server.files[f"/spreadsheets/{download}"] = own_csv(MATCHES)
        assert len(pitchcast.load(f"{server.url}/spreadsheets/{link}").matches) == len(MATCHES)
        source = Source(type="url", url=f"https://sheets.invalid/spreadsheets/{link}", base_url=server.url)
        assert len(Service(tmp_path, LEAGUE.model_copy(update={"sources": (source,)})).matches()) == len(
            MATCHES
        )


@pytest.mark.parametrize("fault", ["401", "sign-in page"])
def test_a_sheet_that_is_not_shared_says_so(fault):
    with FeedServer() as server:
        server.files["/spreadsheets/d/a/export?format=csv"] = b"<!doctype html>Sign in"
        if fault == "401":
            server.fail("/spreadsheets", fault)
        with pytest.raises(PitchcastError, match="Anyone with the link"):
            pitchcast.load(f"{server.url}/spreadsheets/d/a/edit")
