"""What goes wrong stays contained, is told once, and loses nothing."""

import sys
from contextlib import suppress

import psutil
import pytest

from pitchcast.domain.errors import GateRefused, InputError, PitchcastError
from pitchcast.site.folder import run_upload
from pitchcast.store import forecasts
from pitchcast.store.results import load_matches
from tests.support.fake_telegram import CHANNEL
from tests.support.feed_files import own_csv
from tests.support.feed_server import FeedServer
from tests.support.operator import MATCHES
from tests.support.site_links import broken_pages


@pytest.mark.slow
def test_a_bad_fit_is_refused_and_the_last_good_site_stays_up(operator):
    operator.cycle("2025-03-21T12:00")
    published = (operator.site / "league/forecast.json").read_bytes()
    operator.configure(competition="sampling: {draws: 10}")

    refused = operator.command("run", "--now", "2025-03-28T12:00")
    assert refused.returncode == 3
    assert "ESS" in refused.stderr and "Traceback" not in refused.stderr
    assert (operator.site / "league/forecast.json").read_bytes() == published
    assert broken_pages(operator.site) == []
    assert len(operator.posts()) == 1

    assert [type(error) for error in operator.cycle("2025-03-28T13:00")] == [GateRefused]
    operator.configure()
    assert operator.cycle("2025-03-28T14:00") == []
    assert [alert.split(":")[0] for alert in operator.alerts()] == ["Problem", "Cleared"]
    assert len(operator.posts()) == 3


@pytest.mark.slow
def test_one_failing_competition_does_not_hold_up_another(operator):
    broken = "  - {name: Other, sources: [{type: file, path: missing.csv}]}\n"
    text = operator.config_path.read_text()
    operator.config_path.write_text(text.replace("competitions:\n", f"competitions:\n{broken}"))
    (error,) = operator.cycle("2025-03-28T12:00")
    assert isinstance(error, InputError) and "missing.csv" in str(error)
    assert len(operator.posts()) == 1


@pytest.mark.slow
def test_a_file_that_is_not_results_exits_2_and_loses_nothing(operator):
    operator.cycle("2025-03-28T12:00")
    (operator.folder / "results.csv").write_text("Dear diary,\ntoday it rained.\n")
    done = operator.command("run", "--now", "2025-03-28T13:00")
    assert done.returncode == 2
    assert "results.csv" in done.stderr and "Traceback" not in done.stderr
    with operator.store() as db:
        assert len(load_matches(db, "league")) == len(MATCHES)


@pytest.mark.slow
def test_forecasts_go_on_while_one_of_two_sources_fails(operator):
    with FeedServer() as server:
        server.files["/main.csv"] = own_csv(MATCHES)
        text = operator.config_path.read_text()
        operator.config_path.write_text(
            text.replace("sources: [", f"sources: [{{type: url, url: '{server.url}/main.csv'}}, ")
        )
        server.fail("/", "503")
        assert operator.cycle("2025-03-28T12:00") == operator.cycle("2025-03-31T12:00") == []
        server.heal()
        operator.cycle("2025-04-01T12:00")
    problem, cleared = operator.alerts()
    assert "503" in problem and cleared.startswith("Cleared")
    assert len(operator.posts()) == 2


@pytest.mark.slow
def test_a_source_that_goes_quiet_is_reported_and_the_forecast_marked(operator):
    operator.write_results(MATCHES, known_at="2025-03-28T12:00")
    operator.cycle("2025-03-28T12:00")
    operator.cycle("2025-04-03T12:00")
    assert operator.alerts() == []
    page = (operator.site / "league/index.html").read_text()
    operator.cycle("2025-04-03T16:00")
    assert "no source has results" in operator.alerts()[0]
    assert (operator.site / "league/index.html").read_text() != page
    assert "out of date" in operator.command("status").stdout


@pytest.mark.slow
def test_a_running_season_without_a_known_kick_off_is_reported(operator):
    operator.write_results(MATCHES[:12])
    operator.cycle("2025-03-28T12:00")
    assert "coming kick-off" in operator.alerts()[0]


@pytest.mark.slow
def test_lost_channel_rights_are_reported_and_the_post_follows_when_they_are_back(operator):
    operator.telegram.kicked.add(CHANNEL)
    assert operator.cycle("2025-03-28T12:00")
    operator.telegram.kicked.clear()
    assert operator.cycle("2025-03-28T13:00") == []
    assert [alert.split(":")[0] for alert in operator.alerts()] == ["Problem", "Cleared"]
    assert len(operator.posts()) == 1


@pytest.mark.slow
def test_settling_a_post_wakes_the_service_to_clear_its_problem(operator):
    operator.telegram.fail("lost")
    operator.cycle("2025-03-28T12:00")
    assert (
        operator.command("approve", 1, "--link", "t.me/forecasts/1", "--now", "2025-03-28T12:30").returncode
        == 0
    )
    assert "Next cycle: Fri 2025-03-28 13:30 CET" in operator.command("status").stdout


@pytest.mark.slow
def test_the_upload_command_gets_no_shell_and_no_token_and_is_retried(operator):
    record = operator.folder / "uploads.txt"
    script = operator.folder / "upload.py"
    script.write_text(
        "import os, sys\n"
        "seen = sys.argv[1], os.path.exists('index.html'), os.getenv('TELEGRAM_BOT_TOKEN')\n"
        f"print(*seen, file=open({str(record)!r}, 'a'))\n"
        f"sys.exit(os.path.exists({str(operator.folder / 'down')!r}) and 'host is down')\n"
    )
    operator.configure(f"site: {{upload: ['{sys.executable}', '{script}', '$HOME; x']}}")
    (operator.folder / "down").touch()
    (error,) = operator.cycle()
    assert "host is down" in str(error)
    (operator.folder / "down").unlink()
    assert operator.cycle() == operator.cycle() == []
    assert record.read_text().splitlines() == ["$HOME; x True None"] * 2
    with operator.store() as db:
        assert forecasts.latest_entry(db, "league").id == 1


@pytest.mark.slow
def test_lost_rights_clear_without_a_post_once_they_are_back(operator):
    operator.telegram.kicked.add(CHANNEL)
    operator.cycle("2025-03-28T12:00")
    operator.cycle("2025-03-29T15:30")
    assert not any(alert.startswith("Cleared") for alert in operator.alerts())
    operator.telegram.kicked.clear()
    operator.cycle("2025-03-29T16:30")
    assert operator.alerts()[-1].startswith("Cleared") and operator.posts() == []


@pytest.mark.slow
def test_a_source_clears_while_the_first_fit_is_still_refused(operator):
    operator.configure(competition="sampling: {draws: 10}")
    (operator.folder / "results.csv").unlink()
    operator.cycle("2025-03-28T12:00")
    operator.write_results(MATCHES)
    assert [type(error) for error in operator.cycle("2025-03-28T13:00")] == [GateRefused]
    assert [alert.split(":")[0] for alert in operator.alerts()] == ["Problem", "Problem", "Cleared"]
    assert operator.posts() == [] and not operator.site.exists()


def test_an_upload_that_hangs_is_stopped_with_its_children(tmp_path):
    with pytest.raises(PitchcastError, match="stopped after 2 seconds"):
        run_upload(["sh", "-c", "sleep 600 & echo $! > child; wait"], tmp_path, seconds=2)
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int((tmp_path / "child").read_text()))
        psutil.wait_procs([child], timeout=2)
        assert child.status() == psutil.STATUS_ZOMBIE


def test_a_password_in_an_address_that_the_upload_prints_is_hidden(tmp_path):
    with pytest.raises(PitchcastError, match=r"https://<secret>@host\.invalid/site"):
        run_upload(["sh", "-c", "echo cannot push to https://me:hunter2@host.invalid/site; exit 1"], tmp_path)


def test_an_upload_that_leaves_a_helper_running_has_succeeded(tmp_path):
    run_upload(["sh", "-c", "sleep 600 & echo $! > child"], tmp_path, seconds=30)
    psutil.Process(int((tmp_path / "child").read_text())).kill()


@pytest.mark.slow
def test_a_file_cut_short_is_named_once_on_standard_error(operator):
    operator.cycle("2025-03-28T12:00")
    results = operator.folder / "results.csv"
    results.write_bytes(results.read_bytes()[: results.stat().st_size // 2])
    first, second = (operator.command("run", "--now", "2025-03-28T13:00").stderr for _ in range(2))
    assert any(line.startswith("League: ") and "results.csv" in line for line in first.splitlines())
    assert "To the admin chat: Problem: League" in first and "results.csv" not in second
