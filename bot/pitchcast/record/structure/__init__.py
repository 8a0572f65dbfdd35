"""Gives each match its place in its competition: its season, stage, round, tie and leg."""
