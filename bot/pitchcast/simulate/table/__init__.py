"""Resolves league tables, groups and splits from their matches, and plays and ranks them."""
