"""Decodes and hashes text, and compares names that people spell in different ways."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import blake2s

from pitchcast.domain.errors import InputError

Spellings = Mapping[str, tuple[str, ...]]  # the name shown, and its other spellings

# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ð": "d", "đ": "d", "ł": "l", "ı": "i"})
_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_SEPARATORS = re.compile(r"[\s!-/:-@\[-`{-~\u00b4\u00b7\u2010-\u2027]+")


def decode(content: bytes, origin: str) -> str:
    from charset_normalizer import from_bytes

    # Symbols in club names look like garbling to the library, so it is given no sample to judge by.
    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], steps=1, chunk_size=0).best()
    if text is None:
        raise InputError(f"{origin}: not a text file; save it as UTF-8")
    return str(text)


def fingerprint(text: str, size: int = 32) -> str:
    """Returns a hash of `size` bytes, in hex. Stores and addresses hold these, so it must never change."""
    return blake2s(text.encode(), digest_size=size).hexdigest()


def plain_letters(name: str) -> str:
    """Returns small letters without accents. The site's addresses are made of these, and must not change."""
    text = name.casefold()
    if text.isascii():
        return text
    return _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", text)).translate(_PLAIN_LETTERS)


def words(name: str) -> list[str]:
    """Splits a name into its words, in plain letters."""
    return [word for word in _SEPARATORS.split(plain_letters(name)) if word]


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """Returns what is left of a name without case, spacing, accents and punctuation."""
    return "".join(words(name)) or name


def look_up(name: str, spellings: Spellings) -> str | None:
    """Finds the one club that is spelled so: exactly, else in any case, else ignoring accents and marks."""
    if name in spellings:
        return name
    for simplify in (str, str.casefold, fold):
        wanted = simplify(name)
        clubs = [club for club, others in spellings.items() if wanted in map(simplify, (club, *others))]
        if len(clubs) == 1:
            return clubs[0]
    return None


def nearest(name: str, names: Spellings | Iterable[str]) -> str:
    """Writes a sentence that lists the names most like `name`, in any of their spellings."""
    spellings: Spellings = names if isinstance(names, Mapping) else dict.fromkeys(names, ())
    known = {fold(spelling): shown for shown, others in spellings.items() for spelling in (shown, *others)}
    wanted = fold(name)
    close = [spelling for spelling in sorted(known) if wanted in spelling]
    close += difflib.get_close_matches(wanted, known, n=3, cutoff=0.6)
    close = close or difflib.get_close_matches(wanted, known, n=3, cutoff=0)
    return f"Nearest: {', '.join(list(dict.fromkeys(known[spelling] for spelling in close))[:3]) or 'none'}."
