"""Plays a competition with results that a reader has picked."""
