"""Telegram: the posts, the outbox that sends each once, and the answers to commands."""
