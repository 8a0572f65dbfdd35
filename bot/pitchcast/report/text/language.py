"""gettext catalogues, read straight from the .po files in `locale/LANGUAGE/`."""

import gettext
import io
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

import yaml

from pitchcast.resources import TEMPLATES_DIR


def N_(message: str) -> str:
    """Marks a message that is translated later."""
    return message


@cache
def translations(language: str, templates_dir: Path | None = None) -> gettext.NullTranslations:
    """The operator's catalogues, if there are any, outrank the built-in ones."""
    folders = [TEMPLATES_DIR, *([templates_dir] if templates_dir else [])]
    files = [path for folder in folders for path in sorted(folder.glob(f"locale/{language}/*.po"))]
    return _merged(files, language) if files else gettext.NullTranslations()


def _merged(files: list[Path], language: str) -> gettext.GNUTranslations:
    # Slow to import, and English needs none of it.
    from babel.messages import Catalog, mofile, pofile

    merged = Catalog(locale=language, fuzzy=False)
    for path in files:
        for message in pofile.read_po(io.StringIO(path.read_text(encoding="utf-8-sig"))):
            if message.id and message.string:
                merged.delete(message.id, message.context)
                merged[message.id] = message
    compiled = io.BytesIO()
    mofile.write_mo(compiled, merged)
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def for_nations(language: str) -> Callable[[str], str]:
    """Returns what makes a message speak of teams in a tournament, and not of clubs in a season."""
    swaps = yaml.safe_load((TEMPLATES_DIR / "locale" / language / "nations.yaml").read_bytes())
    words = re.compile(rf"(?<!%\()\b({'|'.join(sorted(swaps, key=len, reverse=True))})\b", re.IGNORECASE)

    def swap(found: re.Match[str]) -> str:
        word: str = swaps[found[0].lower()]
        return word if found[0].islower() else word.capitalize()

    return cache(lambda message: words.sub(swap, message))
