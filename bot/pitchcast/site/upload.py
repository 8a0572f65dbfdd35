"""Running the operator's upload command."""

import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from pitchcast.config.secrets import CHAT_SECRETS
from pitchcast.domain.errors import PitchcastError
from pitchcast.processes import kill_tree
from pitchcast.sources.registry import KEY_VARIABLES

_SECRETS = (*CHAT_SECRETS, *KEY_VARIABLES)


def run_upload(command: Sequence[str], folder: Path, seconds: float = 300) -> None:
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
