"""Compiling Stan programs into the cache."""

import json
import logging
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pitchcast.domain.errors import PitchcastError
from pitchcast.domain.fingerprint import fingerprint
from pitchcast.models.cmdstan import cache_dir, cache_lock, cmdstan_tree, cmdstan_version, named_cmdstan
from pitchcast.models.cores import usable_cores
from pitchcast.processes import scratch_folder
from pitchcast.resources import STAN_DIR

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
_INCLUDE = re.compile(r"^[ \t]*#include\s+(\S+)[ \t]*$", re.M)
_COMPILE_SECONDS = 1800
_HASH_BYTES = 8

log = logging.getLogger(__name__)


def program_path(model: str) -> Path:
    return STAN_DIR / ("departures.stan" if model in ("form", "joint") else f"{model}.stan")


def source_hash(program: Path) -> str:
    return fingerprint(program_source(program), _HASH_BYTES)


def executable(program: Path, options: Mapping[str, object] = FAST_OPTIONS) -> Path:
    """The compiled program. Once it is in the cache, neither CmdStan nor a compiler is needed."""
    source = program_source(program)
    recipe = [source, options, cmdstan_version(), str(named_cmdstan()), platform.machine()]
    key = fingerprint(json.dumps(recipe), _HASH_BYTES)
    compiled = cache_dir() / "models" / f"{program.stem}-{key}"
    if not compiled.exists():
        tree = cmdstan_tree()
        with cache_lock(compiled.name):
            if not compiled.exists():
                log.warning(
                    "Compiling the %s model. This happens once, and takes about a minute.", program.stem
                )
                _compile(program.stem, source, options, tree, compiled)
    return compiled


def compile_all() -> list[Path]:
    """Every shipped program, compiled: for image builds, CI and `doctor`."""
    # Each compiler takes a gigabyte or two.
    with ThreadPoolExecutor(min(usable_cores(), 2)) as pool:
        return list(pool.map(executable, sorted(STAN_DIR.glob("*.stan"))))


def program_source(program: Path) -> str:
    """The program's text with its includes written out."""
    return _INCLUDE.sub(lambda include: program_source(STAN_DIR / include[1]), program.read_text("utf-8"))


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
        compiled.parent.mkdir(exist_ok=True)
        partial = compiled.with_suffix(".partial")
        shutil.copy(folder / name, partial)
        partial.replace(compiled)


def _own_toolchain(tree: Path) -> dict[str, str]:
    """A conda CmdStan has its make and compiler beside it, and expects to be built with them."""
    tools = tree.parent
    compilers = [*tools.glob("*-conda-*-g++"), *tools.glob("*-apple-*-clang++")]
    if not compilers:
        return {}
    return {"CXX": compilers[0].name, "PATH": f"{tools}{os.pathsep}{os.environ.get('PATH', os.defpath)}"}
