"""Compiles Stan programs into the cache."""

import json
import logging
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from pitchcast.domain.errors import InputError, PitchcastError
from pitchcast.domain.models import MODELS, ModelChoice, StanFile
from pitchcast.domain.text import fingerprint
from pitchcast.models.cmdstan import cache_dir, cache_lock, cmdstan_tree, cmdstan_version, named_cmdstan
from pitchcast.processes import scratch_folder, usable_cores
from pitchcast.resources import STAN_DIR, stan_source

# Nothing here depends on the processor, so a compiled model can be moved to another machine.
# As a make variable, STAN_NO_RANGE_CHECKS would rebuild CmdStan's own main program as well.
FAST_OPTIONS = {
    "stanc_options": {"O1": True},
    "cpp_options": {"CXXFLAGS_PROGRAM": "-DSTAN_NO_RANGE_CHECKS -DEIGEN_NO_DEBUG -fno-math-errno"},
}
# In a process of its own, since cmdstanpy changes the working directory and finds its tools in os.environ.
_COMPILE = """import cmdstanpy, json, sys
sys.tracebacklimit = 0
cmdstanpy.compile_stan_file(sys.argv[1], **json.loads(sys.argv[2]))"""
_COMPILE_SECONDS = 1800
_HASH_BYTES = 8

log = logging.getLogger(__name__)


class Declarations(NamedTuple):
    """These are the variables that a Stan program declares."""

    data: dict[str, str]  # the type of each: "int" or "real"
    parameters: list[str]
    outputs: list[str]  # the parameters, the transformed parameters and the generated quantities


def program_path(model: str) -> Path:
    return STAN_DIR / MODELS[model].program


def program_text(model: ModelChoice) -> str:
    return model.source if isinstance(model, StanFile) else stan_source(program_path(model))


def executable(program: Path | ModelChoice, options: Mapping[str, object] = FAST_OPTIONS) -> Path:
    """Returns the compiled program. Once it is in the cache, neither CmdStan nor a compiler is needed."""
    if isinstance(program, StanFile):
        declarations(program)  # which finds a mistake in a moment
        name, source, options = _plain_name(program), program.source, {}  # which keeps the range checks
    else:
        path = program_path(program) if isinstance(program, str) else program
        name, source = path.stem, stan_source(path)

    def build(tree: Path, target: Path) -> None:
        log.warning("Compiling the %s model. This happens once, and takes about a minute.", name)
        _compile(name, source, options, tree, target)

    return _cached(name, [source, options], build)


def declarations(file: StanFile) -> Declarations:
    """Asks Stan's compiler what a user's program declares. Raises InputError if the program is not valid."""

    def build(tree: Path, target: Path) -> None:
        command = [str(tree / "bin" / "stanc"), "--info", f"--filename-in-msg={file.name}", str(target)]
        target.write_text(file.source, "utf-8")
        found = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if found.returncode:
            target.unlink()
            raise InputError(f"{file.name} is not a valid Stan program.\n{found.stderr.strip()}")
        target.write_text(found.stdout, "utf-8")

    info = json.loads(_cached(f"{_plain_name(file)}-variables", [file.source], build).read_bytes())
    outputs = [*info["parameters"], *info["transformed parameters"], *info["generated quantities"]]
    data = {name: str(variable["type"]) for name, variable in info["inputs"].items()}
    return Declarations(data, list(info["parameters"]), outputs)


def _plain_name(file: StanFile) -> str:
    """Returns the file's stem in characters that `make` can take."""
    return re.sub(r"[^A-Za-z0-9]+", "_", file.name.rpartition(".")[0]).strip("_")[:40] or "own"


def _cached(name: str, recipe: list[object], build: Callable[[Path, Path], None]) -> Path:
    """Returns a file of the cache. If it is absent, `build` gets CmdStan's folder and the path to write."""
    recipe = [*recipe, cmdstan_version(), str(named_cmdstan()), platform.machine()]
    path = cache_dir() / "models" / f"{name}-{fingerprint(json.dumps(recipe), _HASH_BYTES)}"
    if not path.exists():
        tree = cmdstan_tree()
        with cache_lock(path.name):
            if not path.exists():
                path.parent.mkdir(exist_ok=True)
                build(tree, partial := path.with_suffix(".partial"))
                partial.replace(path)
    return path


def compile_all() -> list[Path]:
    """Compiles every shipped model, as image builds, CI and `doctor` do."""
    # Each compiler takes a gigabyte or two.
    with ThreadPoolExecutor(min(usable_cores(), 2)) as pool:
        return list(pool.map(executable, sorted(STAN_DIR.glob("*.stan"))))


def _compile(name: str, source: str, options: Mapping[str, object], tree: Path, compiled: Path) -> None:
    with scratch_folder() as folder:
        (folder / f"{name}.stan").write_text(source, "utf-8")
        settings = {"CMDSTAN": str(tree), "TMPDIR": str(folder), "MAKEFLAGS": ""}
        try:
            made = subprocess.run(
                [sys.executable, "-P", "-c", _COMPILE, folder / f"{name}.stan", json.dumps(options)],
                env=os.environ | _own_toolchain(tree) | settings,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=_COMPILE_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise PitchcastError(f"The {name} model could not be compiled with {tree}: {error}") from error
        if made.returncode:
            raise PitchcastError(f"The {name} model did not compile:\n{made.stderr[-3000:].strip()}")
        shutil.copy(folder / name, compiled)


def _own_toolchain(tree: Path) -> dict[str, str]:
    """A conda CmdStan has its make and compiler beside it, and expects to be built with them."""
    tools = tree.parent
    compilers = [*tools.glob("*-conda-*-g++"), *tools.glob("*-apple-*-clang++")]
    if not compilers:
        return {}
    return {"CXX": compilers[0].name, "PATH": f"{tools}{os.pathsep}{os.environ.get('PATH', os.defpath)}"}
