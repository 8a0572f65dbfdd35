"""The names that someone may have meant by what they typed."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from pitchcast.domain.spelling import Spellings, words

_CLOSE_ENOUGH = 0.75


def best_matches(typed: str, spellings: Spellings) -> tuple[float, list[str]]:
    """How good the best match is, from 0 to 1, and every name that is as good."""
    likeness = {name: _likeness(typed, others) for name, others in spellings.items()}
    best = max(likeness.values(), default=0)
    return best, [name for name in likeness if likeness[name] == best > 0]


def _likeness(typed: str, spellings: Iterable[str]) -> float:
    return max(_likeness_of_words(words(typed), words(spelling)) for spelling in spellings)


def _likeness_of_words(typed: list[str], name: list[str]) -> float:
    """A whole spelling beats the beginnings of some of its words, which beat a slip of the finger."""
    if not typed:
        return 0
    if "".join(typed) == "".join(name):
        return 1
    if all(word in name or (len(word) > 2 and any(part.startswith(word) for part in name)) for word in typed):
        return 0.9
    whole, parts = "".join(typed), {"".join(name), *name}
    # Comparing is slow, and lengths alone rule most out.
    near = (p for p in parts if 2 * min(len(p), len(whole)) >= _CLOSE_ENOUGH * (len(p) + len(whole)))
    ratio = max((SequenceMatcher(None, whole, part).ratio() for part in near), default=0)
    return 0.89 * ratio if ratio >= _CLOSE_ENOUGH else 0
