"""Where the Stan programs and the templates are, in a checkout or in an installed wheel."""

import re
from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]

STAN_DIR = _ROOT / "stan"
TEMPLATES_DIR = _ROOT / "templates"
_INCLUDE = re.compile(r"""^[ \t]*#include[ \t]+["'<]?([^\s"'>]+).*$""", re.M)


def stan_source(program: Path) -> str:
    """Reads a Stan program, with its includes written out. Their paths start from its own folder."""
    text = program.read_text("utf-8-sig", errors="replace")  # only comments can be other than ASCII
    return _INCLUDE.sub(lambda include: stan_source(program.parent / include[1]), text)
