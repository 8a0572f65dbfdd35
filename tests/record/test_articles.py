"""Following an article as it is edited: what counts and when, and how it joins other sources."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta

import pytest

from pitchcast.config.presets.catalog import load_preset
from pitchcast.domain.competition import Competition
from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import Score, Status, clubs_of, visible_at
from pitchcast.domain.source import Source
from pitchcast.forecasting.inputs import inputs_at
from tests.support.feed_files import own_csv
from tests.support.merging import Service, on_loopback
from tests.support.wikipedia import Wikipedia, cup_article, grid, league_article, table

TITLE = "2025 Forest League"
MATCHES = simulate_league(date(2025, 3, 1), clubs=INVENTED_CLUBS[:6])
START = datetime(2025, 3, 27, 12, tzinfo=UTC)  # after four rounds
NEXT = next(match for match in MATCHES if match.kickoff > START)
SO_FAR = visible_at(MATCHES, START)


def minutes(count):
    return NEXT.kickoff + timedelta(minutes=count)


def with_score(score, match=NEXT, matches=SO_FAR):
    changed = match._replace(
        score=score and Score(*score), status=Status.FINISHED if score else Status.SCHEDULED
    )
    return [changed if each.key == match.key else each for each in matches]


class Follower:
    def __init__(self, wiki, folder):
        self.wiki, self.folder = wiki, folder
        self.service = Service(folder)
        self.configure()

    def configure(self, listed=(), **fields):
        sources = [Source(type="wikipedia", code="{season} Forest League", base_url=self.wiki.url)]
        if listed:
            (self.folder / "fixtures.csv").write_bytes(own_csv(listed))
            sources.append(Source(type="file", path=self.folder / "fixtures.csv"))
        fields = {"rules": {"clubs": 6, "meetings": 2}} | fields
        self.service.competition = Competition(
            key="forest", name="Forest", season_starts=1, sources=sources, **fields
        )

    def look(self, now):
        self.wiki.now = now
        self.ingested = self.service.receive(now)
        return self.ingested.results

    def next_match(self, now):
        return next(match for match in self.look(now).matches if match.pairing == NEXT.pairing)


@pytest.fixture
def wiki():
    with Wikipedia() as server:
        server.edit(TITLE, league_article(SO_FAR), START - timedelta(days=1))
        yield server


@pytest.fixture
def follower(wiki, tmp_path):
    return Follower(wiki, tmp_path)


def count(results):
    return sum(match.decided for match in results.matches)


def test_a_score_counts_after_two_hours_and_has_a_span_for_a_date(wiki, follower):
    wiki.edit(TITLE, league_article(with_score((1, 0))), minutes(40))
    wiki.edit(TITLE, league_article(with_score((1, 2))), minutes(115))
    assert count(follower.look(START)) == 12
    assert [follower.next_match(minutes(n)).score for n in (10, 50, 120, 170, 230)] == [None] * 5
    assert follower.ingested.next_chance == minutes(240)
    match = follower.next_match(minutes(240))
    assert (match.score, match.when, match.played_between) == ((1, 2), None, (minutes(10), minutes(115)))


def test_with_a_kick_off_a_score_counts_half_an_hour_after_full_time(wiki, follower):
    follower.configure([match.as_fixture() for match in MATCHES])
    wiki.edit(TITLE, league_article(with_score((0, 0))), minutes(-5))
    wiki.edit(TITLE, league_article(with_score((1, 2))), minutes(135))
    assert all(match.when for match in follower.look(START).matches)
    assert [follower.next_match(minutes(n)).score for n in (0, 120, 140, 160)] == [None] * 4
    match = follower.next_match(minutes(170))
    assert (match.score, match.when) == ((1, 2), NEXT.kickoff)


def test_a_first_look_reads_the_revision_of_two_hours_ago(wiki, follower):
    wiki.edit(TITLE, league_article(with_score((9, 0))), START - timedelta(minutes=5))
    assert count(follower.look(START)) == 12
    assert [query["rvstart"] for query in wiki.queries() if "rvstart" in query] == ["2025-03-27T10:00:00Z"]


def test_an_article_that_is_brand_new_gives_no_empty_table(wiki, follower):
    wiki.revisions.clear()
    wiki.edit(TITLE, league_article(SO_FAR), START - timedelta(minutes=5))
    assert not follower.look(START).matches
    assert "under two hours old" in str(*follower.ingested.failures.values())
    assert count(follower.look(START + timedelta(hours=2))) == 12


@pytest.mark.parametrize(
    "text",
    [
        league_article(with_score((9, 0), MATCHES[0])),
        league_article(with_score((9, 0))),
        league_article(SO_FAR, adjustments={NEXT.home: -50}),
        league_article(SO_FAR).replace(NEXT.home, "Rubbish"),
        "blanked",
    ],
    ids=["old score", "new score", "deduction", "name", "blanked"],
)
def test_a_vandals_edit_that_is_undone_leaves_no_trace(wiki, follower, text):
    before = follower.look(START)
    wiki.edit(TITLE, text, START + timedelta(minutes=30))
    wiki.edit(TITLE, league_article(SO_FAR), START + timedelta(minutes=140))
    for later in (40, 130):
        results = follower.look(START + timedelta(minutes=later))
        assert [m for m in results.matches if m.decided] == [m for m in before.matches if m.decided]
        assert (results.deductions, results.contradicted, results.disagreements) == ((), {}, ())
    assert follower.look(START + timedelta(hours=5)) == before


def test_results_outlast_a_move_and_are_found_on_the_new_page(wiki, follower):
    follower.look(START)
    wiki.edit(TITLE, table(SO_FAR), START + timedelta(hours=1))
    results = follower.look(START + timedelta(hours=4))
    assert count(results) == 12
    assert "and 11 more is no longer there" in results.disagreements[0]
    wiki.edit(TITLE, "{{2025 Forest League table}}\n{{:2025 Forest League results}}", minutes(0))
    wiki.edit("Template:2025 Forest League table", table(with_score((1, 2))), minutes(120))
    wiki.redirects["2025 Forest League results"] = "Results of the 2025 Forest League"
    wiki.edit("Results of the 2025 Forest League", grid(with_score((1, 2))), minutes(120))
    results = follower.look(minutes(240))
    assert (count(results), len(results.matches), results.disagreements) == (13, 30, ())


def test_a_club_that_is_respelt_stays_one_club(wiki, follower):
    follower.look(START)
    wiki.edit(TITLE, league_article(with_score((1, 2))).replace(NEXT.home, "Newname"), minutes(120))
    results = follower.look(minutes(240))
    assert (count(results), clubs_of(results.matches)) == (13, clubs_of(MATCHES))


def test_a_name_that_no_list_has_is_joined_by_elimination(follower):
    renamed = {NEXT.home: "Amed SK"}
    follower.configure([m.renamed(renamed) for m in SO_FAR if m.pending])
    results = follower.look(START)
    assert (len(clubs_of(results.matches)), len(results.matches)) == (6, 30)


def test_a_table_that_is_ahead_of_the_grid_names_the_clubs_until_the_grid_catches_up(wiki, follower):
    follower.look(START)
    wiki.edit(TITLE, table(with_score((1, 2))) + grid(SO_FAR), minutes(120))
    assert follower.look(minutes(200)).contradicted == {}
    assert follower.look(minutes(240)).contradicted == {"2025": tuple(sorted(NEXT.pairing))}
    wiki.edit(TITLE, league_article(with_score((1, 2))), minutes(300))
    assert follower.look(minutes(420)).contradicted == {}


def test_a_table_that_lags_is_no_fault_and_still_shows_a_wrong_cell(wiki, follower):
    follower.look(START)
    wiki.edit(TITLE, table(SO_FAR) + grid(with_score((1, 2))), minutes(120))
    assert follower.look(minutes(240)).contradicted == {}
    wrong = with_score([goals + 1 for goals in MATCHES[0].score], MATCHES[0], with_score((1, 2)))
    wiki.edit(TITLE, table(SO_FAR) + grid(wrong), minutes(300))
    assert follower.look(minutes(420)).contradicted == {"2025": tuple(sorted(MATCHES[0].pairing))}
    first = MATCHES[0]
    correction = {"home": first.home, "away": first.away, "date": first.day, "score": first.score}
    follower.configure(corrections=[correction])
    assert follower.look(minutes(430)).contradicted == {}


@pytest.mark.parametrize(("declared", "taken"), [(None, 6), (4, 6), (6, 6), (0, 0)])
def test_a_deduction_is_taken_from_the_table_once(wiki, follower, declared, taken):
    wiki.edit(TITLE, league_article(SO_FAR, adjustments={NEXT.home: "−6"}), START - timedelta(hours=3))
    own = [] if declared is None else [{"club": NEXT.home, "points": declared, "date": date(2025, 3, 2)}]
    follower.configure(rules={"clubs": 6, "deductions": own})
    rules = follower.look(START).competition.rules.for_season("2025")
    assert sum(each.taken for each in rules.deductions if each.club == NEXT.home) == taken


def test_a_deduction_outlasts_its_table_but_not_an_appeal(wiki, follower):
    wiki.edit(TITLE, league_article(SO_FAR, adjustments={NEXT.home: -6}), START - timedelta(hours=3))
    wiki.edit(TITLE, grid(SO_FAR), START + timedelta(hours=1))
    wiki.edit(TITLE, league_article(SO_FAR), START + timedelta(hours=5))
    assert [len(follower.look(START + timedelta(hours=n)).deductions) for n in (0, 4, 8)] == [1, 1, 0]


def test_a_score_that_is_waiting_changes_no_forecast(wiki, follower):
    wiki.edit(TITLE, league_article(with_score((1, 0))), minutes(40))
    before, after = (inputs_at(follower.look(minutes(n)), minutes(n)) for n in (0, 50))
    assert before.data_hash() == after.data_hash()


def test_a_stale_date_is_not_given_to_a_result(wiki, follower):
    late = MATCHES[-1]
    follower.configure([match.as_fixture() for match in MATCHES])
    follower.look(START)
    wiki.edit(TITLE, league_article(with_score((1, 2), late)), minutes(0))
    (match,) = [m for m in follower.look(minutes(120)).matches if m.pairing == late.pairing]
    assert (match.score, match.when, match.day) == ((1, 2), None, NEXT.day)


def test_a_fixture_is_of_the_meeting_that_has_yet_to_be_played(wiki, follower):
    again = [
        m.as_fixture()._replace(day=m.day + timedelta(100), kickoff=m.kickoff + timedelta(100))
        for m in MATCHES
    ]
    wiki.edit(TITLE, league_article([*SO_FAR, *again]), START - timedelta(hours=3))
    follower.configure(again[:3], rules={"clubs": 6, "meetings": 4})
    matches = [m for m in follower.look(START).matches if m.pairing == MATCHES[0].pairing]
    assert [(m.meeting, m.score, m.when) for m in matches] == [
        (1, MATCHES[0].score, None),
        (2, None, again[0].kickoff),
    ]


def test_tomorrows_meeting_does_not_take_the_score_of_the_last(wiki, follower):
    tomorrow = START + timedelta(hours=20)
    fixture = MATCHES[0].as_fixture()._replace(day=tomorrow.date(), kickoff=tomorrow)
    wiki.edit(TITLE, league_article(SO_FAR), START - timedelta(hours=3))
    follower.configure([fixture], rules={"clubs": 6, "meetings": 4})
    matches = [m for m in follower.look(START).matches if m.pairing == fixture.pairing]
    assert [(m.score, m.when) for m in matches] == [(MATCHES[0].score, None), (None, tomorrow)]


@pytest.mark.parametrize(("live", "at"), [((1, 0), 40), ((1, 1), 115)])
def test_a_cups_score_waits_for_extra_time(wiki, follower, live, at):
    ties = [match._replace(round="Semi-finals") for match in MATCHES[12:14]]
    wiki.revisions.clear()
    wiki.edit(TITLE, cup_article([tie.as_fixture() for tie in ties]))
    won = ties[0]._replace(score=Score(1, 1), extra_time=Score(1, 1), shootout=Score(4, 5))
    wiki.edit(TITLE, cup_article([ties[0]._replace(score=Score(*live)), ties[1].as_fixture()]), minutes(at))
    wiki.edit(TITLE, cup_article([won, ties[1].as_fixture()]), minutes(160))
    follower.configure(kind="cup", rules={})
    assert [match.kickoff for match in follower.look(START).matches] == [tie.kickoff for tie in ties]
    assert follower.next_match(minutes(155)).score is None
    assert [follower.next_match(minutes(n)).shootout for n in (180, 190)] == [None, (4, 5)]


def test_the_text_is_fetched_only_when_it_has_changed_and_past_seasons_once(wiki, follower):
    wiki.edit("2024 Forest League", league_article(MATCHES))
    wiki.edit("Forest League", league_article(MATCHES))
    wiki.redirects["2023 Forest League"] = "Forest League"
    for hours in range(4):
        results = follower.look(START + timedelta(hours=hours))
    assert {match.season for match in results.matches} == {"2024", "2025"}
    assert [query["rvprop"] == "ids" for query in wiki.queries()] == [False, False, True, True, True]
    assert {query["maxlag"] for query in wiki.queries()} == {"5"}


def test_a_preset_carries_on_into_a_season_of_clubs_that_no_list_has(wiki, tmp_path):
    wiki.edit("2034–35 Süper Lig", league_article(SO_FAR))
    wiki.now = datetime(2034, 11, 1, tzinfo=UTC)
    ingested = on_loopback("super-lig", wiki, tmp_path).receive(wiki.now)
    assert {match.season for match in ingested.results.matches} == {"2034-35"}
    assert (ingested.failures, count(ingested.results)) == ({}, 12)


def test_mls_changes_its_calendar_in_2027(tmp_path):
    openings = date(2027, 2, 20), date(2027, 7, 17), date(2028, 2, 19), date(2028, 7, 15)
    clubs = list(load_preset("mls").aliases)[:6]
    played = [m._replace(season="") for day in openings for m in simulate_league(day, clubs=clubs)[:15]]
    results = Service(tmp_path, load_preset("mls")).receive(results=own_csv(played)).results
    assert Counter(match.season for match in results.matches) == {"2027": 15, "2027-28": 30, "2028-29": 15}
    assert [results.competition.rules.for_season(s).stages[0].matches for s in ("2027", "2027-28")] == [
        None,
        34,
    ]


def test_a_lagging_server_is_left_alone_and_the_record_stays(wiki, follower):
    follower.look(START)
    wiki.lagging = True
    assert count(follower.look(START + timedelta(hours=1))) == 12
    assert "lagged" in str(*follower.ingested.failures.values())
    asked = len(wiki.requests)
    follower.look(START + timedelta(minutes=62))
    assert len(wiki.requests) == asked
