"""Secrets come from the environment, or from the file that a `_FILE` variable names."""

import os
import re
from pathlib import Path
from urllib.parse import quote, quote_plus

from pitchcast.domain.errors import InputError

TELEGRAM_TOKEN = "TELEGRAM_BOT_TOKEN"
DISCORD_WEBHOOK = "DISCORD_WEBHOOK_URL"
DISCORD_ADMIN_WEBHOOK = "DISCORD_ADMIN_WEBHOOK_URL"
CHAT_SECRETS = (TELEGRAM_TOKEN, DISCORD_WEBHOOK, DISCORD_ADMIN_WEBHOOK)

_seen: set[str] = set()


def has_key(provider: str) -> bool:
    name = f"{provider.upper().replace('-', '_')}_KEY"
    return bool(os.environ.get(name, "").strip() or os.environ.get(f"{name}_FILE"))


def read_secret(name: str) -> str | None:
    secret = os.environ.get(name, "").strip()
    if not secret and (path := os.environ.get(f"{name}_FILE")):
        try:
            secret = Path(path).read_text(encoding="utf-8-sig").strip()
        except OSError as error:
            raise InputError(f"{name}_FILE names a file that cannot be read: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise InputError(f"{name}_FILE names a file that is not UTF-8 text.") from None
    if secret:
        _seen.update((secret, quote(secret, safe=""), quote_plus(secret)))  # as an address may hold it
        # The end of a bot's token, or of a webhook's address, is the secret proper and may be quoted alone.
        _seen.update(re.findall(r"[:/]([\w-]{8,})/?(?:\?.*)?$", secret))
    return secret or None


def redact(text: str) -> str:
    """Returns the text without any secret that this process has read."""
    for secret in sorted(_seen, key=len, reverse=True):
        text = text.replace(secret, "<secret>")
    return text
