"""The place of each match in its competition: its season, stage, round, tie and leg."""
