"""Telegram: the adapter that carries posts, and the bot that answers readers."""

from pitchcast.publish.telegram.adapter import Telegram

__all__ = ["Telegram"]
