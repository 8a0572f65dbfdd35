"""The simulator's name for a knockout tie."""

from pitchcast.domain.ties import KnockoutTie, after_level, linked

Pairing = KnockoutTie
__all__ = ["Pairing", "after_level", "linked"]
