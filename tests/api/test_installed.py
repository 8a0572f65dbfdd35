"""The package as users get it: from a wheel, in a process of their own."""

import ast
import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from datetime import date
from importlib.metadata import packages_distributions

import pandas as pd
import pytest

import pitchcast
from pitchcast.domain.invented_league import simulate_league
from pitchcast.domain.match import Odds
from tests.support.feed_files import main_league_csv
from tests.support.manual import INSTALL, ROOT, blocks

CLUBS = (
    "Arsenal,Aston Villa,Bournemouth,Brentford,Brighton,Chelsea,Crystal Palace,Everton,Fulham,Ipswich,"
    "Leicester,Liverpool,Man City,Man United,Newcastle,Nott'm Forest,Southampton,Tottenham,West Ham,Wolves"
)
# Around the quick start, which has no `__main__` guard.
BEFORE = """\
import gc, logging, multiprocessing, os, signal
def process():
    signals = [signal.getsignal(number) for number in signal.valid_signals()]
    logs = logging.root.handlers[:], logging.getLogger("cmdstanpy").disabled
    start_method = multiprocessing.get_start_method(allow_none=True)
    return dict(os.environ), os.getcwd(), gc.isenabled(), gc.get_threshold(), signals, logs, start_method
found = process()
"""
AFTER = """\
assert process() == found
assert "installed" in pitchcast.__file__
with open("forecast.json", "w") as file:
    file.write(forecast.to_json())
backtest.summary.to_csv("python.csv", index=False)
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.slow
@pytest.mark.usefixtures("own_cache")
def test_the_quick_start_runs_from_a_wheel_and_agrees_with_the_command_line(tmp_path):
    installed = tmp_path / "installed"
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    offline = ("--no-index", "--no-deps", "--no-compile", "--disable-pip-version-check")
    run(sys.executable, "-m", "pip", "install", *offline, "--target", installed, *tmp_path.glob("*.whl"))
    # In this order, the guide's picks are still to be played on its day.
    matches = simulate_league(date(2023, 8, 19), clubs=CLUBS.split(",")[::-1], seasons=2)
    for folder, season in (("2324", matches[:380]), ("2425", matches[380:])):
        (tmp_path / folder).mkdir()
        priced = [match._replace(odds=Odds(2.3, 3.4, 3.1)) for match in season]
        (tmp_path / folder / "E0.csv").write_bytes(main_league_csv(priced))
    install, commands = blocks("guide-python.md", "sh")
    assert install == INSTALL
    (tmp_path / "start.py").write_text(BEFORE + "".join(blocks("guide-python.md", "python")) + AFTER)
    environment = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    environment |= {"PYTHONPATH": str(installed), "PATH": f"{installed / 'bin'}:{os.environ['PATH']}"}

    python = run(sys.executable, "start.py", cwd=tmp_path, env=environment)
    predict, _ = (
        run(*shlex.split(line), *more, cwd=tmp_path, env=environment)
        for line, more in zip(commands.splitlines(), ([], ["--no-resume"]), strict=True)
    )

    assert [line for line in python.stderr.splitlines() if "refits done" not in line] == []
    assert python.stdout.split()[0] == "team"
    ours, theirs = json.loads((tmp_path / "forecast.json").read_text()), json.loads(predict.stdout)
    assert len(ours["season"]) == 20
    assert ours | {"timings": None} == theirs | {"timings": None}
    ours, theirs = (pd.read_csv(tmp_path / name) for name in ("python.csv", "summary.csv"))
    assert ours.odds_matches.tolist() == [20]
    pd.testing.assert_frame_equal(ours.round(6), theirs)
    assert (tmp_path / "chances.png").read_bytes().startswith(b"\x89PNG")


def test_every_library_that_is_imported_is_a_dependency():
    def plain(name):
        return re.sub(r"[-_.]", "", re.match(r"[\w.-]+", name)[0].lower())

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = set(map(plain, [*project["dependencies"], *project["optional-dependencies"]["arviz"]]))
    nodes = [node for path in (ROOT / "bot").rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    imported = {name.partition(".")[0] for name in names} - sys.stdlib_module_names
    imported -= {"pitchcast", "markupsafe", "pydantic_core"}  # the last two are parts of Jinja and pydantic
    providers = packages_distributions()
    assert {name for name in imported if declared.isdisjoint(map(plain, providers[name]))} == set()


@pytest.mark.parametrize(
    "arguments",
    [
        ("-c", "import pitchcast"),
        *(("-m", "pitchcast", *name, "-h") for name in ([], ["predict"], ["backtest"])),
    ],
)
def test_importing_and_help_load_nothing_heavy(arguments):
    log = run(sys.executable, "-X", "importtime", *arguments).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "pitchcast" in imported
    assert not imported & {"numpy", "pandas", "jinja2", "rich", "cmdstanpy"}


def test_every_public_name_is_there():
    assert all(getattr(pitchcast, name).__name__ == name for name in pitchcast.__all__)
    assert not hasattr(pitchcast, "predict")
