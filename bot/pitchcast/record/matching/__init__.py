"""Decides whether two rows are the same match. Nothing outside this package does.

`reports` and `meetings` compare the rows of different sources, `undated` adds results that have no dates,
and `versions` compares an older list of matches with a newer one.
"""
