"""The private messages before and after a match: which are due, and what they say."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from pitchcast.config.settings import Settings
from pitchcast.domain.match import Match
from pitchcast.publish.telegram.bot.answers import deciders_of
from pitchcast.publish.telegram.bot.commands import LANGUAGES, in_language
from pitchcast.publish.telegram.bot.directory import ClubDirectory
from pitchcast.publish.telegram.bot.replies import Replies
from pitchcast.report import addresses
from pitchcast.report.facts.lines import ChangedResult, MatchLine, in_their_ties
from pitchcast.store import forecasts, outbox, results
from pitchcast.store.competition import StoredCompetition
from pitchcast.store.followers import Followers
from pitchcast.store.stories import load_review

_NOTICE = timedelta(hours=3)
_LONGEST_NOTICE = timedelta(days=2)
_ROOM_TO_SEND = timedelta(minutes=30)
_CORRECTED_FOR = timedelta(weeks=4)
_RESULT_KEEPS = timedelta(days=6)  # some feeds are read twice a week
_Texts = dict[tuple[str, frozenset[str]], str]  # by language, and by the clubs that are followed


class Dispatch(NamedTuple):
    key: str
    title: str
    clubs: tuple[str, str]  # ids
    expires_at: datetime
    texts: _Texts


class _Due(NamedTuple):
    when: Literal["before", "after"]
    stored: StoredCompetition
    match: Match
    earliest: datetime  # that it can have gone out
    expires_at: datetime
    was: str = ""  # the scoreline that this message corrects

    @property
    def key(self) -> str:
        """A match that is put off to another day is announced again."""
        day = self.match.day if self.when == "before" else ""
        return f"{self.when}|{self.stored.key}|{self.match.key}|{day}"


def next_dispatch(
    directory: ClubDirectory, followers: Followers, settings: Settings, now: datetime
) -> Dispatch | None:
    """Returns the first to expire of the dispatches that someone has yet to get."""
    directory.carry_over(followers)
    every: list[_Due] = []
    for stored in directory.competitions:
        if settings.telegram and settings.telegram.chat_of(stored.key):
            fresh = [due for due in _due(stored, settings, now) if _is_approved(due, settings)]
            followers.begin(stored.key, {due.key: due.earliest for due in fresh})
            every += {due.key: due for due in (*fresh, *_corrections(stored, followers, now))}.values()
    for due in sorted(every, key=lambda due: due.expires_at):
        home, away = (directory.id_of(due.stored, name) for name in due.match.pairing)
        if followers.next_recipient(due.key, (home, away)) and _still_stands(due):
            title = f"{due.when} {due.match.home} v {due.match.away}"
            texts = _texts(due, directory, settings, now)
            return Dispatch(due.key, title, (home, away), due.expires_at, texts)
    return None


def _due(stored: StoredCompetition, settings: Settings, now: datetime) -> Iterator[_Due]:
    fixtures = stored.forecast.listed_fixtures
    for match in stored.matches:
        if not (match.starts and match.ends):
            continue
        if match.decided and now < match.ends + _RESULT_KEEPS:
            yield _Due("after", stored, match, match.starts, match.ends + _RESULT_KEEPS)
        elif match.awaited and match.key in fixtures and now < match.starts < now + _LONGEST_NOTICE:
            announced = _announced_at(match.starts, settings)
            if announced <= now:
                yield _Due("before", stored, match, announced, match.starts)


def _is_approved(due: _Due, settings: Settings) -> bool:
    """With `approval`, a message waits until the operator has released its round's preview or review."""
    if not (settings.telegram and settings.telegram.approval):
        return True
    db, kind = due.stored.db, "preview" if due.when == "before" else "review"
    keys = [round_.post_key(kind) for round_ in due.stored.rounds if round_.lists(due.match)]
    return any(outbox.copies_of(db, key) and not outbox.is_withheld(db, key, settings) for key in keys[-1:])


def _corrections(stored: StoredCompetition, followers: Followers, now: datetime) -> Iterator[_Due]:
    """Yields a message for each result that has changed, or been taken back, since followers were told."""
    if not followers.is_latest(stored.key, stored.entry.made_at):
        return
    for match in stored.matches:
        if match.starts and now < match.starts + _CORRECTED_FOR:
            due = _Due("after", stored, match, match.starts, match.starts + _CORRECTED_FOR)
            if was := followers.follow_result(due.key, MatchLine(match).scoreline):
                yield due._replace(was=was)


def _announced_at(kickoff: datetime, settings: Settings) -> datetime:
    """Returns a time that is early enough to be out before any quiet hours that are in the way."""
    moments = [kickoff - _NOTICE - step * _ROOM_TO_SEND for step in range(48)]
    clear = (m for m in moments if all(settings.after_quiet_hours(t) == t for t in (m, m + _ROOM_TO_SEND)))
    return next(clear, moments[0])


def _still_stands(due: _Due) -> bool:
    """While a refit is under way or refused, the record may know better than the Forecast."""
    record = results.load_matches(due.stored.db, due.stored.key, latest=2)
    today = next((match for match in record if match.key == due.match.key), None)
    if today is None:
        return not record
    if due.when == "after":
        return today.result == due.match.result
    return today.starts == due.match.starts and (today.awaited or today.decided)


def _texts(due: _Due, directory: ClubDirectory, settings: Settings, now: datetime) -> _Texts:
    stored, match, texts = due.stored, due.match, {}
    values = _after(stored, match) if due.when == "after" else _before(stored, match)
    values["changes"] = [ChangedResult(MatchLine(match), due.was)]
    template = "corrected" if due.was else due.when
    for language in LANGUAGES:
        replies = Replies(directory, in_language(settings, language), now)
        for clubs in ([match.home], [match.away], [match.home, match.away]):
            page = addresses.club_page(stored.key, clubs[0])
            ids = frozenset(directory.id_of(stored, name) for name in clubs)
            texts[language, ids] = replies.about(template, stored, (), page, clubs=clubs, **values).parts[0]
    return texts


def _before(stored: StoredCompetition, match: Match) -> dict[str, object]:
    (line,) = in_their_ties([MatchLine.of(stored.forecast.listed_fixtures[match.key])], stored.forecast)
    return {"line": line, "deciders": deciders_of(line, stored.forecast)}


def _after(stored: StoredCompetition, match: Match) -> dict[str, object]:
    entry = forecasts.latest_entry(stored.db, stored.key, before=match.starts)
    before = entry.id if entry and not entry.reconstructed else None
    said = forecasts.load_forecast(stored.db, before).listed_fixtures.get(match.key) if before else None
    said = said if said and said.home != match.away and said.away != match.home else None  # the other ground
    # When results come in a lump, where a club stands is told with its latest.
    later = [m for m in stored.matches if m.decided and m.starts and match.starts and m.starts > match.starts]
    latest_of = set(match.pairing).difference(*(each.pairing for each in later))
    (line,) = in_their_ties([MatchLine(match, said.chances if said else None, said)], stored.forecast)
    review = replace(load_review(stored.db, stored.entry.id, before), lines=[line])
    return {"line": line, "review": review, "latest_of": latest_of}
