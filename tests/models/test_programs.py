import shutil

import pytest

from pitchcast.domain.errors import InputError, PitchcastError
from pitchcast.models.cmdstan import PINNED_VERSION, cmdstan_tree, cmdstan_version, named_cmdstan
from pitchcast.models.fit import fit
from pitchcast.models.programs import compile_all, executable, program_path
from pitchcast.resources import STAN_DIR, stan_source
from tests.support.forecasts import league_inputs


@pytest.mark.slow
def test_every_program_compiles_into_the_cache():
    compiled = compile_all()
    assert [path.name.rpartition("-")[0] for path in compiled] == ["classic", "cup", "departures"]
    assert all(path.is_file() for path in compiled)
    assert {path.suffix for path in STAN_DIR.rglob("*") if path.is_file()} <= {".stan", ""}
    assert not any((STAN_DIR / name).exists() for name in ("classic", "cup", "departures"))


@pytest.mark.slow
def test_a_compiled_model_needs_neither_cmdstan_nor_a_compiler(tmp_path, monkeypatch):
    compiled = executable(program_path("classic"))
    (tmp_path / "models").mkdir()
    shutil.copy(compiled, tmp_path / "models")
    monkeypatch.setenv("PITCHCAST_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    assert fit(league_inputs()).diagnostics.passed
    assert [path.name for path in tmp_path.iterdir()] == ["models"]


def test_a_change_in_an_include_changes_the_text(tmp_path):
    (tmp_path / "main.stan").write_text("data {\n#include part.stan\n}\n")
    texts = set()
    for text in ("int n;", "int m;"):
        (tmp_path / "part.stan").write_text(text)
        texts.add(stan_source(tmp_path / "main.stan"))
    assert len(texts) == 2


@pytest.mark.slow
def test_a_program_that_does_not_compile_says_why(tmp_path):
    (tmp_path / "broken.stan").write_text("parameters { real x; } model { x ~ no_such_thing(); }")
    with pytest.raises(PitchcastError, match=r"(?s)broken model did not compile.*no_such_thing"):
        executable(tmp_path / "broken.stan")


def test_cmdstan_named_by_the_environment_is_used(tmp_path, monkeypatch):
    (tmp_path / "makefile").write_text("CMDSTAN_VERSION := 2.38.0\n")
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    assert (cmdstan_tree(), cmdstan_version()) == (tmp_path, "2.38.0")
    monkeypatch.setenv("CMDSTAN", "")
    assert (named_cmdstan(), cmdstan_version()) == (None, PINNED_VERSION)


def test_a_wrong_cmdstan_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CMDSTAN", str(tmp_path))
    with pytest.raises(InputError, match="not a CmdStan folder"):
        executable(program_path("classic"))


@pytest.mark.slow
def test_a_cache_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PITCHCAST_CACHE_DIR", str(tmp_path / "file"))
    with pytest.raises(PitchcastError, match="PITCHCAST_CACHE_DIR chooses another folder"):
        executable(program_path("classic"))


def test_a_failed_install_says_what_to_do_and_is_not_taken_for_a_finished_one(tmp_path, monkeypatch):
    monkeypatch.delenv("CMDSTAN", raising=False)
    monkeypatch.setenv("PITCHCAST_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "channel").mkdir()
    monkeypatch.setenv("PITCHCAST_CONDA_CHANNEL", (tmp_path / "channel").as_uri())
    for _ in range(2):
        with pytest.raises(PitchcastError, match=r"(?s)could not be installed.*set CMDSTAN"):
            cmdstan_tree()
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["locks"]


def test_a_cache_path_with_a_space_is_refused_before_anything_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.delenv("CMDSTAN", raising=False)
    monkeypatch.setenv("PITCHCAST_CACHE_DIR", str(tmp_path / "my cache"))
    with pytest.raises(InputError, match="has a space in it"):
        cmdstan_tree()
    assert list(tmp_path.iterdir()) == []
