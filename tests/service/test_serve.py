"""The real `pitchcast serve`, as a process."""

import os
import shutil
import signal
import subprocess
import sys

import httpx
import psutil
import pytest

from tests.support.operator import Operator, eventually
from tests.support.service import serving

pytestmark = pytest.mark.slow

ENDLESS_FIT = "sampling: {warmup: 100000, draws: 10000}"


def samplers(operator):
    found = []
    for process in psutil.process_iter(["cmdline"]):
        command = " ".join(process.info["cmdline"] or ())
        if str(operator.folder) in command and "method=sample" in command:
            found.append(process)
    return found


def test_it_serves_the_site_health_and_metrics_and_rests_small(tmp_path):
    operator = Operator(tmp_path)
    with serving(operator) as (service, address), httpx.Client(base_url=address, trust_env=False) as web:
        assert address.startswith("http://127.0.0.1:")
        eventually(lambda: "pitchcast_cycles_total 1.0" in web.get("/metrics").text)
        assert web.get("/healthz").json()["healthy"]
        assert 'pitchcast_forecast_timestamp_seconds{competition="league"}' in web.get("/metrics").text
        assert "League" in web.get("/").text
        assert [web.get(path).status_code for path in ("/.pitchcast", "/%2e%2e/config.yaml")] == [404, 404]
        missing = web.get("/league/clubs/nobody.html")
        assert missing.status_code == 404 and "<h1>Page not found</h1>" in missing.text
        assert '<base href="./../../">' in missing.text and 'href="league/index.html"' in missing.text
        shutil.rmtree(operator.site)
        assert web.get("/").status_code == 404

        second = operator.command("serve", "--port", "0")
        assert (second.returncode, "already serving" in second.stderr) == (2, True)
        resting = psutil.Process(service.pid)
        assert sum(process.memory_info().rss for process in [resting, *resting.children()]) < 200e6

        backup = operator.command("backup", "copy.sqlite")
        assert backup.returncode == 0
        assert operator.command("backup", "copy.sqlite").returncode == 2
        service.terminate()
        assert service.wait(10) == 0

    shutil.rmtree(tmp_path / "data")
    (tmp_path / "data").mkdir()
    (tmp_path / "copy.sqlite").rename(tmp_path / "data/pitchcast.sqlite")
    assert "nothing new to fit" in operator.command("run").stderr


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_stopping_it_in_the_middle_of_a_fit_leaves_no_sampler_and_no_file(tmp_path, stop):
    operator = Operator(tmp_path)
    operator.configure(competition=ENDLESS_FIT)
    with serving(operator) as (service, _):
        eventually(lambda: samplers(operator))
        service.send_signal(stop)
        assert service.wait(10) == (0 if stop == signal.SIGTERM else -stop)
    eventually(lambda: not samplers(operator) and not any((tmp_path / "tmp").iterdir()), seconds=10)


@pytest.mark.parametrize(("busy_with", "stop"), [("fit", signal.SIGINT), ("upload", signal.SIGTERM)])
def test_a_single_run_that_is_interrupted_ends_at_once_and_leaves_nothing(tmp_path, busy_with, stop):
    operator = Operator(tmp_path)
    operator.configure(
        "site: {upload: [sh, -c, 'touch ../uploading; sleep 60']}", ENDLESS_FIT if busy_with == "fit" else ""
    )
    (tmp_path / "tmp").mkdir()
    with subprocess.Popen(
        [sys.executable, "-m", "pitchcast", "run"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as run:
        try:
            eventually(
                lambda: samplers(operator) if busy_with == "fit" else (tmp_path / "uploading").exists()
            )
            children = psutil.Process(run.pid).children(recursive=True)
            run.send_signal(stop)
            assert run.wait(10) == 1
        finally:
            run.kill()
    assert not (samplers(operator) or any((tmp_path / "tmp").iterdir()))
    eventually(lambda: not any(map(is_alive, children)), seconds=10)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
