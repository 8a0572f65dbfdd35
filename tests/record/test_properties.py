"""Whatever arrives, in whatever order, through the store."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchcast.domain.match import Match
from pitchcast.store.results import load_revisions
from tests.support import feed_files
from tests.support.merging import (
    CLUBS,
    CUP,
    LEAGUE,
    SEASON,
    Service,
    fixtures,
    moved,
    respelt,
    scored,
    without_ids,
)

LISTED = LEAGUE.model_copy(update={"aliases": {club: (f"{club} FC",) for club in CLUBS[1:]}})
HALF_PLAYED = [*SEASON[:39], scored(SEASON[39], 1, 12), *fixtures(SEASON[40:])]
THREE_LAPS = [*SEASON, *(moved(match, 98) for match in SEASON[:28])]
TIES = [
    scored(Match(*tie), *score)
    for tie, score in {"AB": (1, 1), "CD": (2, 10), "BA": (0, 1), "AC": (3, 0)}.items()
]


def football_txt(matches):
    lines = ["= English Premier League 2024/25"]
    for match in matches:
        score = "  {}-{}".format(*match.score) if match.score else ""
        lines += [f"  {match.day:%a %b %d %Y}", f"    {match.home}  v {match.away}{score}"]
    return "\n".join([*lines, ""]).encode()


def bare_csv(matches):
    rows = [f"{m.day or ''},{m.home},{m.away},{','.join(map(str, m.score or ('', '')))}\n" for m in matches]
    return "".join(["date,home,away,home_goals,away_goals\n", *rows]).encode()


WRITERS = {
    "own": feed_files.own_csv,
    "bare": bare_csv,
    "co_uk": feed_files.main_league_csv,
    "json": lambda matches: feed_files.openfootball_json(respelt(matches, {c: f"{c} FC" for c in CLUBS})),
    "txt": lambda matches: football_txt(respelt(matches, {c: f"{c} FC" for c in CLUBS})),
    "org": feed_files.football_data_org_json,
    "openliga": lambda matches: feed_files.openligadb_json(matches, "pl"),
    "calendar": lambda matches: feed_files.icalendar(matches, "Fixtures"),
}
CASES = [(name, HALF_PLAYED, LISTED) for name in WRITERS]
CASES += [("co_uk", THREE_LAPS, LEAGUE), ("bare", THREE_LAPS, LEAGUE), ("bare", TIES, CUP)]
each_case = pytest.mark.parametrize(("name", "matches", "competition"), CASES)


@contextmanager
def fresh_service(competition):
    with tempfile.TemporaryDirectory() as folder:
        yield Service(Path(folder), competition)


def facts(matches):
    return [(match.key, match.day, match.kickoff, match.status, match.score) for match in matches]


@given(st.sampled_from(sorted(WRITERS)), st.integers(1, 56))
def test_reading_a_feed_twice_changes_nothing(name, length):
    content = WRITERS[name](HALF_PLAYED[:length])
    with fresh_service(LISTED) as service:
        first = service.receive(feed=content)
        # A blank line gives other bytes, so this is read again and not skipped.
        assert service.receive(feed=content + b"\n") == first
        assert service.matches(copy=content) == without_ids(first.results.matches)
        with service.database() as db:
            assert not load_revisions(db, "league")


@given(st.lists(st.sampled_from(sorted(WRITERS)), min_size=2, max_size=4, unique=True), st.data())
def test_the_order_of_sources_does_not_matter(names, data):
    files = {}
    for name in names:
        played, wrong = data.draw(st.integers(4, 56)), data.draw(st.integers(0, 3))
        matches = [*SEASON[:played], *fixtures(SEASON[played:])]
        matches[wrong] = scored(matches[wrong], data.draw(st.integers(0, 1)), 0)
        files[name] = WRITERS[name](matches)
    outcomes = []
    for order in (names, data.draw(st.permutations(names))):
        with fresh_service(LISTED) as service:
            for name in order:
                results = service.receive(**{name: files[name]}).results
            # The club that is in no list keeps the spelling that came first.
            outcomes.append(set(respelt(without_ids(results.matches), {f"{CLUBS[0]} FC": CLUBS[0]})))
    assert outcomes[0] == outcomes[1]


@each_case
@given(st.data())
def test_a_file_cut_at_any_byte_loses_nothing(name, matches, competition, data):
    content = WRITERS[name](matches)
    cut = content[: data.draw(st.integers(0, len(content)))]
    with fresh_service(competition) as service:
        before = service.matches(feed=content)
        assert service.matches(feed=cut) == before
    with fresh_service(competition) as service:
        service.receive(feed=cut)
        assert service.matches(feed=content) == before


@each_case
@given(st.data())
def test_rows_repeated_change_nothing(name, matches, competition, data):
    counts = data.draw(st.lists(st.integers(1, 2), min_size=len(matches), max_size=len(matches)))
    damaged = [match for match, count in zip(matches, counts, strict=True) for _ in range(count)]
    with fresh_service(competition) as service:
        before = service.matches(feed=WRITERS[name](matches))
        assert facts(service.matches(feed=WRITERS[name](damaged))) == facts(before)
