"""Random histories of bad replies, from one to three sources. The next good ones must undo them all."""

import os
import random
from collections import Counter
from contextlib import suppress
from datetime import UTC, date, datetime, time

import pytest

from pitchcast.domain.errors import ClubDoubt
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.rules import RuleBook
from tests.support import feed_files
from tests.support.merging import (
    LEAGUE,
    Service,
    clubs_of,
    fixtures,
    moved,
    respelt,
    scored,
    turned,
    without_ids,
)

HISTORIES = int(os.environ.get("PITCHCAST_HISTORIES", "40"))
WRITERS = {
    "own": feed_files.own_csv,
    "co_uk": lambda matches: feed_files.main_league_csv([match for match in matches if match.score]),
    "open": feed_files.openfootball_json,
    "org": feed_files.football_data_org_json,
}


def some(rng, matches):
    """All of the rows, a run of them, or a few."""
    places = range(len(matches))
    start = rng.choice(places)
    return set(rng.choice([places, places[start : start + 12], rng.sample(places, min(3, len(places)))]))


def swapped(rng, matches, _):
    chosen = some(rng, matches)
    return [turned(match) if n in chosen else match for n, match in enumerate(matches)]


def renamed(rng, matches, _):
    club, start = rng.choice(matches).home, rng.choice([0, rng.randrange(len(matches))])
    name = rng.choice([f"{club.split()[0]} Energy", f"{club} FC", club[:2] + club[3:], "Zenith"])
    return matches[:start] + respelt(matches[start:], {club: name})


def cut(rng, matches, _):
    return matches[: rng.randrange(len(matches)) + 1]


def dates_shifted(rng, matches, _):
    chosen, days = some(rng, matches), rng.choice([-7, -1, 1, 3, 7])
    return [moved(match, days) if n in chosen else match for n, match in enumerate(matches)]


def scores_shifted(rng, matches, _):
    above = [matches[0], *matches]
    return [scored(m, *other.score) if other.score else m for m, other in zip(matches, above, strict=False)]


def another_season(rng, matches, last_season):
    return last_season


def retracted(rng, matches, _):
    chosen = some(rng, matches)
    blanked = [match.as_fixture() if n in chosen else match for n, match in enumerate(matches)]
    return rng.choice([blanked, [match for n, match in enumerate(matches) if n not in chosen] or matches])


def duplicated(rng, matches, _):
    copies = [moved(matches[n], rng.choice([0, 0, 2, 9])) for n in sorted(some(rng, matches))]
    return rng.choice([matches + copies, sorted(matches + copies, key=lambda match: match.day)])


FAULTS = [swapped, renamed, cut, dates_shifted, scores_shifted, another_season, retracted, duplicated]


def assert_nothing_counts_twice(results, size):
    matches = [match for match in results.matches if match.season == "2024-25"]
    assert len(clubs_of(matches)) <= size
    assert len({club.id for club in results.clubs.values()}) == len(results.clubs)
    assert len({match.key for match in results.matches}) == len(results.matches)
    # Without rules, a pairing that a source lists on a further day may be a further match.
    once = results.competition.rules.clubs
    meetings = Counter(m.pairing if once else (frozenset(m.pairing), m.day) for m in matches if not m.playoff)
    assert max(meetings.values(), default=0) <= 1


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_good_replies_give_the_record_of_a_fresh_store(tmp_path, seed):
    rng = random.Random(seed)
    size = rng.choice([6, 8, 10])
    season, last_season = (
        simulate_league(date(year, 9, 7), clubs=INVENTED_CLUBS[:size]) for year in (2024, 2023)
    )
    league = LEAGUE.model_copy(
        update={"rules": rng.choice([RuleBook(clubs=size, meetings=2), RuleBook()]), "season_starts": 7}
    )
    sources = rng.sample(sorted(WRITERS), rng.randint(1, 3))
    used, fresh = (Service(tmp_path / name, league) for name in ("used", "fresh"))

    def truth(played):
        now = datetime.combine(season[played - 1].day, time(23), UTC)
        return now, [*season[:played], *fixtures(season[played:])]

    played = rng.randint(size, len(season) // 2)
    now, matches = truth(played)
    first = used.receive(now, **{name: WRITERS[name](matches) for name in sources}).results
    for _ in range(rng.randint(1, 5)):
        played = min(played + rng.choice([0, 1, size // 2]), len(season))
        now, matches = truth(played)
        replies = {
            name: WRITERS[name](
                rng.choice(FAULTS)(rng, matches, last_season) if rng.random() < 0.7 else matches
            )
            for name in sources
        }
        with suppress(ClubDoubt):  # nothing is forecast
            assert_nothing_counts_twice(used.receive(now, **replies).results, size)

    # One more result, since a file that has only lost its last rows cannot be told from a cut one.
    now, matches = truth(min(played + 1, len(season)))
    good = {name: WRITERS[name](matches) for name in sources}
    with suppress(ClubDoubt):
        used.receive(now, **good)
    used.accept()
    healed, expected = used.receive(now).results, fresh.receive(now, **good).results
    assert without_ids(healed.matches) == without_ids(expected.matches)
    assert healed.disagreements == ()
    assert {name: club.id for name, club in first.clubs.items()}.items() <= {
        name: club.id for name, club in healed.clubs.items()
    }.items()
