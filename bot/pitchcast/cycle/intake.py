"""Taking a competition's new replies into their documents' snapshots, in memory."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError, SourceUnavailable
from pitchcast.domain.record import Record, TimeSpan
from pitchcast.domain.source import Feed, Source
from pitchcast.domain.text import fingerprint
from pitchcast.record.coverage import listed_spans
from pitchcast.record.identity.clubs import with_countries
from pitchcast.record.matching.versions import MatchRow
from pitchcast.record.snapshots import ReplyReader, SnapshotChange, state_of, why_held
from pitchcast.record.trust import trusted
from pitchcast.sources.competitions import adopt, feeds_for, is_foreign, learn_from
from pitchcast.sources.provider import FeedFile, Look
from pitchcast.store.results import Reading, Snapshot

_STATES_KEPT = 10


@dataclass
class Intake:
    configured: Competition
    readings: dict[str, Reading]  # by document, like the snapshots
    snapshots: dict[str, Snapshot]
    learnt: Mapping[str, Any]
    changed: set[str] = field(default_factory=set)
    listed: list[TimeSpan] = field(default_factory=list)  # the times that the new rolling lists cover

    @property
    def retired(self) -> set[str]:
        """Names the documents whose source has left the config."""
        sources = set(map(_source_id, self.configured.sources))
        return {
            name for name in self.snapshots if self.readings.get(name, Reading("", "")).source not in sources
        }

    def take_in(self, unread: Sequence[tuple[Source, FeedFile]], record: Record, now: datetime) -> None:
        accepted = {name for name, reading in self.readings.items() if reading.standing == "accepted"}
        replies = self._read(unread)
        reader = ReplyReader(replace(record, competition=adopt(self.configured, self.learnt)), now.date())
        revised, accept = {}, f"`pitchcast accept {self.configured.key}`"
        looks = {document.name: document.look for _, document in unread}
        for name, reply in replies.items():
            if look := looks[name]:
                self._take_article(reply, look, record)
                continue
            self._follow_move(reply, reader)
            self.listed += listed_spans(reply, now) if reply.rolling else ()
            snapshot = self.snapshots.get(name)
            revised[name] = reader.revise(snapshot and snapshot.feed, reply, whole=name in accepted)
        for name, change in revised.items():
            states = self.snapshots[name].states if name in self.snapshots else ()
            cause = name not in accepted and why_held(change, states, self._witnesses(name, revised, reader))
            if cause:
                held = f"{name}: this reply is held, as {cause}. If it is right, run {accept}."
                self.readings[name] = self.readings[name]._replace(refusal=held, standing="held")
                continue
            feed = change.feed
            if change.cut:
                kept = f"{change.cut} matches are" if change.cut > 1 else "match is"
                warning = (
                    f"{name}: ends early, so its last {kept} kept. If that is no accident, run {accept}."
                )
                feed = replace(feed, warnings=(*feed.warnings, warning))
                self.readings[name] = self.readings[name]._replace(standing="cut")
            state = state_of(change.after)
            snapshot = Snapshot(feed, (*(old for old in states if old != state), state)[-_STATES_KEPT:])
            if snapshot != self.snapshots.get(name):
                self.snapshots[name] = snapshot
                self.changed.add(name)

    def feeds_to_merge(self) -> tuple[Competition, list[Feed]]:
        """Returns the competition and its feeds, with no warnings from sources that have left."""
        retired = self.retired
        feeds = [self.snapshots[name].feed for name in sorted(self.snapshots)]
        competition = self._learn([feed for feed in feeds if feed.origin not in retired] or feeds)
        return competition, [
            replace(feed, warnings=()) if feed.origin in retired else feed
            for feed in feeds
            if not is_foreign(feed, competition)
        ]

    def _read(self, unread: Sequence[tuple[Source, FeedFile]]) -> dict[str, Feed]:
        """Returns this competition's matches in each usable document. The others get a refusal."""
        # With every source replaced, it may be another competition.
        if not self.snapshots.keys() - self.retired:
            self.learnt = {}
        parsed, replies = {}, {}
        for source, document in unread:
            self.readings[document.name] = Reading(_source_id(source), document.digest)
            try:
                parsed[document.name] = source, document.feeds()
            except InputError as error:
                self._refuse(document.name, error)
            except SourceUnavailable as error:  # no fault of the content, so the next cycle tries again
                self.readings[document.name] = Reading(_source_id(source), "", str(error))
        standing = [self.snapshots[name].feed for name in sorted(self.snapshots.keys() - self.retired)]
        competition = self._learn(standing + [feeds[0] for _, feeds in parsed.values() if len(feeds) == 1])
        for name, (source, feeds) in parsed.items():
            try:
                # That an article has lost all its matches is news too.
                chosen = feeds_for(competition, feeds) or [
                    f for f in feeds if f.articles and name in self.snapshots
                ]
            except InputError as error:
                self._refuse(name, error)
                continue
            if chosen:
                matches = tuple(match for feed in chosen for match in feed.matches)
                rolling = chosen[0].rolling or source.rolling
                reply = replace(chosen[0], origin=name, matches=matches, rolling=rolling)
                replies[name] = with_countries(reply)
            if chosen and name in self.snapshots and is_foreign(self.snapshots[name].feed, competition):
                del self.snapshots[name]
        return replies

    def _take_article(self, reply: Feed, look: Look, record: Record) -> None:
        name, snapshot = reply.origin, self.snapshots.get(reply.origin)
        try:
            feed = trusted(snapshot and snapshot.feed, reply, look, record)
        except (InputError, SourceUnavailable) as error:  # without a digest, the next cycle tries again
            self.readings[name] = self.readings[name]._replace(digest="", refusal=str(error))
            return
        if not snapshot or feed != snapshot.feed:
            self.snapshots[name] = Snapshot(feed)
            self.changed.add(name)

    def _follow_move(self, reply: Feed, reader: ReplyReader) -> None:
        """A file that has left the config and turns up under another name has only moved."""
        for name in sorted(self.retired):
            if reader.repeats(reply, self.snapshots[name].feed):
                self.snapshots.setdefault(reply.origin, self.snapshots.pop(name))
                self.changed |= {name, reply.origin}
                moved = self.snapshots[reply.origin]
                self.snapshots[reply.origin] = moved._replace(feed=replace(moved.feed, origin=reply.origin))

    def _witnesses(
        self, name: str, revised: Mapping[str, SnapshotChange], reader: ReplyReader
    ) -> Iterator[list[MatchRow]]:
        """Yields the rows that each other source now has."""
        for other in (self.snapshots.keys() | revised.keys()) - self.retired:
            feed = revised[other].feed if other in revised else self.snapshots[other].feed
            if self.readings[other].source != self.readings[name].source and not feed.rolling:
                yield reader.rows(feed.matches)

    def _learn(self, feeds: Sequence[Feed]) -> Competition:
        if not (self.configured.division or self.learnt.get("division")):
            self.learnt = learn_from(feeds)
        return adopt(self.configured, self.learnt)

    def _refuse(self, name: str, error: InputError) -> None:
        self.readings[name] = self.readings[name]._replace(refusal=str(error))


def _source_id(source: Source) -> str:
    return fingerprint(f"{source.type} {source.path} {source.url} {source.base_url} {source.code}", 8)
