"""Bringing one competition's record up to date with its sources."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache, cached_property, partial

from pitchcast import __version__
from pitchcast.cycle.intake import Intake
from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError, PitchcastError, SourceUnavailable
from pitchcast.domain.record import Club, Record, TimeSpan
from pitchcast.domain.source import Source
from pitchcast.domain.text import fingerprint
from pitchcast.record.coverage import remembered, watching
from pitchcast.record.identity.ids import rank_of
from pitchcast.record.merge import lost_results, merge_feeds, revisions
from pitchcast.sources.collect import collect
from pitchcast.sources.competitions import adopt
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.sources.provider import Agenda, FeedFile
from pitchcast.sources.registry import reach_of
from pitchcast.store import archive, calls
from pitchcast.store import results as store
from pitchcast.store.database import Database, transaction
from pitchcast.store.state import load_state

_ROUNDS_OPEN_FOR = timedelta(days=14)
_LOSS_TOLD_FOR = timedelta(days=3)
_LISTED_FOR_SURE = timedelta(hours=4)  # a match at the very edge of a feed's reach may have left it
_BETWEEN_LOOKS = timedelta(days=2)  # a list of unknown reach is trusted if it is read about daily


@dataclass
class Ingested:
    stamp: str  # changes when the record does
    notices: tuple[str, ...]  # sentences for the operator
    # By document name. InputError for a local file, SourceUnavailable for the network; str() is the message.
    failures: dict[str, PitchcastError]
    all_failing: bool  # every source has a failure
    next_chance: datetime | None  # to download a rationed file
    offers: list[tuple[Source, str]]  # the season of each document that there is; empty where it has many
    _load: Callable[[], Record] = field(compare=False)

    @cached_property
    def results(self) -> Record:
        return self._load()


def ingest(
    db: Database, competition: Competition, fetcher: Fetcher, now: datetime, configured: Collection[str] = ()
) -> Ingested:
    """Fetches a competition's sources and merges what is new into its record.

    A failing source is reported in the result. Doubt about clubs or seasons raises, and the record stays.
    `configured` has the keys of all competitions, whose clubs share their ids.
    """
    key = competition.key
    if typed := tuple(correction for of, correction in load_state(db).typed_results if of == key):
        competition = competition.model_copy(update={"corrections": competition.corrections + typed})
    readings = store.load_readings(db, key)
    rounds = cache(partial(archive.load_rounds, db, key, since=(now - _ROUNDS_OPEN_FOR).date()))
    learnt = adopt(competition, store.load_summary(db, key).learnt)
    agenda = Agenda(learnt, now, store.load_matches(db, key, latest=2), rounds)
    unsettled = {name for name, reading in readings.items() if reading.standing in ("held", "cut")}
    documents = {
        document.name: (source, document)
        for source in competition.sources
        for document in collect(source, agenda, fetcher, unsettled)
    }
    try:
        _update(db, competition, list(documents.values()), readings, now, configured)
    finally:  # a rolling list is kept even if the merge must wait for the operator
        summary = _keep_watch(db, competition, [document for _, document in documents.values()], now)
    failures: dict[str, PitchcastError] = {
        name: (InputError if source.path else SourceUnavailable)(message)
        for name, (source, document) in documents.items()
        if (message := document.error or (document.digest and readings[name].refusal))
    }
    # A season that one provider does not carry is no fault while another does.
    missing = {name: document.season for name, (_, document) in documents.items() if document.missing}
    carried = {match.season for match in store.load_matches(db, key, latest=2)} if missing else ()
    for name in (name for name in missing if missing[name] not in carried):
        failures[name] = SourceUnavailable(f"no source has the season {missing[name]}. {name} is not there.")
    failing = [documents[name][0] for name in failures]
    # A refused key fails each of a source's seasons in the same words.
    failures = dict({str(error): (name, error) for name, error in failures.items()}.values())
    return Ingested(
        summary.stamp
        + "".join(span.first.isoformat() for span in summary.coverage.watched if summary.coverage.partial),
        (*summary.disagreements, *_losses(summary, now)),
        failures,
        all(source in failing for source in competition.sources),
        min((d.next_chance for _, d in documents.values() if d.next_chance), default=None),
        [(source, document.season) for source, document in documents.values() if document.digest],
        partial(_record, db, competition, summary),
    )


def stored_record(db: Database, competition: Competition) -> Record:
    return _record(db, competition, store.load_summary(db, competition.key))


def _record(db: Database, configured: Competition, summary: store.Summary) -> Record:
    matches, clubs = store.load_matches(db, configured.key), store.load_clubs(db, configured.key)
    competition = adopt(configured, summary.learnt)
    told = summary.disagreements, summary.providers, dict(summary.contradicted), summary.coverage
    return Record(competition, tuple(matches), clubs, *told).with_deductions(summary.deductions)


def _keep_watch(
    db: Database, competition: Competition, documents: Iterable[FeedFile], now: datetime
) -> store.Summary:
    """Notes that the last few days' matches have been seen, where the record rests on a rolling list."""
    summary = store.load_summary(db, competition.key)
    reach = reach_of(source.type for source in competition.sources if not source.path)
    if (reach or summary.coverage.partial) and not any(d.error for d in documents if not d.season):
        seen = TimeSpan(now - (reach - _LISTED_FOR_SURE if reach else _BETWEEN_LOOKS), now)
        summary = summary._replace(coverage=watching(summary.coverage, [seen], now))
        store.save_summary(db, competition.key, summary)
    return summary


def _update(
    db: Database,
    competition: Competition,
    documents: Sequence[tuple[Source, FeedFile]],
    readings: dict[str, store.Reading],
    now: datetime,
    configured: Collection[str],
) -> None:
    """Reads what is new and merges, in memory. Only then is anything written."""
    key, summary = competition.key, store.load_summary(db, competition.key)
    settings = partial(_settings, db, competition, configured)
    reconfigured = settings() != summary.settings
    offered = [
        (source, d, readings.get(d.name, store.Reading("", ""))) for source, d in documents if d.digest
    ]
    new = {
        d.name
        for _, d, last in offered
        if reconfigured or d.digest != last.digest or last.standing == "accepted"
    }
    if not new and not reconfigured:
        return

    # Another source may now agree with a reply that is held.
    unread = [(source, d) for source, d, last in offered if d.name in new or last.standing == "held"]
    record = _record(db, competition, summary)
    intake = Intake(competition, readings, store.load_snapshots(db, key), summary.learnt)
    intake.take_in(unread, record, now)
    try:
        results = _merged(db, intake, record, configured) if intake.changed or reconfigured else None
    except InputError:
        # A list of a few days will have moved on by the time that the operator answers.
        store.save_snapshots(
            db, key, {n: w for n, w in intake.snapshots.items() if n in intake.changed and w.feed.rolling}
        )
        raise
    with transaction(db):
        store.save_readings(db, key, {document.name: readings[document.name] for _, document in unread})
        store.save_snapshots(db, key, {name: intake.snapshots.get(name) for name in intake.changed})
        if results:
            stamp = store.save_record(db, record, results, rank_of(results.competition))
            after = {match.key: match for match in results.matches}
            store.save_revisions(db, key, revisions(record.matches, after, now))
            calls.follow_record(db, key, after)
            archive.follow_record(db, record, results)
            lost = {k: loss for k, loss in summary.lost.items() if now - loss[1] < _LOSS_TOLD_FOR}
            lost |= {k: (text, now) for k, text in lost_results(record, after, now)}
            lost = {k: loss for k, loss in lost.items() if not (k in after and after[k].decided)}
            summary = store.Summary(
                settings(), intake.learnt, results.disagreements, results.providers, stamp, lost
            )._replace(
                contradicted=results.contradicted,
                deductions=results.deductions,
                coverage=remembered(record, results, now),
            )
        if summary.coverage.partial:
            summary = summary._replace(coverage=watching(summary.coverage, intake.listed, now))
        store.save_summary(db, key, summary)


def _settings(db: Database, competition: Competition, configured: Collection[str]) -> str:
    """Returns a hash of all that the record rests on besides the sources."""
    return fingerprint(
        __version__ + competition.model_dump_json() + store.clubs_above(db, competition.key, configured), 8
    )


def _merged(db: Database, intake: Intake, record: Record, configured: Collection[str]) -> Record:
    competition, feeds = intake.feeds_to_merge()
    above: list[Club] = []
    below: list[Club] = []
    for rank, clubs in store.ranked_clubs(db, set(configured) - {competition.key}):
        (above if rank < rank_of(competition) else below).extend(clubs)
    return merge_feeds(competition, feeds, retired=intake.retired, earlier=record, above=above, below=below)


def _losses(summary: store.Summary, now: datetime) -> Iterator[str]:
    if lost := [text for text, seen in summary.lost.values() if now - seen < _LOSS_TOLD_FOR]:
        yield (
            f"The result of {lost[-1]}{f' and {len(lost) - 1} more' if lost[1:] else ''} has been taken back "
            "by its source, and no longer counts. For a club that has left, see `withdrawals` in the manual."
        )
