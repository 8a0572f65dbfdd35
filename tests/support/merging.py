"""Feeds made in memory, and a data folder that ingests files."""

from datetime import UTC, date, datetime, timedelta

from pitchcast.config.presets.catalog import load_preset
from pitchcast.cycle.ingest import ingest
from pitchcast.domain.competition import Competition
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Match, Score, Status
from pitchcast.domain.source import Feed, Source
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.store.database import open_database

CLUBS = INVENTED_CLUBS[:8]
SEASON = tuple(simulate_league(date(2024, 10, 5), clubs=CLUBS))  # 56 matches, into January
LEAGUE = Competition(key="league", name="The League")
CUP = Competition(key="cup", name="The Cup", kind="cup")
NOW = datetime(2025, 6, 1, tzinfo=UTC)
CO_UK, ORG, OPEN = "football-data-co-uk", "football-data-org", "openfootball"


def feed(matches, provider="own"):
    return Feed(provider, f"{provider}.file", tuple(matches))


def respelt(matches, names):
    return [m._replace(home=names.get(m.home, m.home), away=names.get(m.away, m.away)) for m in matches]


def moved(match, days):
    shift = timedelta(days=days)
    return match._replace(day=match.day + shift, kickoff=match.kickoff and match.kickoff + shift)


def scored(match, home, away):
    return match._replace(status=Status.FINISHED, score=Score(home, away))


def turned(match):
    """The same match, written with the other club at home."""
    return match._replace(home=match.away, away=match.home, score=match.score and Score(*match.score[::-1]))


def fixtures(matches):
    return [match.as_fixture() for match in matches]


def without_ids(matches):
    """The matches without what the record adds to them: ids and structure."""
    added = ("id", "home_id", "away_id", "phase", "round_number", "tie", "leg", "legs")
    blank = {name: Match._field_defaults[name] for name in added}
    return tuple(match._replace(**blank) for match in matches)


def clubs_of(matches):
    return {club for match in matches for club in (match.home, match.away)}


def with_sources(competition, *paths):
    return competition.model_copy(update={"sources": tuple(Source(type="file", path=path) for path in paths)})


class Service:
    """A store, and a competition whose sources are the files that have been given to it."""

    def __init__(self, folder, competition=LEAGUE):
        self.folder, self.competition, self.paths = folder, competition, {}
        self.configured = ()
        folder.mkdir(exist_ok=True)

    def database(self):
        return open_database(self.folder / "store.sqlite")

    def receive(self, now=NOW, **files):
        for name, content in files.items():
            self.paths[name] = self.folder / name
            self.paths[name].write_bytes(content)
        competition = with_sources(self.competition, *self.paths.values()) if self.paths else self.competition
        with self.database() as db:
            ingested = ingest(db, competition, Fetcher(self.folder / "downloads"), now, self.configured)
            assert ingested.results  # loaded while the store is open
            return ingested

    def accept(self):
        """As `pitchcast accept` does."""
        with self.database() as db:
            db.execute("UPDATE documents SET standing = 'accepted' WHERE standing != ''")

    def matches(self, **files):
        return without_ids(self.receive(**files).results.matches)


def on_loopback(key, server, folder):
    preset = load_preset(key)
    sources = tuple(source.model_copy(update={"base_url": server.url}) for source in preset.sources)
    return Service(folder, preset.model_copy(update={"sources": sources}))
