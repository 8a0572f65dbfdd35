"""The record follows the sources: what is held, what is taken back, and what stands."""

from datetime import UTC, date, datetime, timedelta

import pytest

from pitchcast.config.presets.catalog import load_preset
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Odds
from pitchcast.domain.source import Source
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.store.results import load_revisions
from tests.support.feed_files import icalendar, main_fixtures_csv, main_league_csv, openfootball_json, own_csv
from tests.support.feed_server import FeedServer
from tests.support.merging import (
    CLUBS,
    CUP,
    LEAGUE,
    NOW,
    SEASON,
    Service,
    fixtures,
    moved,
    on_loopback,
    respelt,
    scored,
    turned,
    without_ids,
)

HALF_PLAYED = [*SEASON[:28], *fixtures(SEASON[28:])]
TEN_CLUBS = simulate_league(date(2024, 10, 5), clubs=INVENTED_CLUBS[:10])
ENGLISH = simulate_league(date(2024, 8, 17), clubs=list(load_preset("premier-league").aliases)[:20])
OCTOBER = [*ENGLISH[:80], *fixtures(ENGLISH[80:])]
CO_UK, OPEN = "/mmz4281/2425/E0.csv", "/2024-25/en.1.json"


@pytest.fixture
def service(tmp_path):
    return Service(tmp_path)


@pytest.fixture
def england(tmp_path):
    """Serves these files, and fetches them a week after the last time."""
    days = iter(range(0, 70, 7))
    with FeedServer() as server:
        service = on_loopback("premier-league", server, tmp_path)

        def receive(files):
            server.files |= files
            return service.receive(datetime(2024, 10, 10, 12, tzinfo=UTC) + timedelta(next(days)))

        receive({CO_UK: main_league_csv(ENGLISH[:80]), OPEN: openfootball_json(OCTOBER)})
        yield receive


def counts(ingested):
    return len(ingested.results.matches), sum(match.decided for match in ingested.results.matches)


def is_held(ingested):
    return any("is held" in str(failure) for failure in ingested.failures.values())


def revisions(service):
    with service.database() as db:
        return [(entry.field, entry.before, entry.after) for entry in load_revisions(db, "league")]


@pytest.mark.parametrize(
    ("address", "write", "matches"),
    [(OPEN, openfootball_json, OCTOBER), (CO_UK, main_league_csv, ENGLISH[:80])],
)
def test_a_reply_with_hosts_and_visitors_swapped_is_held_until_the_next(england, address, write, matches):
    before = england({})
    held = england({address: write([match._replace(home=match.away, away=match.home) for match in matches])})
    (failure,) = held.failures.values()
    assert "80 of 80 results" in str(failure) and "`pitchcast accept premier-league`" in str(failure)
    healed = england({address: write(matches)})
    assert held.results.matches == healed.results.matches == before.results.matches
    assert (counts(healed), healed.failures, healed.notices) == ((380, 80), {}, ())


def test_last_seasons_file_at_this_seasons_address_is_refused_and_the_next_is_read(england):
    refused = england({CO_UK: main_league_csv([moved(match, -364) for match in ENGLISH])})
    assert "holds another season than 2024-25" in str(*refused.failures.values())
    assert counts(refused) == (380, 80)
    following = england({CO_UK: main_league_csv(ENGLISH[:90])})
    assert (counts(following), following.failures) == ((380, 90), {})


def test_a_file_that_was_twice_its_size_does_not_make_the_next_look_short(england):
    england({CO_UK: main_league_csv(ENGLISH[:80] * 2)})
    assert counts(england({CO_UK: main_league_csv(ENGLISH[:90])})) == (380, 90)


def test_a_held_reply_counts_once_accepted_and_undoing_it_needs_no_word(service):
    rescored = [scored(match, 9, 9) for match in SEASON[:28]]
    service.receive(results=own_csv(SEASON[:28]))
    assert is_held(service.receive(results=own_csv(rescored))) and is_held(service.receive())
    service.accept()
    assert set(service.matches()) == set(rescored)
    assert set(service.matches(results=own_csv(SEASON[:32]))) == set(SEASON[:32])


def test_a_held_reply_counts_once_another_source_agrees(service):
    right = [moved(match, 2) for match in SEASON[:28]]
    service.receive(one=main_league_csv(SEASON[:28]), other=openfootball_json(HALF_PLAYED))
    assert is_held(service.receive(one=main_league_csv(right)))
    agreed = service.receive(other=openfootball_json([*right, *HALF_PLAYED[28:]]))
    assert (agreed.failures, set(without_ids(agreed.results.matches)[:28])) == ({}, set(right))


def test_a_file_that_goes_back_to_an_earlier_season_is_held(service):
    service.receive(results=own_csv(HALF_PLAYED))
    earlier = [moved(match, -364)._replace(season="2023-24") for match in TEN_CLUBS]
    assert is_held(service.receive(results=own_csv(earlier)))
    assert set(service.matches(results=own_csv(HALF_PLAYED))) == set(HALF_PLAYED)


def test_putting_right_the_grounds_of_both_meetings_keeps_both_matches_and_their_ids(service):
    right = [*TEN_CLUBS[:45], *fixtures(TEN_CLUBS[45:])]
    wrong = [turned(m) if set(m.pairing) == set(right[7].pairing) else m for m in right]
    before = service.receive(results=own_csv(wrong)).results.matches
    after = service.receive(results=own_csv(right)).results.matches
    assert (len(after), set(without_ids(after))) == (90, set(right))
    assert {(m.key, m.day) for m in after} == {(m.key, m.day) for m in before}


@pytest.mark.parametrize("at_once", [True, False])
def test_a_file_that_has_moved_is_the_same_source(service, at_once):
    mistyped = [*TEN_CLUBS[:20], TEN_CLUBS[20]._replace(home="Tpyo"), *TEN_CLUBS[21:]]
    service.receive(results=own_csv([*mistyped, moved(TEN_CLUBS[-1], 7)._replace(round="Extra", score=None)]))
    del service.paths["results"]
    service.receive(elsewhere=own_csv(TEN_CLUBS if at_once else mistyped))
    service.accept()  # the last row is gone
    results = service.receive(elsewhere=own_csv(TEN_CLUBS)).results
    assert (len(results.matches), len(results.clubs), results.disagreements) == (90, 10, ())


def test_a_score_typed_on_a_coming_match_and_blanked_is_no_result(service):
    now, match = datetime(2024, 11, 20, tzinfo=UTC), HALF_PLAYED[30]

    def receive(row, hours):
        matches = [*HALF_PLAYED[:30], row, *HALF_PLAYED[31:]]
        ingested = service.receive(now + timedelta(hours=hours), results=own_csv(matches))
        assert (len(ingested.results.matches), ingested.notices) == (56, ())
        return next(m for m in ingested.results.matches if m.key == match.key)

    receive(scored(match, 9, 3), 0)
    assert receive(match, 1).pending and receive(moved(match, 1), 2).pending
    assert receive(scored(moved(match, 1), 1, 0), 200).score == (1, 0)


def test_a_deleted_result_is_taken_back_kept_as_a_revision_and_known_to_be_missing(service):
    service.receive(results=own_csv(SEASON))
    ingested = service.receive(results=own_csv(SEASON[:10] + SEASON[11:]))
    (missing,) = inputs_at(ingested.results, NOW).wholeness.missing
    assert counts(ingested) == (55, 55)
    assert (missing.home, missing.away, missing.day) == (*SEASON[10].pairing, SEASON[10].day)
    assert revisions(service) == [("match", "2024-10-20 15:00 UTC, {}-{}".format(*SEASON[10].score), "")]
    assert inputs_at(service.receive(results=own_csv(SEASON)).results, NOW).wholeness.record == "whole"


def test_losing_the_last_rows_is_a_cut_until_the_operator_says_otherwise(service):
    service.receive(results=own_csv(SEASON))
    ingested = service.receive(results=own_csv(SEASON[:54]))
    assert counts(ingested) == (56, 56)
    assert "its last 2 matches are kept" in ingested.notices[0] and "pitchcast accept" in ingested.notices[0]
    service.accept()
    assert counts(service.receive()) == (54, 54)


def test_a_club_whose_rows_are_all_deleted_has_left(service):
    service.receive(results=own_csv(HALF_PLAYED))
    rest = [match for match in HALF_PLAYED if SEASON[-1].home not in match.pairing]
    assert set(service.matches(results=own_csv(rest))) == set(rest)


def test_a_file_that_loses_its_first_days_is_held_unless_it_is_said_to_roll(tmp_path):
    path = tmp_path / "results.csv"
    service = Service(tmp_path)

    def receive(matches, rolling):
        path.write_bytes(own_csv(matches))
        service.competition = LEAGUE.model_copy(
            update={"sources": (Source(type="file", path=path, rolling=rolling),)}
        )
        return service.receive()

    receive(SEASON[:12], False)
    assert "`rolling: true`" in str(*receive(SEASON[4:16], False).failures.values())
    for start in range(4, 48, 4):
        assert counts(receive(SEASON[start : start + 12], True)) == (start + 12,) * 2


def test_prices_from_a_list_of_a_few_days_stay_when_the_pairing_comes_round_again(service):
    again = [moved(match, 98)._replace(round="") for match in SEASON[:28]]
    priced = [match._replace(odds=Odds(2, 3, 4, closing=False)) for match in fixtures(SEASON[:4])]
    service.receive(coming=main_fixtures_csv(priced, "SC0"))
    service.receive(results=main_league_csv(SEASON, "SC0"))
    matches = service.matches(coming=main_fixtures_csv(fixtures(again[:4]), "SC0"))
    assert (len(matches), sum(bool(match.odds) for match in matches[:4])) == (60, 4)


def test_a_calendar_takes_back_a_coming_match_among_its_days(service):
    now = datetime(2024, 11, 1, tzinfo=UTC)
    service.receive(now, calendar=icalendar(fixtures(SEASON), "Fixtures"))
    ingested = service.receive(now, calendar=icalendar(fixtures(SEASON[16:30] + SEASON[31:]), "Fixtures"))
    assert {m.key for m in SEASON} - {m.key for m in ingested.results.matches} == {SEASON[30].key}


def test_a_calendar_takes_back_a_repeat_that_lay_beyond_its_last_day(service):
    now, coming = datetime(2024, 11, 1, tzinfo=UTC), fixtures(SEASON[16:])
    service.receive(now, calendar=icalendar([*coming, moved(coming[-1], 9)], "Fixtures"))
    assert (
        service.receive(now, calendar=icalendar(coming, "Fixtures")).results.matches[-1].day == coming[-1].day
    )


def test_a_club_renamed_by_every_source_from_one_date_on_stays_one_club(service):
    renamed = [*HALF_PLAYED[:20], *respelt(HALF_PLAYED[20:], {CLUBS[0]: "Ashcombe Energy"})]
    before = service.receive(one=main_league_csv(SEASON[:20]), other=openfootball_json(HALF_PLAYED)).results
    ingested = service.receive(one=main_league_csv(renamed[:28]), other=openfootball_json(renamed))
    assert ingested.results.matches == before.matches
    assert "'Ashcombe Energy' is taken to be 'Ashcombe Rovers'" in ingested.notices[0]


def test_a_cup_takes_its_leagues_ids_whichever_is_read_first(tmp_path):
    league, cup = Service(tmp_path, LEAGUE), Service(tmp_path, CUP)
    league.configured = cup.configured = ("league", "cup")
    cup.receive(ties=own_csv(respelt(SEASON[:4], {CLUBS[0]: f"{CLUBS[0]} FC"})))
    ids = {club.id for club in league.receive(results=main_league_csv(SEASON)).results.clubs.values()}
    assert {club.id for club in cup.receive().results.clubs.values()} == ids
    renamed = league.receive(results=main_league_csv(respelt(SEASON, {CLUBS[1]: "Zenith"}))).results
    assert {club.id for results in (renamed, cup.receive().results) for club in results.clubs.values()} == ids
