"""Writing the site folder so that readers find it whole and the operator's files stay, and its upload."""

import json
import logging
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pitchcast.config.secrets import CHAT_SECRETS
from pitchcast.domain.errors import InputError, PitchcastError
from pitchcast.domain.text import fingerprint
from pitchcast.processes import kill_tree
from pitchcast.report.addresses import FRONT
from pitchcast.sources.registry import KEY_VARIABLES

log = logging.getLogger(__name__)

MARKER = ".pitchcast"
_STAGING = ".pitchcast-staging"
_FOR_THE_HOST = {".git", ".nojekyll", "CNAME"}
_SECRETS = (*CHAT_SECRETS, *KEY_VARIABLES)


class Page(NamedTuple):
    """One file of the site. It is drawn only if its fingerprint, the settings or a template has changed."""

    path: str  # relative to the site folder, with forward slashes
    fingerprint: str  # cheap to compute, and different whenever the data shown is
    draw: Callable[[], str | bytes]
    can_wait: bool = False  # no post links to it, so it may be drawn after the posts have gone out


class SiteFolder:
    """The marker file names the data folder that owns the site, and lists the files that are ours."""

    def __init__(self, folder: Path, owner: str, was_ours: bool = False) -> None:
        """With `was_ours`, the site may have been deleted, and only the operator's files put back."""
        self._folder = folder
        self._owner = owner
        self._staging = folder / _STAGING
        self._files: dict[str, str] = {}
        self.stamp = ""
        if folder.exists() and not folder.is_dir():
            raise InputError(f"The site folder {folder} is a file. Choose another `site.dir`.")
        names = _names_in(folder)
        if names & {MARKER, FRONT} or not (was_ours or names <= _FOR_THE_HOST | {_STAGING}):
            self._read_marker()

    @property
    def paths(self) -> list[str]:
        return list(self._files)

    def is_whole(self) -> bool:
        """Lists each folder once, since an idle cycle should not ask after thousands of files."""
        paths = [path.rpartition("/") for path in self._files]
        names = {parent: _names_in(self._folder / parent) for parent in {each[0] for each in paths}}
        return all(name in names[parent] for parent, _, name in paths)

    def is_current(self, page: Page, look: str) -> bool:
        return self._files.get(page.path) == _mark(page, look) and (self._folder / page.path).exists()

    def distrust(self) -> None:
        """Makes the next `write` draw every page again."""
        self._files, self.stamp = dict.fromkeys(self._files, ""), ""

    def write(self, pages: Iterable[Page], look: str, stamp: str, hurried: bool = False) -> int:
        """Updates the folder to `pages`, or only to those that cannot wait. Returns how many were drawn."""
        shutil.rmtree(self._staging, ignore_errors=True)
        self._staging.mkdir(parents=True)
        try:
            wanted, staged = self._stage([page for page in pages if not (hurried and page.can_wait)], look)
            wanted = self._files | wanted if hurried else wanted
            self._swap_in(staged)
            for path in self._files.keys() - wanted.keys():
                (self._folder / path).unlink(missing_ok=True)
            self._write_marker(wanted, stamp)
        finally:
            shutil.rmtree(self._staging, ignore_errors=True)
        return len(staged)

    def _stage(self, pages: Iterable[Page], look: str) -> tuple[dict[str, str], dict[str, Path]]:
        """Everything is drawn before anything moves, so a failed page or a full disk changes nothing."""
        wanted, staged = {}, {}
        for page in pages:
            if page.path not in self._files and (self._folder / page.path).exists():
                log.warning("Keeping your own %s in the site folder.", page.path)
                continue
            wanted[page.path] = _mark(page, look)
            if not self.is_current(page, look):
                content = page.draw()
                draft = self._staging / f"{len(wanted)}.draft"
                draft.write_bytes(content.encode() if isinstance(content, str) else content)
                staged[page.path] = draft
        return wanted, staged

    def _swap_in(self, staged: dict[str, Path]) -> None:
        # Claim the files first: after a kill they must be known as ours, and be drawn again.
        self._write_marker(self._files | dict.fromkeys(staged, ""), stamp="")
        for folder in {path.rpartition("/")[0] for path in staged}:
            (self._folder / folder).mkdir(parents=True, exist_ok=True)
        # New files go in before the pages that readers can already reach begin to link to them.
        for path in sorted(
            staged, key=lambda path: (path == FRONT, (self._folder / path).exists(), path.endswith(".html"))
        ):
            staged[path].replace(self._folder / path)

    def _read_marker(self) -> None:
        try:
            marker = json.loads((self._folder / MARKER).read_bytes())
            owner, self._files, self.stamp = marker["owner"], marker["files"], marker["stamp"]
        except (FileNotFoundError, IsADirectoryError, ValueError, KeyError, TypeError):
            owner = None
        if owner != self._owner:
            whose = "another data folder's site" if owner else "files that pitchcast did not write"
            raise InputError(
                f"The site folder {self._folder} holds {whose}, so it was left untouched. "
                "Set `site.dir` to an empty folder."
            )

    def _write_marker(self, files: dict[str, str], stamp: str) -> None:
        draft = self._staging / MARKER
        marker = {"owner": self._owner, "stamp": stamp, "files": files}
        draft.write_text(json.dumps(marker), encoding="utf-8")
        draft.replace(self._folder / MARKER)
        self._files, self.stamp = files, stamp


def _mark(page: Page, look: str) -> str:
    return fingerprint(f"{look}{page.fingerprint}", 8)


def _names_in(folder: Path) -> set[str]:
    return {entry.name for entry in os.scandir(folder)} if folder.is_dir() else set()


def run_upload(command: Sequence[str], folder: Path, seconds: float = 300) -> None:
    """Runs the operator's upload command in the folder, without any of pitchcast's secrets."""
    # A pipe would stay open for as long as anything that the command leaves running, such as ssh's master.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        try:
            upload = subprocess.Popen(
                command,
                cwd=folder,
                env={name: value for name, value in os.environ.items() if not name.startswith(_SECRETS)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        except OSError as error:
            raise PitchcastError(
                f"The upload command {command[0]} cannot be run: {error.strerror}."
            ) from None
        try:
            status = upload.wait(seconds)
        except subprocess.TimeoutExpired:
            kill_tree(upload.pid)
            upload.wait()
            raise PitchcastError(f"The upload command was stopped after {seconds:g} seconds.") from None
        if status:
            output.seek(0)
            # It goes to the admin chat, and git and rsync quote addresses that may hold a password.
            said = re.sub(r"(?<=://)[^/\s]+@", "<secret>@", output.read().strip())[-500:]
            raise PitchcastError(f"The upload command failed with status {status}. {said}".strip())
