"""The bot: it answers readers, and writes to those who follow a club."""
