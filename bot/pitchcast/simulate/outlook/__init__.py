"""Sums up simulated seasons as the parts of a Forecast."""
