"""Decides whether two rows of a competition's sources are the same match.

`reports` and `meetings` compare the rows of different sources, `undated` adds results that have no dates,
and `versions` compares an older list of matches with a newer one.
"""
