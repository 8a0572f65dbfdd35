"""Release 0.2.0, which every time is compared with."""

import io
import subprocess
import sys
import tarfile
import tempfile
import venv
from pathlib import Path

_COMMIT = "e6031cb"
_HOME = Path(sys.prefix) / "release-0.2.0"


def released_command():
    """It is installed once, from this repository's history, inside the present environment's folder."""
    command = _HOME / "bin/pitchcast"
    if not command.exists():
        print(f"Installing release 0.2.0 into {_HOME}.", flush=True)
        root = Path(__file__).parents[2]
        archive = subprocess.run(["git", "archive", _COMMIT], cwd=root, check=True, stdout=subprocess.PIPE)
        venv.create(_HOME, clear=True, with_pip=True)
        with tempfile.TemporaryDirectory() as source, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
            tar.extractall(source, filter="data")
            subprocess.run([_HOME / "bin/pip", "install", "--quiet", source], check=True)
    return command
