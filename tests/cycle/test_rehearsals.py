"""Rehearsals and dry runs never touch what is live."""

import re
import shutil
from pathlib import Path

import pytest

from pitchcast.config.load import load_config
from pitchcast.cycle.run import dry_run
from pitchcast.domain.errors import InputError
from tests.support.operator import Operator, at, files_in


@pytest.mark.slow
def test_a_data_folder_is_live_or_a_rehearsal_for_good(tmp_path):
    for name, first, second in (("live", None, "2025-03-28"), ("rehearsal", "2025-03-28", None)):
        (tmp_path / name).mkdir()
        operator = Operator(tmp_path / name)
        assert operator.cycle(first) == []
        site = files_in(operator.site)
        with pytest.raises(InputError, match=name):
            operator.cycle(second)
        assert files_in(operator.site) == site


@pytest.mark.slow
def test_a_dry_run_shows_posts_and_pages_and_changes_nothing(operator, tmp_path_factory):
    operator.cycle("2025-03-21T12:00")
    before = files_in(operator.folder)
    done = operator.command(
        "run", "--dry-run", "--now", "2025-03-28T12:00", TMPDIR=str(tmp_path_factory.mktemp("tmp"))
    )
    assert done.returncode == 0
    assert "Round 4: how it went" in done.stdout and "Round 5" in done.stdout
    assert [Path(file).is_file() for file in re.findall(r"\[picture: (.*)\]", done.stdout)] == [True, True]
    assert Path(done.stdout.rpartition(": ")[2].strip()).is_file()
    assert files_in(operator.folder) == before
    assert len(operator.posts()) == 1


@pytest.mark.slow
def test_a_dry_run_without_a_chat_prints_the_posts_and_saves_their_pictures(tmp_path, capsys):
    site, errors = dry_run(load_config(Operator(tmp_path).config_path), at("2025-03-28T12:00"))
    printed, picture = capsys.readouterr().out, site / "post-pictures/1.png"
    assert "League · Round 5" in printed and str(picture) in printed and errors == []
    assert picture.read_bytes().startswith(b"\x89PNG")
    shutil.rmtree(site)


@pytest.mark.slow
def test_a_dry_run_at_an_earlier_time_shows_nothing_of_what_came_later(operator, capsys):
    operator.cycle("2025-03-28T12:00")
    operator.cycle("2025-03-31T12:00")
    site, errors = dry_run(load_config(operator.config_path), at("2025-03-28T12:00"))
    report, weeks = (site / "league/rounds/2025-03-29.md").read_text(), list(site.glob("weeks/2025-03-31*"))
    shutil.rmtree(site)
    assert "Preview of League, Round 5" in capsys.readouterr().out
    assert (errors, weeks) == ([], []) and "Results beside" not in report


def test_a_dry_run_with_nothing_to_show_leaves_no_folder(operator):
    (operator.folder / "results.csv").unlink()
    site, errors = dry_run(load_config(operator.config_path))
    assert errors and not site.exists()


@pytest.mark.slow
def test_a_rehearsal_without_a_base_url_prints_its_posts_and_needs_no_token(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("TELEGRAM_BOT_TOKEN", raising=False)
    operator = Operator(tmp_path)
    operator.configure('telegram: {chat_id: "@forecasts"}')
    assert operator.cycle("2025-03-28T12:00") == []
    assert "Round 5" in capsys.readouterr().out


def test_a_site_folder_with_other_files_is_left_alone(operator):
    operator.site.mkdir()
    (operator.site / "index.html").write_text("mine")
    with pytest.raises(InputError, match="left untouched"):
        operator.cycle("2025-03-28T12:00")
    assert files_in(operator.site) == {operator.site / "index.html": b"mine"}
    assert operator.posts() == []
