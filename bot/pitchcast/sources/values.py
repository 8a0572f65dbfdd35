"""Names, numbers and labels as people write them. A ValueError says what is wrong with the text."""

import math
import re
import unicodedata
from pathlib import Path

import yaml

from pitchcast.domain.seasons import season_name

MAX_GOALS, MAX_NAME_LENGTH = 50, 100

_NOTHING = {"", "not applicable", *"-–—?", "na", "n/a", "#n/a", "nan", "null", "none", "tba", "tbc", "tbd"}
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
)
# Not NFKC, which would also rewrite the º and ² of a name.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("\u3000\xa0\u202f’", "   '")
_SEASON = re.compile(r"(?<!\d)((?:18|19|20)\d\d)(?:\s*[-–/_]\s*(\d{4}|\d\d))?(?!\d)")
_SHORT_SEASON = re.compile(r"(\d\d)[-–/](\d\d)")
_UNDRAWN = re.compile(
    r"n\.n\.|to be (?:announced|confirmed|decided|determined)|.*\b(?:path \w|play-?off(?: \w)?) winners?|"
    r"(?:winners?|runners?.up|\d(?:st|nd|rd|th)|third)(?: place)? (?:group|play-?off|path) .+|"
    r"(?:winner|loser)s? (?:of .+|(?:match|game|tie|semi|quarter|sf|qf)\D*\d+|[a-z]\d+|.+ vs?\.? .+|.+/.+)",
    re.IGNORECASE,
)
_SCORE_IN_NAME = re.compile(r"(?:^| )\d\d? ?[-–:] ?\d\d?(?: |$)")
_VOCABULARY = yaml.load(Path(__file__).with_name("words.yaml").read_bytes(), yaml.CBaseLoader)


def vocabulary(section: str) -> dict[str, list[str]]:
    """Lists the words for each meaning in a section of words.yaml, from all of its languages."""
    found: dict[str, list[str]] = {}
    for language in _VOCABULARY.values():
        for meaning, written in language.get(section, {}).items():
            found.setdefault(meaning, []).extend(written.split(", "))
    return found


def meanings(section: str) -> dict[str, str]:
    """Maps each simplified word in a section of words.yaml to its meaning."""
    return {simplify(word): meaning for meaning, words in vocabulary(section).items() for word in words}


def simplify(text: str) -> str:
    """Returns a heading or keyword without its case, spacing and punctuation."""
    return re.sub(r"[^\w<>]|_", "", unicodedata.normalize("NFKC", text).casefold())


CELLS = meanings("cells")


def is_nothing(text: str) -> bool:
    return text.strip().casefold() in _NOTHING


def plain(text: str) -> str:
    """Removes invisible characters, and makes full-width letters, figures and spaces ordinary."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text).translate(_NARROW))


def label(text: str) -> str:
    cleaned = " ".join(plain(text).split())
    if len(cleaned) > MAX_NAME_LENGTH:
        raise ValueError(f"'{cleaned[:30]}…' is longer than the limit of {MAX_NAME_LENGTH} characters")
    return cleaned


def club(text: str) -> str:
    """Reads a club's name, which is empty where a tie is yet to be drawn."""
    name = re.sub(r"^'(?=[=+@-])", "", label(text))  # as a CSV guards text that looks like a formula
    return "" if is_nothing(name) or _UNDRAWN.fullmatch(name) else name


def scoreless(name: str) -> str:
    """Refuses a name that holds a score, which shows that its line was divided at the wrong place."""
    if _SCORE_IN_NAME.search(name):
        raise ValueError(f"{quoted(name)} holds a score, so it is not a club's name")
    return name


def is_bye(text: str) -> bool:
    return CELLS.get(simplify(text)) == "bye"


def measure(text: str) -> float | None:
    """Reads a price or a statistic. A bad one gives None, since it is no reason to lose its match."""
    try:
        number = float(unicodedata.normalize("NFKC", text).replace(",", "."))
    except ValueError:
        return None
    return number if 0 <= number < math.inf else None


def goals(text: str) -> int | None:
    if is_nothing(text):
        return None
    number = measure(text)
    if number is None or not number.is_integer():
        raise ValueError(f"{quoted(text)} is not a number of goals")
    if number > MAX_GOALS:
        raise ValueError(f"{quoted(text)} is more than the limit of {MAX_GOALS} goals")
    return int(number)


def flag(text: str) -> bool:
    if (meaning := CELLS.get(simplify(text))) in ("yes", "no") or is_nothing(text):
        return meaning == "yes"
    raise ValueError(f"{quoted(text)} is neither yes nor no")


def season(text: str) -> str:
    """Spells a season as '2022' or '2022-23'. Any other label, such as 'Autumn 2022', stays as it is."""
    if is_nothing(text):
        return ""
    if (year := measure(text)) and year.is_integer() and 1850 <= year < 2100:
        return f"{year:.0f}"
    if short := _SHORT_SEASON.fullmatch(text.strip()):
        return season_name(full_year(int(short[1])), crosses_new_year=True)
    rest, years = split_title(text)
    return label(text) if simplify(rest) else years


def split_title(title: str) -> tuple[str, str]:
    """Splits a title such as 'English Premier League 2024/25' into its competition and its season."""
    found = _SEASON.search(title)
    if not found:
        return label(title), ""
    crosses = bool(found[2]) and found[2] != found[1]
    return label(title.replace(found[0], "")), season_name(int(found[1]), crosses_new_year=crosses)


def full_year(year: int) -> int:
    return year if year >= 100 else year + (1900 if year >= 50 else 2000)


def quoted(text: str, most: int = 40) -> str:
    text = text.strip()
    return repr(text if len(text) <= most else text[:most] + "…")
