"""A short name for a text, the same in every process and release."""

from hashlib import blake2s


def fingerprint(text: str, size: int = 32) -> str:
    """Return a hash of `size` bytes, in hex. Stores and addresses hold these, so it must never change."""
    return blake2s(text.encode(), digest_size=size).hexdigest()
