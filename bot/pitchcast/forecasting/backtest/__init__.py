"""Scores forecasts, and runs the walk-forward backtest."""
