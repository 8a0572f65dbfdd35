"""What every part of the bot works with. Its methods use the disk, so they are called in a thread."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from pitchcast.config.settings import Settings
from pitchcast.domain.moment import Entry
from pitchcast.publish.telegram.bot.directory import ClubDirectory
from pitchcast.store.competition import load_competition
from pitchcast.store.database import Database, open_database
from pitchcast.store.followers import Followers, open_followers
from pitchcast.store.state import changing_state


@dataclass(frozen=True)
class BotContext:
    database: Path
    settings: Settings
    competitions: Sequence[str]  # their keys
    status: Callable[[], str]  # as plain text
    clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    _unpacked: dict[str, tuple[Entry, dict[str, object]]] = field(default_factory=dict)  # by competition

    def directory(self, db: Database) -> ClubDirectory:
        """Each competition's latest Forecast is kept in memory, or every question would unpack them all."""
        competitions = [stored for key in self.competitions if (stored := load_competition(db, key))]
        for stored in competitions:
            entry, parts = self._unpacked.get(stored.key, (None, {}))
            if entry != stored.entry:
                parts = {"forecast": stored.forecast, "matches": stored.matches}
                self._unpacked[stored.key] = stored.entry, parts
            vars(stored).update(parts)  # its cached properties
        return ClubDirectory(competitions)

    def followers(self) -> AbstractContextManager[Followers]:
        return open_followers(self.settings.data_dir, create=self.settings.takes_followers)

    def forget(self, chat: int) -> None:
        with self.followers() as followers:
            followers.forget(chat)

    def keep_name(self, bot_name: str) -> None:
        with open_database(self.database) as db, changing_state(db) as state:
            if state.bot_name != bot_name:
                state.bot_name, state.next_cycle = bot_name, self.clock()  # to redraw the club pages
