"""The bot at work: in a thread, or as a process that can be killed."""

import asyncio
import sys
import threading
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from pitchcast.config.settings import Settings
from pitchcast.publish.messages import plain_text
from pitchcast.publish.telegram.bot import application, broadcast
from pitchcast.publish.telegram.bot.context import BotContext
from pitchcast.store.followers import open_followers

KEYS = ("demo", "demo-cup")


@contextmanager
def bot_running(station, keys=KEYS):
    """By the station's clock, which the stand-in shares."""
    station.telegram.clock = lambda: station.now.timestamp()
    loop = asyncio.new_event_loop()
    context = BotContext(station.path, station.settings, keys, lambda: "All <is> well", lambda: station.now)
    run = application.run_bot(station.settings.telegram, context)
    task = loop.create_task(run)

    def work():
        with suppress(asyncio.CancelledError):
            loop.run_until_complete(task)

    (thread := threading.Thread(target=work)).start()
    try:
        yield
    finally:
        loop.call_soon_threadsafe(task.cancel)
        thread.join()
        loop.close()


def messages_due(context):
    """Claims all that is due, with no Telegram. Returns each chat and its text."""
    found = []
    while dispatch := broadcast.next_due(context):
        with open_followers(context.settings.data_dir) as followers:
            while to := followers.claim(dispatch.key, dispatch.clubs):
                found.append((to.chat, plain_text(dispatch.texts[to.language, to.clubs])))
    return found


if __name__ == "__main__":
    path, settings, now = sys.argv[1:]
    settings = Settings.model_validate_json(settings)
    context = BotContext(Path(path), settings, KEYS, str, lambda: datetime.fromisoformat(now))
    asyncio.run(application.run_bot(settings.telegram, context))
