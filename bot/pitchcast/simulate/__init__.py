"""Plays out what is left of a competition many times, and proves what no result can change.

`plan.py` resolves a format and its matches into a Plan, `endings.py` plays it, and `outlook/` sums it up.
"""
