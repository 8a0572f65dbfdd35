"""Resolves knockouts from their formats and matches, and plays them."""
