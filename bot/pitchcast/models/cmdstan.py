"""Finds CmdStan, or installs it into the user's cache."""

import logging
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from pitchcast.domain.errors import InputError, PitchcastError

PINNED_VERSION = "2.39.0"

log = logging.getLogger(__name__)


def cache_dir() -> Path:
    return Path(os.environ.get("PITCHCAST_CACHE_DIR") or user_cache_path("pitchcast")).expanduser().absolute()


@contextmanager
def cache_lock(name: str) -> Iterator[None]:
    """Lets one process at a time build the named part of the cache."""
    from filelock import FileLock

    try:
        (cache_dir() / "locks").mkdir(parents=True, exist_ok=True)
        with FileLock(cache_dir() / "locks" / name):
            yield
    except OSError as error:
        raise PitchcastError(
            f"Could not build {name} in the cache at {cache_dir()}: {error}. "
            "PITCHCAST_CACHE_DIR chooses another folder."
        ) from error


def named_cmdstan() -> Path | None:
    """Returns the folder that the variable CMDSTAN names, if it is set."""
    named = os.environ.get("CMDSTAN")
    return Path(named).expanduser().absolute() if named else None


def cmdstan_version() -> str:
    """Returns the version of CmdStan in use, without installing it."""
    if (tree := named_cmdstan()) is None:
        return PINNED_VERSION
    makefile = tree / "makefile"
    found = makefile.is_file() and re.search(r"^CMDSTAN_VERSION := (\S+)", makefile.read_text("utf-8"), re.M)
    if not found:
        raise InputError(
            f"CMDSTAN names {tree}, which is not a CmdStan folder. Unset it, and pitchcast installs its own."
        )
    return found[1]


def cmdstan_tree() -> Path:
    """Returns the folder that holds CmdStan's makefile, after installing it if need be."""
    if tree := named_cmdstan():
        return tree
    prefix = cache_dir() / f"cmdstan-{PINNED_VERSION}"
    if " " in str(prefix):
        raise InputError(
            f"CmdStan's compiler cannot work under {cache_dir()}, because the path has a space in it. "
            "Set PITCHCAST_CACHE_DIR to a folder without one."
        )
    complete = prefix / "bin" / "cmdstan" / ".complete"
    with cache_lock(prefix.name):
        if not complete.exists():
            if not find_spec("rattler"):
                raise InputError(
                    "Compiling a Stan program needs CmdStan, which this installation cannot fetch. "
                    "In a container, use the image that has a compiler: docker build --target compiler"
                )
            log.warning(
                "Installing CmdStan %s (about 200 MB) into %s. This happens once.", PINNED_VERSION, prefix
            )
            shutil.rmtree(prefix, ignore_errors=True)
            _install(prefix)
            complete.touch()
    return complete.parent


def _install(prefix: Path) -> None:
    import asyncio

    import rattler

    channel = os.environ.get("PITCHCAST_CONDA_CHANNEL") or "conda-forge"

    async def solve_and_install(downloads: Path) -> None:
        packages = await rattler.solve(
            [channel],
            [f"cmdstan =={PINNED_VERSION}"],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, prefix, cache_dir=downloads / "packages", show_progress=False)

    with tempfile.TemporaryDirectory(prefix="downloads-", dir=prefix.parent) as downloads:
        try:
            with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs a loop
                thread.submit(asyncio.run, solve_and_install(Path(downloads))).result()
        except Exception as error:  # rattler's errors share no base class
            raise PitchcastError(
                f"CmdStan could not be installed from {channel}: {error}\n"
                "Check the connection and try again, or set CMDSTAN to a CmdStan that you already have."
            ) from error
