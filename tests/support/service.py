"""The real `pitchcast serve`, as a process."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from tests.support.operator import eventually


@contextmanager
def serving(operator):
    log = operator.folder / "service.log"
    (operator.folder / "tmp").mkdir(exist_ok=True)
    with (
        log.open("w") as stderr,
        subprocess.Popen(
            [sys.executable, "-m", "pitchcast", "serve", "--port", "0"],
            cwd=operator.folder,
            env=os.environ | {"TMPDIR": str(operator.folder / "tmp")},
            stderr=stderr,
        ) as service,
    ):
        try:
            yield service, eventually(lambda: re.search(r"Serving on (\S+)", log.read_text()))[1]
        finally:
            service.kill()
