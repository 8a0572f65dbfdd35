"""Decides whether two rows of a competition's sources are the same match.

`reports` and `meetings` compare the rows of different sources, `undated` adds results that have no dates,
and `versions` compares two lists, such as a source's last two replies, or two competitions' results.
"""
