"""The link that Telegram's "Copy link" gives for a message."""

import re

from pitchcast.domain.errors import InputError

# A public chat goes by its name and a private one by its number. In a forum the topic comes between.
_LINK = re.compile(
    r"(?:https?://)?t\.me/(?:c/(\d+)|(\w+))(?:/\d+)?/([1-9]\d{0,9})/?(?:\?\S*)?", re.IGNORECASE
)


def linked_message_id(link: str, chat: str) -> int:
    """A link into another chat is refused, since its id would have some other message edited."""
    if not (found := _LINK.fullmatch(link.strip())):
        raise InputError(
            "That is not a post's link, such as https://t.me/my_channel/57. Use Copy link on it."
        )
    number, name, message_id = found.groups()
    linked = f"-100{number}" if number else f"@{name}"
    comparable = number or chat.startswith("@")
    if comparable and linked.lower() != chat.lower():
        raise InputError(f"That link leads to {linked}, but the post went to {chat}.")
    return int(message_id)
