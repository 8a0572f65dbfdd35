"""Keeps results and their revisions, forecasts, rounds and the outbox in SQLite."""
