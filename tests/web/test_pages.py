"""`init --pages`, and the workflow's own steps run against a git remote in a local folder."""

import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from importlib.metadata import distribution
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from pitchcast.cli.init import init
from pitchcast.domain.errors import InputError
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.store import forecasts, results
from pitchcast.store.database import open_database
from tests.support.site_links import broken_pages

WORKFLOW = ".github/workflows/pitchcast.yml"
ADDRESS = "https://park.example/forecasts"
CONFIG = """history: false
competitions:
  - {name: Park, rules: {meetings: 2}, sources: [{type: file, path: results.csv}]}
"""


def git(folder, *arguments):
    name = ("-c", "user.name=Secretary", "-c", "user.email=secretary@example.invalid")
    return subprocess.check_output(["git", *name, *arguments], cwd=folder, text=True).strip()


def write_results(folder, played):
    matches = simulate_league(datetime.now(UTC).date() - timedelta(30), clubs=INVENTED_CLUBS[:6])
    rows = [
        f"{m.season},{m.day},{m.home},{m.away},"
        + (f"{m.score.home}-{m.score.away},2.345,3.456,3.21" if number < played else ",,,")
        for number, m in enumerate(matches)
    ]
    header = "season,date,home,away,score,odds_home,odds_draw,odds_away"
    (folder / "results.csv").write_text("\n".join([header, *rows]))


def init_pages(folder, *presets):
    return CliRunner().invoke(
        init, ["--pages", *presets, "-c", str(folder / "config.yaml")], catch_exceptions=False
    )


@pytest.fixture
def league(tmp_path):
    folder = tmp_path / "league"
    folder.mkdir()
    (folder / "config.yaml").write_text(CONFIG)
    write_results(folder, played=12)
    return folder


def run_workflow(remote, runner):
    """Runs every shell step in a new clone, but for the one that installs what is already installed."""
    git(remote, "clone", "--quiet", "--depth", "1", remote.as_uri(), runner)
    workflow = yaml.safe_load((runner / WORKFLOW).read_text())
    handed_on = runner.with_suffix(".env")
    handed_on.touch()
    for step in workflow["jobs"]["publish"]["steps"]:
        if "run" in step and "if" not in step and step["name"] != "Install pitchcast":
            variables = os.environ | workflow["env"] | step.get("env", {})
            variables |= dict(line.split("=") for line in handed_on.read_text().split())
            variables |= {"GITHUB_ENV": str(handed_on), "PITCHCAST_SITE_URL": ADDRESS}
            variables["PATH"] = f"{Path(sys.executable).parent}:{variables['PATH']}"
            subprocess.run(["bash", "-ec", step["run"]], cwd=runner, env=variables, check=True)


@pytest.mark.slow
def test_two_runs_from_clean_folders_carry_on_one_store_that_has_no_prices(league, tmp_path):
    assert init_pages(league).exit_code == 0
    assert (league / "config.yaml").read_text() == CONFIG
    remote = tmp_path / "remote"
    git(tmp_path, "init", "--quiet", "--bare", "--initial-branch", "main", remote)
    git(league, "init", "--quiet", "--initial-branch", "main")
    for runner, played in (("first", 12), ("second", 15)):
        write_results(league, played)
        git(league, "add", "--all")
        git(league, "commit", "--quiet", "--message", "Add results")
        git(league, "push", "--quiet", remote, "main")
        run_workflow(remote, tmp_path / runner)

    saved = tmp_path / "saved"
    git(tmp_path, "clone", "--quiet", "--branch", "pitchcast-store", remote, saved)
    assert git(saved, "rev-list", "--count", "HEAD") == "1"
    assert git(saved, "ls-files", ":!site") == "data/pitchcast.sqlite"
    assert ADDRESS in (saved / "site/index.html").read_text() and broken_pages(saved / "site") == []
    with open_database(saved / "data/pitchcast.sqlite") as db:
        seen = [forecasts.load_inputs(db, id_).matches for (id_,) in db.execute("SELECT id FROM forecasts")]
        assert {12, 15} <= {sum(match.decided for match in matches) for matches in seen}
        assert not any(
            match.odds for matches in [*seen, results.load_matches(db, "park")] for match in matches
        )


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow_passes_actionlint_also_for_a_preset(tmp_path):
    assert init_pages(tmp_path, "premier-league").exit_code == 0
    checked = subprocess.run(["actionlint", tmp_path / WORKFLOW], capture_output=True, text=True)
    assert (checked.returncode, checked.stdout) == (0, "")


@pytest.mark.parametrize(
    ("config", "refusal"),
    [
        (CONFIG + 'telegram: {chat_id: "@park"}', "Take the chats out"),
        (CONFIG + "  - {preset: la-liga, sources: [{type: the-odds-api}]}", "the-odds-api needs a key"),
        (CONFIG + "  - {preset: la-liga}", "football-data-co-uk is for private use"),
        (CONFIG + "data_dir: ../elsewhere", "GitHub will not have"),
    ],
)
def test_what_may_not_be_public_is_refused(league, config, refusal):
    (league / "config.yaml").write_text(config)
    with pytest.raises(InputError, match=refusal):
        init_pages(league)
    assert not (league / WORKFLOW).exists()


def test_the_workflow_installs_this_commit_and_holds_no_token(league, monkeypatch):
    origin = {"url": "https://me:token@git.example/our/pitchcast.git", "vcs_info": {"commit_id": "abc123"}}
    monkeypatch.setattr(type(distribution("pitchcast")), "read_text", lambda *_: json.dumps(origin))
    init_pages(league)
    workflow = yaml.safe_load((league / WORKFLOW).read_text())
    assert workflow["env"]["PITCHCAST_ORIGIN"] == "https://git.example/our/pitchcast.git@abc123"
