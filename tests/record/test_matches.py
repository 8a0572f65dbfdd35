import itertools
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest
from pydantic import ValidationError

from pitchcast.config.presets.catalog import load_preset
from pitchcast.domain.competition import Correction
from pitchcast.domain.match import Match, Odds, Pair, Score, Status
from pitchcast.domain.rules import Deduction, RuleBook
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.record.merge import merge_feeds
from tests.support.merging import (
    CLUBS,
    CO_UK,
    CUP,
    LEAGUE,
    NOW,
    OPEN,
    ORG,
    SEASON,
    feed,
    fixtures,
    moved,
    scored,
    without_ids,
)

RULED = LEAGUE.model_copy(update={"rules": RuleBook(clubs=8)})
MATCH, LAST = SEASON[10], SEASON[-1]


def merged(*feeds, competition=LEAGUE):
    results = [merge_feeds(competition, order) for order in itertools.permutations(feeds)]
    assert all(other == results[0] for other in results)
    return replace(results[0], matches=without_ids(results[0].matches))


def only(*feeds, **options):
    (match,) = merged(*feeds, **options).matches
    return match


def test_fields_come_from_whoever_has_them():
    closing, early = Odds(2, 3, 4), Odds(2.5, 3, 3, closing=False)
    match = only(
        feed([MATCH._replace(kickoff=None, round="", odds=closing, shots=Pair(9, 4))], CO_UK),
        feed([MATCH.as_fixture()._replace(round="Round 12")], "icalendar"),
        feed([MATCH._replace(kickoff=None, round="", odds=early, xg=Pair(1.2, 0.3))]),
    )
    assert match == MATCH._replace(round="Round 12", odds=closing, shots=Pair(9, 4), xg=Pair(1.2, 0.3))


@pytest.mark.parametrize(
    ("claims", "winner", "reason"),
    [
        ({CO_UK: 1, OPEN: 2}, 1, "football-data-co-uk is the more trusted"),
        ({CO_UK: 1, OPEN: 2, ORG: 2}, 2, "most providers"),
        ({"own": 1, OPEN: 2, ORG: 2}, 1, "your own file"),
    ],
)
def test_a_stated_rule_settles_a_score_and_the_operator_hears(claims, winner, reason):
    results = merged(*(feed([scored(MATCH, goals, 0)], provider) for provider, goals in claims.items()))
    assert [match.score for match in results.matches] == [(winner, 0)]
    (sentence,) = results.disagreements
    assert all(part in sentence for part in (MATCH.home, "says 1-0", "says 2-0", f"Using {winner}-0", reason))


def test_a_feed_that_is_wrong_throughout_gives_a_few_sentences_the_newest_first():
    told = merged(feed(SEASON, CO_UK), feed([scored(match, 9, 9) for match in SEASON], OPEN)).disagreements
    assert (len(told), str(LAST.day) in told[0], "more matches" in told[-1]) == (10, True, True)


def test_an_award_outranks_the_score_on_the_day():
    awarded = scored(MATCH, 0, 3)._replace(status=Status.AWARDED)
    assert only(feed([scored(MATCH, 1, 1)], CO_UK), feed([awarded], OPEN)) == awarded
    assert only(feed([scored(MATCH, 0, 3)], CO_UK), feed([awarded], OPEN)) == awarded


@pytest.mark.parametrize("status", [Status.SCHEDULED, Status.LIVE, Status.POSTPONED, Status.CANCELLED])
@pytest.mark.parametrize("days", [0, -40, 20])
def test_a_result_outranks_any_other_word_on_any_date(status, days):
    stale = moved(MATCH.as_fixture(), days)._replace(status=status)
    assert only(feed([stale], ORG), feed([MATCH], OPEN)) == MATCH


def test_a_date_that_was_called_off_or_overtaken_gives_way():
    fixture = MATCH.as_fixture()
    postponed = fixture._replace(status=Status.POSTPONED)
    assert only(feed([postponed], OPEN), feed([fixture], ORG)) == postponed
    assert only(feed([postponed], ORG), feed([moved(fixture, 30)], OPEN)) == moved(fixture, 30)
    results = merged(feed([fixture, SEASON[20]], CO_UK), feed([moved(fixture, 60)], OPEN))
    assert results.matches[-1] == moved(fixture, 60)


def test_providers_that_disagree_on_the_host_give_one_match():
    results = merged(feed([MATCH], CO_UK), feed([MATCH._replace(home=MATCH.away, away=MATCH.home)], OPEN))
    assert results.matches == (MATCH,)
    assert "at home" in results.disagreements[0]


def test_local_times_are_read_in_the_competitions_zone():
    oslo = LEAGUE.model_copy(update={"timezone": "Europe/Oslo"})
    for day, hour in ((date(2025, 3, 29), 17), (date(2025, 3, 30), 16)):
        local = MATCH._replace(day=day, kickoff=datetime.fromisoformat(f"{day}T18:00"))
        assert only(feed([local]), competition=oslo).kickoff == datetime(2025, 3, day.day, hour, tzinfo=UTC)


def test_a_repeated_row_is_not_a_second_meeting():
    assert merged(feed(SEASON + SEASON[:30])).matches == merged(feed(SEASON)).matches


def test_the_same_score_days_later_at_other_prices_is_another_match():
    splits = LEAGUE.model_copy(update={"rules": RuleBook(splits=True)})
    first = MATCH._replace(round="", odds=Odds(1.85, 4.16, 3.94))
    for odds, count in ((first.odds, 1), (Odds(1.71, 4.11, 4.79), 2)):
        rows = [first, moved(first, 3)._replace(odds=odds)]
        assert len(merged(feed(rows, CO_UK), competition=splits).matches) == count


def test_a_match_listed_under_two_ids_and_dates_is_one():
    first = MATCH.as_fixture()._replace(source_id="a")
    assert (
        only(feed([first, moved(first, 9)._replace(source_id="b")], "icalendar")).day == moved(first, 9).day
    )


@pytest.mark.parametrize("known", [1, 3, 28])
def test_a_third_lap_keeps_its_numbers_as_it_arrives(known):
    third = [moved(match, 98)._replace(round="") for match in SEASON[:28]]
    whole = {match.key: match.day for match in merged(feed([*SEASON, *third], CO_UK)).matches}
    assert len(whole) == 84
    for feeds in (
        [feed([*SEASON, *third[:known]], CO_UK)],
        [feed(SEASON, CO_UK), feed(fixtures(third[:known]), "icalendar")],
        [feed([*SEASON, *third[:known]], CO_UK), feed(fixtures([*SEASON, *third[:known]]), OPEN)],
    ):
        matches = merged(*feeds).matches
        assert len(matches) == 56 + known
        assert all(whole[match.key] == match.day and not match.playoff for match in matches)


def legs(home, away):
    first = moved(LAST, 4)._replace(home=home, away=away)
    return [first, moved(first, 4)._replace(home=away, away=home)]


@pytest.mark.parametrize("competition", [LEAGUE, RULED])
@pytest.mark.parametrize("extra", [legs(CLUBS[2], "Guest"), legs("Guest", CLUBS[2])[:1], legs(*CLUBS[:2])])
def test_an_unmarked_playoff_is_not_a_league_match(competition, extra):
    matches = merged(feed([*SEASON, *extra]), competition=competition).matches
    assert [match.playoff for match in matches] == [False] * 56 + [True] * len(extra)


def test_the_first_leg_between_two_members_is_a_playoff_where_the_rules_are_known():
    matches = merged(feed([*SEASON, legs(*CLUBS[:2])[0]]), competition=RULED).matches
    assert (matches[-1].playoff, matches[-1].meeting) == (True, 2)


@pytest.mark.parametrize(
    "competition", [LEAGUE.model_copy(update={"aliases": dict.fromkeys(CLUBS, ())}), RULED]
)
def test_a_club_that_starts_late_is_no_guest(competition):
    for length in range(1, 57):
        late = [match for match in SEASON[: length - 1] if CLUBS[0] not in match[:2]] + [SEASON[length - 1]]
        for matches in (SEASON[:length], late):
            flagged = [m for m in merge_feeds(competition, [feed(matches)]).matches if m.playoff]
            assert not flagged or length > 52


def test_a_second_meeting_that_the_rules_do_not_allow_is_reported():
    results = merged(feed([*SEASON, scored(moved(MATCH, 20), 7, 7)]), competition=RULED)
    assert (len(results.matches), "twice in 2024-25" in results.disagreements[0]) == (57, True)


def test_a_playoff_is_found_though_a_league_match_is_missing():
    matches = merged(feed([*SEASON[:30], *SEASON[31:], legs(*CLUBS[:2])[0]]), competition=RULED).matches
    assert [match.playoff for match in matches] == [False] * 55 + [True]


def test_replays_and_second_legs_are_matches_of_their_own():
    draw = scored(MATCH, 1, 1)
    ties = [draw, scored(moved(draw, 3), 2, 0), moved(draw, 10)._replace(home=draw.away, away=draw.home)]
    matches = merged(feed(ties), feed(ties, OPEN), competition=CUP).matches
    assert [(match.meeting, match.playoff) for match in matches] == [(1, False), (2, False), (1, False)]


def test_a_tie_that_one_feed_misdates_by_months_is_one_match():
    assert only(feed([MATCH], CO_UK), feed([moved(MATCH, -75)], OPEN), competition=CUP).day == MATCH.day


def test_an_undated_cup_keeps_its_playing_order():
    rows = [("Z", "Y", 1, 1), ("B", "A", 2, 0), ("B", "A", 2, 0), ("Z", "Y", 3, 0), ("B", "Z", 0, 1)]
    matches = merged(feed(scored(Match(*row[:2]), *row[2:]) for row in rows), competition=CUP).matches
    assert [match.key for match in matches] == [
        f"undated|{key}" for key in ("Z|Y|1", "B|A|1", "Z|Y|2", "B|Z|1")
    ]


def corrected(**fields):
    correction = Correction(**{"home": MATCH.home.upper(), "away": MATCH.away, "date": MATCH.day} | fields)
    results = merged(feed(SEASON), competition=LEAGUE.model_copy(update={"corrections": (correction,)}))
    return next(match for match in results.matches if match.key == MATCH.key), results.disagreements


def test_the_operator_has_the_last_word():
    assert corrected(score="7-1") == (scored(MATCH, 7, 1), ())
    awarded, _ = corrected(status="awarded")
    assert (awarded.score, awarded.played) == (MATCH.score, False)
    assert corrected(status="postponed")[0].pending


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"date": date(2024, 1, 1)}, f"is on {MATCH.day}"), ({"home": "Nobody"}, "no club 'Nobody'. Nearest")],
)
def test_a_correction_that_fits_no_match_is_reported(fields, cause):
    match, (notice,) = corrected(score="7-1", **fields)
    assert match == MATCH
    assert cause in notice


@pytest.mark.parametrize("fields", [{}, {"score": "two"}, {"score": "1-0", "status": "cancelled"}])
def test_a_correction_must_say_one_clear_thing(fields):
    with pytest.raises(ValidationError):
        Correction(home="A", away="B", date=MATCH.day, **fields)


def test_a_correction_settles_a_disagreement():
    correction = Correction(home=MATCH.home, away=MATCH.away, date=MATCH.day, score=Score(2, 0))
    competition = LEAGUE.model_copy(update={"corrections": (correction,)})
    results = merged(
        feed([scored(MATCH, 1, 0)], CO_UK), feed([scored(MATCH, 2, 0)], OPEN), competition=competition
    )
    assert (results.matches[0].score, results.disagreements) == ((2, 0), ())


def test_deductions_may_use_any_spelling():
    deductions = [Deduction(club=club, points=3, date=MATCH.day) for club in (CLUBS[0].lower(), "Nobody")]
    results = merged(
        feed(SEASON), competition=LEAGUE.model_copy(update={"rules": RuleBook(deductions=deductions)})
    )
    assert inputs_at(results, NOW).rules.deductions[0].club == CLUBS[0]
    assert "no club 'Nobody'" in results.disagreements[0]


def test_a_deduction_from_a_club_of_another_season_is_reported():
    gone = Match("Oldtown", CLUBS[0], MATCH.day.replace(year=2023), season="2023-24")
    rules = RuleBook(deductions=[Deduction(club="Oldtown", points=3, date=MATCH.day)])
    results = merged(feed([gone, *SEASON]), competition=LEAGUE.model_copy(update={"rules": rules}))
    (notice,) = results.disagreements
    assert "no club 'Oldtown' in 2024-25" in notice


def test_only_the_operators_deductions_are_reported_under_a_preset():
    preset = load_preset("premier-league")
    own = Deduction(club="Leeds United", points=3, date=MATCH.day.replace(year=2023))
    rules = preset.rules.model_copy(update={"deductions": (*preset.rules.deductions, own)})
    matches = [match._replace(season="2023-24") for match in SEASON]
    (notice,) = merged(feed(matches), competition=preset.model_copy(update={"rules": rules})).disagreements
    assert "no club 'Leeds United' in 2023-24" in notice


def test_your_own_file_may_have_a_pairing_on_two_days_running():
    again = scored(moved(SEASON[0], 1), 9, 9)
    assert len(merge_feeds(LEAGUE, [feed([*SEASON[:4], again])]).matches) == 5
    doubled = [*SEASON, *(moved(match, 150) for match in SEASON), moved(again, 1)]
    assert len(merge_feeds(LEAGUE, [feed(doubled)]).matches) == 113
