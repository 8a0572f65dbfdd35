"""The bot's token. It can be asked for without loading the Telegram client."""

from pitchcast.config.secrets import TELEGRAM_TOKEN, read_secret
from pitchcast.domain.errors import InputError


def bot_token() -> str:
    if token := read_secret(TELEGRAM_TOKEN):
        return token
    raise InputError(
        f"The config has a telegram block, but neither {TELEGRAM_TOKEN} nor {TELEGRAM_TOKEN}_FILE is set. "
        "@BotFather gives you a token."
    )
