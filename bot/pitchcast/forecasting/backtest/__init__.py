"""Scoring forecasts, and the walk-forward backtest."""
