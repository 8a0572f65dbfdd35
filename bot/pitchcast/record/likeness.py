"""How alike two names of clubs are, word by word."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from pitchcast.domain.spelling import fold, plain_letters

# What kind of club it is, which one source writes and another leaves out.
_FORM = re.compile(
    r"[a-z]?(fc|fk|cf|sc|sk|sv|nk)|a[cs]|[bi][fk]|[cus]d|[kr]?c[ads]|ff|il|jk|k[fsv]|r?c|ss|us|vf[blr]|pae|spvgg"
    r"|club|clube|calcio|football|fotball|futebol"
)
_PARTICLES = frozenset({"and", "da", "de", "del", "di", "la", "of", "the"})
_ABBREVIATIONS = {"utd": "united", "atl": "atletico", "ath": "athletic", "dep": "deportivo", "st": "saint"}
_OTHER_TEAM = re.compile(r"[a-z1-9]|i+|u\d\d|reserves?|res|youth|academy|women|ladies|kvinner|frauen|jong")
_TRANSLITERATIONS = {"ph": "f", "oe": "o", "ue": "u", "aa": "a", "ae": "a", "y": "i", "k": "c", "w": "v"}
_SLIP_OF_THE_KEYS = 0.84


class _Name(NamedTuple):
    words: tuple[str, ...]  # an abbreviation keeps its full stop
    forms: frozenset[str]
    numbers: frozenset[str]  # such as the year it was founded
    team: frozenset[str]  # which of the club's teams: B, II, U21, Women


@lru_cache(maxsize=16384)
def _parts(name: str) -> _Name:
    text = re.sub(r"\b(\w)\.(\w)\b\.?", r"\1\2", plain_letters(name).replace("'", ""))
    tokens = re.findall(r"[^\W_]+\.?", text)
    words, forms, numbers, team = [], set(), set(), set()
    for place, token in enumerate(tokens):
        bare = token.rstrip(".")
        if _OTHER_TEAM.fullmatch(bare) and (len(bare) > 1 or place == len(tokens) - 1):
            team.add(bare)
        elif bare.isdigit():
            numbers.add(bare)
        elif _FORM.fullmatch(bare) and (place or bare != "afc"):  # AFC Liverpool is not Liverpool
            forms.add({"fk": "fc", "cf": "fc"}.get(bare, bare))
        elif bare not in _PARTICLES and len(token) > 1:
            words.append(_as_it_sounds(_ABBREVIATIONS.get(bare, token)))
    return _Name(tuple(words), frozenset(forms), frozenset(numbers), frozenset(team))


def _as_it_sounds(word: str) -> str:
    for letters, plain in _TRANSLITERATIONS.items():
        word = word.replace(letters, plain)
    return word.removesuffix("s")


def telling_words(name: str) -> tuple[str, ...]:
    return _parts(name).words


def _same_word(one: str, other: str) -> bool:
    return one == other or any(
        a[-1:] == "." and b.startswith(a[:-1]) for a, b in ((one, other), (other, one))
    )


def _differ(ones: Collection[str], others: Collection[str]) -> bool:
    return bool(ones and others) and set(ones).isdisjoint(others)


def same_words(ones: Collection[str], others: Collection[str]) -> bool:
    """Whether two clubs have a name in common but for abbreviations and forms: Atl. Madrid, Atlético Madrid.

    Forms and numbers that contradict each other keep them apart, as VfB and VfL Oldenburg.
    """
    left, right = [_parts(name) for name in ones], [_parts(name) for name in others]
    return (
        any(len(a.words) == len(b.words) and _begin_alike(a, b) for a in left for b in right)
        and not _differ([form for a in left for form in a.forms], [form for b in right for form in b.forms])
        and not _differ([n for a in left for n in a.numbers], [n for b in right for n in b.numbers])
    )


def same_first_words(ones: Collection[str], others: Collection[str]) -> bool:
    """Abroad, a club's town is often added to its name: Hajduk, Hajduk Split. It is never put in front."""
    return any(_begin_alike(_parts(one), _parts(other)) for one in ones for other in others)


def _begin_alike(one: _Name, other: _Name) -> bool:
    return (
        bool(one.words and other.words)
        and one.team == other.team
        and all(map(_same_word, one.words, other.words))
    )


def resemble(first: str, second: str) -> bool:
    """All the telling words of one name are in the other, or it is mistyped."""
    one, other = sorted((_parts(first), _parts(second)), key=lambda name: len(name.words))
    within = bool(one.words) and all(any(_same_word(a, b) for b in other.words) for a in one.words)
    return (within and _same_team(one, other)) or mistyped(first, second)


def mistyped(first: str, second: str) -> bool:
    matcher = SequenceMatcher(None, fold(first), fold(second))
    near = matcher.quick_ratio() >= _SLIP_OF_THE_KEYS and matcher.ratio() >= _SLIP_OF_THE_KEYS
    return near and _same_team(_parts(first), _parts(second))


def _same_team(one: _Name, other: _Name) -> bool:
    return one.team == other.team and not _differ(one.numbers, other.numbers)
