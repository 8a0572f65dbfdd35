"""Every kind of news, checked against the results by a calculation that shares nothing with the product's."""

import random
import re
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

import pytest
import yaml

from pitchcast.config.settings import Settings
from pitchcast.domain.competition import Competition
from pitchcast.domain.invented_league import simulate_league
from pitchcast.domain.match import Odds, Pair, Score
from pitchcast.domain.outlook import Movement, Standing
from pitchcast.domain.record import Record
from pitchcast.domain.rules import RuleBook
from pitchcast.report.documents.archived import week_document
from pitchcast.report.facts.lines import MatchLine, match_that_matters
from pitchcast.report.facts.news import RANKING, SETTLED, News, of_races, of_ratings, of_table
from pitchcast.report.facts.races import Contender, Race
from pitchcast.report.facts.reviews import Review
from pitchcast.report.text.football import remarks, sentence, told
from pitchcast.report.text.wording import wording_in
from pitchcast.simulate.outlook import whole
from pitchcast.store import archive
from pitchcast.store.competition import load_competition
from pitchcast.store.database import open_database
from pitchcast.store.stories import load_round_story, load_week_story
from tests.support.formats import TOURNAMENT, Edition
from tests.support.operator import MATCHES, at
from tests.support.reports import CUP, LEAGUE
from tests.support.sites import forecast_at

ENGLISH, BOKMAL = wording_in("en"), wording_in("nb")
FROM_RESULTS = {
    *("leader", "gap_cut", "gap_grown", "top", "bottom", "upset", "biggest_win", "most_goals", "result"),
    *("wins", "defeats", "unbeaten", "winless", "wins_ended", "unbeaten_ended", "winless_ended"),
}
SMALL_LEAGUE = "{clubs: 6, meetings: 1, zones: {%s, Top three: 1-3, Relegation play-off: 5, Relegation: 6}}"


def goals(match, club):
    return tuple(match.score) if club == match.home else tuple(match.score)[::-1]


def letters(matches, club):
    own = [goals(match, club) for match in matches if club in (match.home, match.away)]
    return "".join("W" if ours > theirs else "L" if ours < theirs else "D" for ours, theirs in own)


def table(matches):
    rows = []
    for club in sorted({club for match in matches for club in (match.home, match.away)}):
        count = Counter(letters(matches, club))
        scored, conceded = map(sum, zip(*(goals(m, club) for m in matches if club in m.pairing), strict=True))
        rows.append(
            Standing(
                team=club,
                played=count.total(),
                points=3 * count["W"] + count["D"],
                deduction=0,
                won=count["W"],
                drawn=count["D"],
                lost=count["L"],
                goals_for=scored,
                goals_against=conceded,
            )
        )
    return sorted(rows, key=lambda row: (-row.points, row.goals_against - row.goals_for, -row.goals_for))


def expected_news(before, lines):
    """As the manual words the rules. Each is a kind, a club and the number in its sentence."""
    now = before + [line.match for line in lines]
    (first, second, *_, last), old = table(now), table(before)
    gap, old_gap, rounds = first.points - second.points, old[0].points - old[1].points, first.played
    if rounds > 4 and first.team != old[0].team:
        yield "leader", first.team, gap
    elif rounds > 4 and gap <= 3 and old_gap - gap >= 2:
        yield "gap_cut", first.team, gap
    elif rounds > 4 and gap >= 5 and gap - old_gap >= 2:
        yield "gap_grown", first.team, gap
    elif gap or rounds > 4:
        yield "top", first.team, gap
    if rounds > 4 and last.team != old[-1].team:
        yield "bottom", last.team, 0
    for row in old:
        form = letters(now, row.team)
        for kind, run, lengths, long in (
            ("wins", "[W]", range(4, 50), 5),
            ("defeats", "[L]", range(4, 50, 2), 50),
            ("unbeaten", "[WD]", (10, 15, 20), 8),
            ("winless", "[DL]", (10, 15, 20), 7),
        ):
            going, ended = (len(re.search(f"{run}*$", text)[0]) for text in (form, form[:-1]))
            if going in lengths:
                yield kind, row.team, going
            if not going and ended >= long:
                yield f"{kind}_ended", row.team, ended
    for line in lines:
        (home, away), others = line.match.score, [match.score for match in now if match is not line.match]
        club = line.away if away > home else line.home
        if rounds > 4 and abs(home - away) > max(3, *(abs(a - b) for a, b in others)):
            yield "biggest_win", club, abs(home - away)
        if rounds > 4 and home + away > max(6, *map(sum, others)):
            yield "most_goals", club, home + away
        if home != away and line.chances[0 if home > away else 2] < 1 / 6:
            yield "upset", club, 0
        if home == away and line.chances[1] < 1 / 8:
            yield "upset", line.home if line.chances[0] < line.chances[2] else line.away, 0


def reviews_of_a_season(forecast, seed):
    matches, rng = list(simulate_league(date(2025, 4, 5), seed=seed)), random.Random(seed)
    stand_in = forecast.model_copy(update={"season": (), "zones": (), "outcome_zones": ()})
    for played in range(6, len(matches), 6):
        before, now = matches[:played], matches[: played + 6]
        shares = ([rng.uniform(0.1, 1) for _ in range(3)] for _ in range(6))
        lines = [
            MatchLine(m, tuple(p / sum(each) for p in each))
            for m, each in zip(now[played:], shares, strict=True)
        ]
        earlier, after = (stand_in.model_copy(update={"standings": table(each)}) for each in (before, now))
        yield before, Review(after, earlier, lines, now)


@pytest.mark.slow
def test_the_news_of_results_is_all_that_is_true_and_nothing_else(db):
    forecast, seen = load_competition(db, LEAGUE).forecast, set()
    for seed in range(12):
        for before, review in reviews_of_a_season(forecast, seed):
            found = [(n.kind, n.clubs[0], 0 if n.kind == "upset" else n.size) for n in review.news]
            seen |= {kind for kind, *_ in found}

            assert sorted(each for each in found if each[0] != "result") == sorted(
                expected_news(before, review.lines)
            )
            assert [RANKING.index(kind) for kind, *_ in found] == sorted(
                RANKING.index(each[0]) for each in found
            )
            for news in review.news:
                said = sentence(news, review.forecast, ENGLISH)
                assert news.clubs[0] in said and said != sentence(news, review.forecast, BOKMAL)
                if news.line:
                    ours, theirs = goals(news.line.match, news.clubs[0])
                    verb = "beat|won" if ours > theirs else "lost" if ours < theirs else "drew"
                    assert re.search(rf" ({verb}) .*{max(ours, theirs)}–{min(ours, theirs)}", said)
    assert seen == FROM_RESULTS


@pytest.mark.slow
def test_no_run_is_told_of_undated_results_and_no_table_news_with_holes(db):
    runs = {"wins", "defeats", "unbeaten", "winless", "wins_ended", "unbeaten_ended", "winless_ended"}
    reviews = [review for _, review in reviews_of_a_season(load_competition(db, LEAGUE).forecast, 1)]
    assert runs & {news.kind for review in reviews for news in review.news}

    for review in reviews:
        undated = [match._replace(played_between=(match.starts, match.ends)) for match in review.season]
        holed = replace(review, forecast=review.forecast.model_copy(update={"record": "holes"}))
        assert not runs & {news.kind for news in replace(review, season=undated).news}
        assert {news.kind for news in holed.news} <= {"upset", "result"}


@pytest.mark.slow
def test_a_week_without_results_does_not_tell_the_last_rounds_news_again(db):
    stored = load_competition(db, LEAGUE)
    review = Review(stored.forecast, None, (), stored.matches)
    assert any(race.mover for race in review.races) and review.news == []


def test_a_likely_enough_draw_is_no_surprise():
    (match, *_) = simulate_league(date(2025, 4, 5))
    assert MatchLine(match._replace(score=Score(1, 1)), (0.5, 0.24, 0.26)).upset is None


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    """Each format played from start to end: its Edition, its rounds' stories and its weeks'."""
    formats = [("league", SMALL_LEAGUE % top) for top in ("Title: 1", "Promotion: 1-2")] + [
        ("cup", TOURNAMENT)
    ]
    found, settings = [], Settings()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(whole, "SEASONS", 4000)
        for seed, (kind, rules) in enumerate(formats, 1):
            book = RuleBook.model_validate(yaml.safe_load(rules))
            edition = Edition(book.for_season("2024-25"), kind, seed=seed)
            competition = Competition(
                key="test", name="Test", kind=kind, model=edition.inputs().model, rules=book
            )
            results = Record(competition, edition.inputs().matches)
            with open_database(tmp_path_factory.mktemp("news") / "store.sqlite") as db:
                for moment in (
                    edition.matches[0].starts - timedelta(1),
                    edition.matches[-1].ends + timedelta(4),
                ):
                    forecast_at(db, settings, results, moment)
                rounds = [load_round_story(db, each, settings) for each in archive.load_rounds(db, "test")]
                found.append(
                    (edition, rounds, [load_week_story(db, w, settings) for w in archive.load_weeks(db)])
                )
    return found


def chances_of(forecast, zone):
    return {row.team: row.chances[zone.key] for row in forecast.season}


@pytest.mark.slow
def test_what_is_told_as_settled_came_true_and_a_race_moved_as_it_says(editions):
    seen = set()
    for edition, rounds, _ in editions:
        place = {row.team: rank for rows in edition.groups for rank, row in enumerate(rows, 1)}
        champion = edition.winners.get("champion") or edition.groups[0][0].team
        for review, news in ((story.review, news) for story in rounds for news in story.review.news):
            club, match = news.clubs[0], news.line and news.line.match
            if news.kind in ("favourite", "swing"):
                then, now = (chances_of(each, news.zone) for each in (review.earlier, review.forecast))
                assert news.figures == pytest.approx((then[club], now[club]))
                is_new = max(now, key=now.get) == club != max(then, key=then.get)
                assert is_new if news.kind == "favourite" else abs(now[club] - then[club]) >= 0.12
            elif news.kind in ("tie", "tie_upset", "semi_final", "final"):
                assert match.pairing[(match.shootout or match.extra_time or match.score).outcome // 2] == club
                assert (match.key == edition.matches[-1].key) == (
                    news.kind == "final"
                ) or news.kind == "tie_upset"
            elif news.kind == "finalists":
                assert set(news.clubs) == set(edition.matches[-1].pairing)
            elif news.kind in ("champions", "finished"):
                assert club == champion
            elif news.kind in SETTLED:
                fixed = {
                    "promoted": {1, 2},
                    "through": {1, 2},
                    "out": {3, 4},
                    "safe": {1, 2, 3, 4},
                    "relegated": {6},
                }
                places = fixed.get(news.kind) or set(range(news.zone.first, news.zone.last + 1))
                assert {place[each] for each in news.clubs} <= places
            seen.add(news.kind)
    elsewhere = {"advanced", "deducted", "restored", "to_come"} | {
        "tie_upset",
        "finished",
    }  # or in tests/publish
    assert set(RANKING) - FROM_RESULTS - seen <= elsewhere


@pytest.mark.slow
def test_a_knockout_round_has_one_sentence_on_a_tie_and_one_on_all_who_went_through(db):
    review = load_round_story(db, load_competition(db, CUP).rounds[1], Settings()).review
    matches = [line.match for line in review.lines]
    winners = {match.pairing[(match.shootout or match.score).outcome // 2] for match in matches}

    said = told(review.headlines, review.forecast, ENGLISH)

    (listed,) = re.findall(r"Through to the next round: (.*)\.", "\n".join(said))
    assert set(re.split(", | and ", listed)) == winners and len(winners) == 8
    assert sum("knocked out" in each for each in said) == 1


@pytest.mark.slow
def test_an_open_tie_matters_more_than_a_dead_one_between_the_favourites(db):
    forecast = load_competition(db, CUP).forecast
    dead, close = (
        MatchLine.of(fixture.model_copy(update={"p_home_advances": chance}))
        for fixture, chance in zip(forecast.fixtures, (0.99, 0.5), strict=False)
    )
    for first, second in ((dead, close), (close, dead)):
        wins = {dead.home: 0.6, dead.away: 0.006, close.home: 0.05, close.away: 0.05}
        cup = [row.model_copy(update={"win": wins.get(row.team, 0)}) for row in forecast.cup]

        assert match_that_matters([first, second], forecast.model_copy(update={"cup": cup})) is close


@pytest.mark.slow
def test_every_weekly_post_has_a_headline_and_none_repeats_a_reviews_result(editions):
    parts = (part for _, _, weeks in editions for story in weeks for part in story.parts)
    for part in (part for part in parts if part.forecast.matches_fitted):  # or no match stands out
        lead, *_ = part.untold
        if not part.lines:
            assert lead.kind == "to_come" and lead.line in part.key_matches
        if lead.kind == "result" and len(part.lines) > len(part.reviewed):
            assert lead.line.key not in [news.line.key for news in part.reviewed if news.line]


@pytest.mark.slow
def test_a_week_in_which_no_match_stands_out_does_not_deny_its_matches(editions):
    stories = [story for _, _, weeks in editions for story in weeks]
    blind = [story for story in stories if story.parts[0].ahead and not story.parts[0].headlines]
    assert {week_document(story, ENGLISH).summary for story in blind} == {"There is no news this week."}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("restored", "news"), [(False, "ten points deducted"), (True, "ten points restored")]
)
def test_a_deduction_is_the_news_of_a_week_without_matches(tmp_path, monkeypatch, restored, news):
    monkeypatch.setattr(whole, "SEASONS", 4000)
    break_week = date(2025, 3, 10), date(2025, 3, 17)
    matches = tuple(m for m in MATCHES if not break_week[0] <= m.day < break_week[1])
    club = matches[0].home
    rulings = [{"club": club, "date": "2025-03-12", "points": 10, "restored": restored}]
    rulings += [{"club": club, "date": "2025-03-01", "points": 12}] * restored
    rules = RuleBook.model_validate({"deductions": rulings})
    results = Record(Competition(key="test", name="Test", model="classic", rules=rules), matches)

    with open_database(tmp_path / "store.sqlite") as db:
        for monday in break_week:
            forecast_at(db, Settings(), results, at(f"{monday}T12:00"))
        story = load_week_story(db, archive.load_weeks(db, break_week[1])[0], Settings())

    assert not story.results
    assert week_document(story, ENGLISH).summary.startswith(f"{club} have had {news}.")


@pytest.mark.slow
@pytest.mark.parametrize(("in_hand", "kind"), [(0, "gap_grown"), (2, "gap_grown"), (3, "top")])
def test_nobody_pulls_away_from_a_club_that_its_games_in_hand_could_bring_level(db, in_hand, kind):
    forecast = load_competition(db, LEAGUE).forecast

    def after(played, lead):
        rows = [row.model_copy(update={"played": played, "points": 20}) for row in forecast.season]
        rows[0] = rows[0].model_copy(update={"played": played + in_hand, "points": 20 + lead})
        return forecast.model_copy(update={"season": rows})

    assert [news.kind for news in of_table(after(11, 7), after(10, 4), None, False)] == [kind]


@pytest.mark.slow
def test_the_week_in_which_anything_is_settled_says_so_first(editions):
    checked = 0
    for _, _, weeks in editions:
        for (part,) in (story.parts for story in weeks if story.parts[0].earlier):
            certain = {
                row.team
                for row, old in zip(
                    *(sorted(f.season, key=lambda r: r.team) for f in (part.forecast, part.earlier)),
                    strict=True,
                )
                if any(p == 1 > old.chances[zone] for zone, p in row.chances.items())
            }
            if certain:
                story = next(story for story in weeks if story.parts[0] is part)
                first = re.split(r"(?<=[.!]) ", week_document(story, ENGLISH).summary)[0]
                assert re.search(
                    "champions|trophy|promoted|relegated|through|out|play-off|stay up|finish", first
                )
                checked += 1
    assert checked >= 5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("evidence", "reason"),
    [
        ({"shots": Pair(5, 21)}, "We think less of {0}, who were outshot 21–5 by {1}."),
        (
            {"odds": Odds(6, 4, 1.6)},
            "The betting market thinks less of {0} than we did, and we have followed it.",
        ),
        ({"score": Score(0, 3)}, "We think less of {0} after they lost 3–0 to {1}."),
        ({"shots": Pair(21, 5)}, None),
    ],
)
def test_a_lower_rating_is_put_down_only_to_what_points_that_way(db, evidence, reason):
    stored = load_competition(db, LEAGUE)
    match = stored.matches[0]._replace(**{"score": Score(1, 1), "odds": None} | evidence)
    provenance = stored.forecast.provenance.model_copy(update={"settings": {"signals": "goals,shots,odds"}})
    teams = [
        t.model_copy(update={"strength": t.strength.model_copy(update={"mean": -9})})
        for t in stored.forecast.teams
    ]
    after = stored.forecast.model_copy(update={"teams": teams, "provenance": provenance})
    review = Review(after, stored.forecast, [MatchLine(match, (0.5, 0.25, 0.25))], [match])
    movement = Movement(before=0.5, own_results=0, other_results=0, strengths=-0.2)

    news = review.reason(Contender(match.home, None, 0.3, 0.5, movement))

    assert (news and sentence(news, after, ENGLISH)) == (reason and reason.format(*match.pairing))


def test_a_second_leg_after_extra_time_gives_every_score_and_who_went_through():
    (match, *_) = simulate_league(date(2025, 4, 5))
    match = match._replace(score=Score(2, 1), extra_time=Score(3, 1))
    line = MatchLine(match, through=match.home, earlier_score=(1, 2), two_legs=True)

    assert remarks(line, ENGLISH) == [
        "after extra time, 2–1 at 90 minutes",
        "first leg 1–2",
        "4–3 on aggregate",
        f"{match.home} go through",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("score", "said"),
    [
        (Score(0, 2), "{0} lost 2–0 to {1}, and we now give them 30% to win the trophy, down from 50%."),
        (Score(2, 0), "We now give {0} 30% to win the trophy, down from 50%."),
    ],
)
def test_a_swing_comes_with_the_clubs_result_only_if_that_points_the_same_way(db, score, said):
    stored = load_competition(db, LEAGUE)
    match = stored.matches[0]._replace(score=score)

    (news,) = of_races([Race(None, (Contender(match.home, None, 0.3, 0.5),))], [MatchLine(match)])

    assert sentence(news, stored.forecast, ENGLISH) == said.format(*match.pairing)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("row", "is_told"), [({}, True), ({"deduction": 60}, False), ({"played": 5, "points": 15}, False)]
)
def test_a_deduction_or_games_in_hand_are_not_bad_results(db, row, is_told):
    forecast = load_competition(db, LEAGUE).forecast
    best, *others = (team.name for team in forecast.teams)
    rows = {each.team: each for each in forecast.season}
    season = [rows[club].model_copy(update={"played": 20, "points": 40}) for club in others]
    season.append(rows[best].model_copy(update={"played": 20, "points": 10} | row))

    found = of_ratings(forecast.model_copy(update={"season": tuple(season)}))

    assert (("underrated", (best,)) in [news[:2] for news in found]) == is_told


@pytest.mark.slow
@pytest.mark.parametrize(("in_hand", "subject"), [(0, "They"), (1, "Brann")])
def test_they_never_follows_a_clause_about_another_club(db, in_hand, subject):
    news = [News("leader", ("Brann", "Viking"), size=2, figures=(in_hand,)), News("bottom", ("Brann",))]

    assert told(news, load_competition(db, LEAGUE).forecast, ENGLISH)[1].startswith(subject)
