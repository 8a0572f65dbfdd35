"""What is settled, what would settle it, a long cup round, and the pictures."""

import re
from dataclasses import replace
from datetime import date
from itertools import pairwise

import pytest

from pitchcast.domain.match import Score
from pitchcast.domain.moment import Moment
from pitchcast.domain.outlook import Decider, Need, Verdict
from pitchcast.domain.rounds import Week, WeekPart
from pitchcast.publish import posts
from pitchcast.publish.messages import plain_text
from pitchcast.report.facts.lines import best_few, match_that_matters
from pitchcast.report.facts.settled import newly_settled, round_deciders
from pitchcast.report.pictures.posts import Sheet, review_picture
from pitchcast.store import archive
from pitchcast.store.stories import load_history, load_round_story, load_week_story
from tests.support.channel import messages

pytestmark = pytest.mark.slow


def stories(station, key="demo"):
    return [load_round_story(station.db, r, station.settings) for r in archive.load_rounds(station.db, key)]


def text_of(post):
    return plain_text("\n".join(messages(post)))


def week_of(station, story):
    round_ = story.round
    part = WeekPart(
        competition=round_.competition,
        forecast=round_.review_forecast,
        forecast_before=round_.preview_forecast,
        results=round_.matches,
        ahead=(),
    )
    monday = date.fromordinal(round_.last_day.toordinal() + 7 - round_.last_day.weekday())
    week = Week(monday=monday, made_at=round_.reviewed_at, parts=(part,))
    return load_week_story(station.db, week, station.settings)


def test_the_title_leads_the_review_and_the_weekly_post_of_the_round_that_settles_it(played):
    season = stories(played)
    (story,) = (each for each in season if each.review.newly_crowned)
    news = f"🏆 {story.review.champion} are the 2025 champions!"

    assert text_of(posts.review(story, played.settings)).splitlines()[2] == news
    assert text_of(posts.week(week_of(played, story), played.settings)).splitlines()[3] == news
    told = [
        (news.kind, news.zone, club) for s in season[:-1] for news in s.review.settled for club in news.clubs
    ]
    assert len(told) == len(set(told)) > 3


def test_a_review_repeats_nothing_of_a_round_that_ended_after_its_preview_was_made(played):
    crowning, following = next((a, b) for a, b in pairwise(stories(played)) if a.review.newly_crowned)
    early = following.round.model_copy(update={"preview_forecast": crowning.round.preview_forecast})

    review = load_round_story(played.db, early, played.settings).review

    assert review.earlier == crowning.review.forecast and not review.newly_crowned


def test_what_is_settled_between_two_rounds_leads_the_preview(played):
    first, *_, last = stories(played)
    news = newly_settled(last.forecast, Moment.of(first.forecast))

    assert "champions!" in text_of(posts.preview(last, played.settings, news)).splitlines()[2]
    assert newly_settled(last.forecast, Moment.of(last.forecast)) == []


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "{0} are champions if they win, or if they draw and {1} draw, or if {1} lose."),
        (
            "nb",
            "{0} er seriemester hvis de vinner, eller hvis de spiller uavgjort og {1} spiller uavgjort, "
            "eller hvis {1} taper.",
        ),
    ],
)
def test_a_preview_says_what_settles_it_with_this_rounds_matches_only(played, language, sentence):
    story = stories(played)[0]
    own, other = story.lines[:2]

    def need(line, results):
        return Need(match=line.key, club=line.home, results=results)

    later = (Need(match="another round's", club=other.away, results="L"),)
    ways = ((need(own, "W"),), (need(own, "WD"), need(other, "DL")), (need(other, "L"),), later)
    decider = Decider(team=own.home, verdict=Verdict(kind="champions", zone="title", place=1), ways=ways)
    story = replace(story, forecast=story.forecast.model_copy(update={"deciders": (decider,)}))
    played.configure(language=language)

    assert f"🔑 {sentence.format(own.home, other.home)}\n" in text_of(posts.preview(story, played.settings))


def test_what_a_preview_says_would_settle_it_does(played):
    came_about = 0
    for story in stories(played):
        results = {
            (line.key, club): "WDL"[:: line.side(club)][line.match.score.outcome]
            for line in story.lines
            for club in line.match.pairing
        }
        after = {row.team: row.rank_probabilities for row in story.review.forecast.season}
        for decider in round_deciders(story.forecast, story.lines, None):
            if any(all(results[n.match, n.club] in n.results for n in way) for way in decider.ways):
                chances, place = after[decider.team], decider.verdict.place
                assert not any(chances[place:] if decider.verdict.above else chances[:place])
                came_about += 1
    assert came_about >= 3


def test_a_line_on_the_stakes_names_its_match_and_gives_the_draw(played):
    story = stories(played)[0]
    key, text = story.key_match, text_of(posts.preview(story, played.settings))
    assert re.search(rf"with a win against ({key.home}|{key.away}), \S+ with a draw", text)

    bystander = key.swings[0].model_copy(update={"team": "Others"})
    stakes = key.fixture.stakes.model_copy(update={"swings": (bystander,), "outcome_swings": ()})
    story = replace(story, key_match=replace(key, fixture=key.fixture.model_copy(update={"stakes": stakes})))
    assert f"if {key.home} beat {key.away}, " in text_of(posts.preview(story, played.settings))


def test_a_shoot_out_is_told_by_the_chance_of_going_through(played):
    story = stories(played, "demo-cup")[0]
    line = story.lines[0]
    drawn = line.match._replace(score=Score(1, 1), extra_time=Score(1, 1), shootout=Score(3, 5))
    fixture = line.fixture.model_copy(update={"p_home_advances": 0.99})
    lines = (replace(line, match=drawn, fixture=fixture, through=line.away), *story.lines[1:])
    story = replace(story, lines=lines, review=replace(story.review, lines=lines))

    text = text_of(posts.review(story, played.settings))
    assert (
        f"{line.away} beat {line.home} 5–3 on penalties, though we gave them only 1% to win the tie." in text
    )
    assert f"3–5 on penalties · {line.away} go through" in text


@pytest.mark.parametrize("key", ["demo", "demo-cup"])
def test_the_week_and_the_review_give_a_result_the_same_chances(played, key):
    played.db.execute("UPDATE calls SET p_home = 0.98, p_draw = 0.01, p_away = 0.01")  # a later forecast's
    story = stories(played, key)[0]
    assert week_of(played, story).parts[0].lines == story.lines


def test_a_long_round_of_ties_is_told_by_its_best_few_and_its_upsets(played):
    story = stories(played, "demo-cup")[0]
    model = story.lines[0].fixture.model_copy(update={"p_home_advances": 0.6})
    minnows = [
        replace(
            story.lines[0],
            match=story.lines[0].match._replace(home=f"Home {n}", away=f"Away {n}", id=str(n)),
            fixture=model.model_copy(update={"p_home_advances": 0.999}) if n == 50 else model,
            through=f"Away {n}" if n == 50 else f"Home {n}",
        )
        for n in range(59)
    ]
    long = replace(story, lines=(*minnows, *story.lines))

    assert set(map(id, story.lines)) | {id(minnows[50])} <= set(map(id, best_few(long.lines, story.forecast)))
    assert match_that_matters(minnows, story.forecast) is None
    for post in (posts.preview, posts.review):
        (text,) = messages(post(long, played.settings))
        assert "and 54 more matches" in text and ">All 63 ties</a>" in text


def test_each_picture_shows_its_clubs_and_the_channel_and_the_kinds_take_turns(played, monkeypatch):
    monkeypatch.setattr("pitchcast.report.pictures.cards.rasterise", str.strip)
    marks = {"The chance of each final place": "grid", "chances over time": "race", "Pts": "table"}
    marks |= {"Quarter-finals</text>": "bracket", "The chance of winning it": "favourites"}
    kinds = []
    for story in (*stories(played), stories(played, "demo-cup")[0]):
        vars(story.review)["settled"] = []
        svg = review_picture(story, list(load_history(played.db, story.round).values()), played.settings)
        leader = (story.review.table or story.review.forecast.cup)[0].team
        assert "pitchcast · @forecasts" in svg and leader.split()[0] in svg
        kinds.append(next(kind for mark, kind in marks.items() if mark in svg))

    assert kinds == ["grid", *["table"] * 4, "race", "table", "table", "bracket"]


def test_ways_that_differ_in_one_result_are_told_as_one(played):
    story = stories(played)[0]
    own, *others = (Need(match=line.key, club=line.home, results="W") for line in story.lines[:4])
    verdict = Verdict(kind="champions", zone="title", place=1)
    decider = Decider(team=own.club, verdict=verdict, ways=tuple((own, other) for other in others))
    story = replace(story, forecast=story.forecast.model_copy(update={"deciders": (decider,)}))

    sentence = "if they win and either {} win, {} win or {} win.".format(*(each.club for each in others))
    assert sentence in text_of(posts.preview(story, played.settings))


@pytest.mark.parametrize("post", [posts.preview, posts.review])
def test_a_long_round_is_told_briefly_if_that_saves_a_message_and_loses_no_match(played, post):
    story = stories(played)[0]
    sizes = range(6, 30)
    told = {size: post(replace(story, lines=(story.lines * 6)[:size]), played.settings) for size in sizes}
    in_full = "% · " if post is posts.preview else "This season our"
    brief = [size for size, parts in told.items() if in_full not in text_of(parts)]

    assert brief and all(len(messages(told[size])) == 1 for size in brief)
    assert len(messages(told[max(brief) + 1])) == 2
    assert len(re.findall(r"\d·\d+·\d|^[✅❌] ", text_of(told[max(brief)]), re.MULTILINE)) == max(brief)


def test_a_tie_that_is_played_apart_from_its_round_has_its_date_in_the_heading(played):
    story = stories(played, "demo-cup")[0]
    whole, apart = (
        text_of(posts.preview(replace(story, lines=lines), played.settings)).splitlines()[0]
        for lines in (story.lines, story.lines[:1])
    )
    assert whole.endswith("Quarter-finals") and re.fullmatch(rf"{whole}, \d.*", apart)


def test_a_picture_shortens_a_long_name_to_one_that_the_club_goes_by(played, monkeypatch):
    monkeypatch.setattr("pitchcast.report.pictures.posts.picture", lambda *_, names, **__: names)
    forecast = stories(played)[0].forecast
    clubs = {"Borussia Dortmund": "Dortmund", "Netherfield Wanderers": "Netherfield", "Inter": "Inter"}
    teams = tuple(forecast.teams[0].model_copy(update={"name": club}) for club in clubs)

    assert Sheet(forecast.model_copy(update={"teams": teams}), "", played.settings).draw("table") == clubs
