"""A fit or an upload that hangs holds up neither the posts nor another competition."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

import pytest
import time_machine

from pitchcast.domain.errors import GateRefused
from pitchcast.forecasting.build import build_forecast
from tests.support.operator import at, eventually

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr("pitchcast.cycle.context.PATIENCE_SECONDS", 0)
    monkeypatch.setattr("pitchcast.cycle.publisher._LOOK_SECONDS", 0.05)


@contextmanager
def live_cycle(operator, moment, release):
    with time_machine.travel(at(moment)) as clock, ThreadPoolExecutor(1) as thread:
        cycle = thread.submit(operator.cycle)
        try:
            yield cycle, clock
        finally:
            release()


def put_first(operator, competition):
    entry = f"competitions:\n  - {{{competition}, sources: [{{type: file, path: results.csv}}]}}\n"
    operator.config_path.write_text(operator.config_path.read_text().replace("competitions:\n", entry))


@pytest.fixture
def release_fit(operator, monkeypatch):
    released, built = threading.Event(), Future()

    def build(inputs, now):
        if inputs.name != "Slow":
            return build_forecast(inputs, now)
        released.wait(120)
        built.set_result(build_forecast(inputs, now))
        return built.result()

    def release():
        released.set()
        return built

    monkeypatch.setattr("pitchcast.forecasting.build.build_forecast", build)
    put_first(operator, "name: Slow")
    return release


def test_a_later_competition_is_published_while_the_first_fit_hangs(operator, release_fit):
    with live_cycle(operator, "2025-03-28T12:00", release_fit) as (cycle, _):
        eventually(operator.posts)
        assert (operator.site / "league/index.html").exists() and not (operator.site / "slow").exists()
    assert cycle.result() == []
    assert ["Slow" in post for post in operator.posts()] == [False, True]
    assert (operator.site / "slow/index.html").exists()


def test_a_post_that_falls_due_during_the_hang_goes_out(operator, release_fit):
    with live_cycle(operator, "2025-03-28T05:57", release_fit) as (cycle, clock):
        eventually((operator.site / "index.html").exists)
        assert operator.posts() == []
        clock.shift(timedelta(minutes=4))
        eventually(operator.posts)
    assert cycle.result() == []


def test_a_fit_that_never_ends_is_stopped_and_reported(operator):
    put_first(operator, "name: Slow, sampling: {warmup: 100000, draws: 10000, time_limit: 1}")
    (error,) = operator.cycle("2025-03-28T12:00")
    assert "time limit" in str(error) and "time limit" in operator.alerts()[0]
    assert len(operator.posts()) == 1


def test_posts_go_out_while_the_upload_hangs_and_its_failure_is_still_reported(operator):
    operator.configure("site: {upload: [sh, -c, 'until [ -e ../go ]; do sleep 0.1; done; exit 7']}")
    with live_cycle(operator, "2025-03-28T12:00", (operator.folder / "go").touch) as (cycle, _):
        eventually(operator.posts)
    (error,) = cycle.result()
    (alert,) = operator.alerts()
    assert "status 7" in str(error) and alert.startswith("Problem: The site was not uploaded.")


def test_the_site_stays_as_it_is_during_an_upload_and_is_then_uploaded_again(operator, release_fit):
    script = "ls >> ../seen; until [ -e ../go ]; do sleep 0.1; done; ls >> ../seen"
    text = operator.config_path.read_text()
    operator.config_path.write_text(f"site: {{upload: [sh, -c, '{script}']}}\n{text}")

    with live_cycle(operator, "2025-03-28T12:00", (operator.folder / "go").touch) as (cycle, _):
        eventually((operator.folder / "seen").exists)
        release_fit().result(60)
        time.sleep(1)  # in which a cycle that did not wait would redraw the site
    assert cycle.result() == []
    seen = (operator.folder / "seen").read_text().split()
    assert (seen.count("league"), seen.count("slow")) == (4, 2)


def test_a_slow_machine_is_not_given_every_fit_at_once(operator, monkeypatch):
    running, counts = set(), []

    def build(inputs, now):
        running.add(inputs.name)
        time.sleep(0.3)
        counts.append(len(running))
        running.remove(inputs.name)
        raise GateRefused("No.")

    monkeypatch.setattr("pitchcast.forecasting.build.build_forecast", build)
    for name in "ABC":
        put_first(operator, f"name: {name}")
    assert len(operator.cycle("2025-03-28T12:00")) == 4
    assert max(counts) <= 2


@pytest.mark.parametrize("kick_off_comes", [False, True])
def test_a_post_waits_for_the_page_that_it_links_to_for_as_long_as_it_can(operator, kick_off_comes):
    script = "touch ../begun; until [ -e ../go ]; do sleep 0.1; done"
    operator.configure(f"site: {{base_url: 'https://example.org', upload: [sh, -c, '{script}']}}")
    with live_cycle(operator, "2025-03-29T14:45", (operator.folder / "go").touch) as (cycle, clock):
        eventually((operator.folder / "begun").exists)
        time.sleep(1)
        assert operator.posts() == []
        if kick_off_comes:
            clock.shift(timedelta(minutes=10))
            eventually(operator.posts)
    assert cycle.result() == [] and len(operator.posts()) == 1
