import re
import statistics
import struct
from dataclasses import replace
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import StrengthPoint
from pitchcast.domain.match import Score
from pitchcast.domain.moment import Call, ClubMoment, Moment
from pitchcast.report.charts import checks, effects, ranking, timelines
from pitchcast.report.charts.raster import rasterise
from pitchcast.report.pictures.posts import round_picture
from pitchcast.report.text.wording import wording_in
from pitchcast.store.competition import load_competition
from pitchcast.store.stories import load_round_story
from tests.support.forecasts import cup_forecast
from tests.support.pictures import preview_picture
from tests.support.reports import CLUBS, CUP, FIRST_CYCLE, HOSTILE, LEAGUE

SETTINGS, WORDS = Settings(), wording_in("en")


@pytest.fixture
def league(db):
    return load_competition(db, LEAGUE)


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def png_size(png):
    assert png.startswith(b"\x89PNG")
    return struct.unpack(">II", png[16:24])


@pytest.mark.slow
@pytest.mark.parametrize("figure", ["attack-defence", "effect-pairs", "strengths", "win-draw-loss"])
def test_hostile_names_are_text_in_a_figure(files, figure):
    shown = " ".join(texts(files[f"{LEAGUE}/figures/{figure}.svg"]))

    assert all(name[:8] in shown for name in CLUBS)


@pytest.mark.slow
def test_hostile_names_are_text_in_a_page(league):
    chart = ranking.strength_intervals(league.forecast, WORDS)

    markup = ElementTree.fromstring(chart.__html__())

    assert all(name in markup.find(".//svg[@role='img']").get("aria-label") for name in HOSTILE)
    assert markup.find(".//b") is None


@pytest.mark.slow
def test_every_figure_stands_alone_with_a_text_alternative(files):
    figures = [content for path, content in files.items() if path.endswith(".svg")]

    assert len(figures) > 15
    for svg in figures:
        assert ElementTree.fromstring(svg).findtext("{*}desc")
        assert "var(" not in svg
        assert not re.search(r"\bnan\b", svg)


@pytest.mark.slow
def test_a_control_character_in_a_name_breaks_no_file(league):
    teams = [team.model_copy(update={"name": f"{team.name}\x01"}) for team in league.forecast.teams]
    chart = ranking.outcome_bars(league.forecast.model_copy(update={"teams": teams}), WORDS)

    assert "=1+1" in texts(chart.svg())
    assert png_size(chart.png())


@pytest.mark.slow
@pytest.mark.parametrize(("correlation", "lean"), [(0.7, -1), (-0.7, 1)])
def test_an_ellipse_leans_as_its_correlation_does(league, correlation, lean):
    update = {"correlations": {"attack_defence": correlation}}
    teams = [team.model_copy(update=update) for team in league.forecast.teams]

    (plot,) = effects.attack_defence(league.forecast.model_copy(update={"teams": teams}), WORDS).panels

    # On a page, y grows downwards.
    outlines = [[*map(float, shape.path.strip("Mz").split())] for shape in plot.backdrop]
    assert len(outlines) == len(CLUBS)
    assert all(
        statistics.correlation(each[::2], each[1::2]) == pytest.approx(0.7 * lean, abs=0.01)
        for each in outlines
    )


@pytest.mark.slow
def test_bars_against_a_club_average_home_and_away(league):
    pairings = league.forecast.head_to_head
    win = (pairings.between("$x$", "=1+1").p_home + pairings.between("=1+1", "$x$").p_away) / 2

    chart = ranking.outcome_bars(league.forecast, WORDS, "=1+1")

    rows = re.findall(r"(\S+): win (\d+)%, draw (\d+)%, loss (\d+)%", chart.description)
    shown = {club: [int(figure) for figure in figures] for club, *figures in rows}
    assert shown["$x$"][0] == pytest.approx(100 * win, abs=1)
    assert [sum(figures) for figures in shown.values()] == [100] * (len(CLUBS) - 1)


@pytest.mark.slow
def test_a_finished_cup_is_ordered_and_coloured_by_round_reached():
    forecast = cup_forecast(FIRST_CYCLE + timedelta(weeks=6))

    shown = texts(ranking.strength_intervals(forecast, WORDS).svg())
    keys = effects.attack_defence(forecast, WORDS).keys

    stages = [key.label for key in keys]
    assert stages[:4] == ["Winner", "Final", "Semi-finals", "Quarter-finals"]
    assert len({key.style for key in keys}) == len(keys) == 6
    assert [text for text in shown if text in stages] == stages
    assert shown[shown.index("Winner") + 1] == forecast.cup[0].team
    assert effects.effect_pairs(forecast, WORDS) is None


@pytest.mark.slow
def test_a_race_ends_on_the_latest_chance(league):
    title = league.forecast.zones[0]
    favourite = max(league.forecast.season, key=lambda row: row.zones["title"])

    chart = timelines.race(league.history, title, WORDS)

    label = f"{round(100 * favourite.zones['title'])}% {favourite.team[:8]}"
    assert any(text.startswith(label) for text in texts(chart.svg()))
    assert "Title" in timelines.club_chances(league.history, favourite.team, [title], WORDS).description


@pytest.mark.slow
def test_a_race_that_many_have_won_names_those_who_are_still_in_it(league):
    zone, first = league.forecast.zones[0], league.history[0]
    chances = {f"Through {number}": 1 for number in range(9)} | {"Hopeful": 0.4}
    clubs = {club: ClubMoment(zones={zone.key: chance}) for club, chance in chances.items()}
    history = [Moment(as_of=first.as_of + timedelta(days), last_result=None, clubs=clubs) for days in (0, 7)]

    assert "40% Hopeful" in texts(timelines.race(history, zone, WORDS).svg())
    through = {club: club for club in clubs if club != "Hopeful"}
    assert timelines.race([moment.under(through) for moment in history], zone, WORDS) is None


@pytest.mark.slow
def test_there_is_no_chart_of_too_little(league):
    forecast, first = league.forecast, league.history[:1]

    assert timelines.race(first, forecast.zones[0], WORDS) is None
    assert timelines.club_chances(first, CLUBS[0], forecast.zones, WORDS) is None
    assert timelines.strength_history(forecast.teams[0], SETTINGS) is None
    assert timelines.against_expectation([], CLUBS[0], WORDS) is None
    assert checks.calibration([], WORDS) is None


@pytest.mark.slow
def test_strength_over_time_is_told_in_norwegian(league):
    history = [
        StrengthPoint(day=date(2025, month, 1), mean=mean, q05=mean - 0.2, q95=mean + 0.2)
        for month, mean in ((3, -0.1), (6, 0.25))
    ]
    team = league.forecast.teams[0].model_copy(update={"history": history, "name": "Brann"})

    chart = timelines.strength_history(team, wording_in("nb"))

    assert chart.description == "Brann: fra −0,10 den 1. mars 2025 til +0,25 den 1. juni 2025."


def test_expected_points_are_counted_from_the_clubs_own_side():
    def call(day, home, away, score):
        chances = (0.5, 0.3, 0.2)
        return Call(
            "", "", date(2025, 5, day), home, away, Score(*score), chances, None, 1, FIRST_CYCLE, True
        )

    calls = [call(1, "A", "B", (1, 1)), call(8, "C", "A", (0, 2)), call(9, "B", "C", (5, 0))]

    assert timelines.against_expectation(calls, "A", WORDS).description.endswith("4 won, 2.7 expected.")


def test_calibration_sets_what_was_said_beside_what_happened():
    forecasts = [((0.65, 0.22, 0.13), outcome) for outcome in [0] * 10 + [1] * 6 + [2] * 4]

    chart = checks.calibration(forecasts, WORDS)

    assert "about 65% 20 times, and it happened 50%" in chart.description
    assert "about 13% 20 times, and it happened 20%" in chart.description


def test_the_font_has_the_letters_of_european_clubs():
    def drawn(letter):
        text = f'<text y="24" font-size="24">{letter}</text>'
        return rasterise(f'<svg xmlns="http://www.w3.org/2000/svg" width="30" height="30">{text}</svg>')

    letters = "øşŚąłőčðğțΩЖ"

    assert len({drawn(letter) for letter in f"{letters}球 "}) == len(letters) + 2


@pytest.mark.slow
def test_a_rounds_picture_shows_each_match_with_its_chances(db, league, monkeypatch):
    story = load_round_story(db, league.rounds[-1], SETTINGS)
    assert png_size(round_picture(story, SETTINGS))[0] == 810
    monkeypatch.setattr("pitchcast.report.pictures.cards.rasterise", str.strip)

    shown = texts(round_picture(story, SETTINGS))

    figures = [int(text[:-1]) for text in shown if text.endswith("%")]
    assert set(CLUBS) | {"R&D <League> 2025"} <= set(shown)
    assert figures == pytest.approx([100 * p for line in story.lines for p in line.chances], abs=1)


@pytest.mark.slow
def test_a_large_rounds_picture_keeps_the_focus_club_and_counts_the_rest(db, monkeypatch):
    monkeypatch.setattr("pitchcast.report.pictures.cards.rasterise", str.strip)
    story = load_round_story(db, load_competition(db, CUP).rounds[0], SETTINGS)
    shown = texts(round_picture(story, SETTINGS))
    dropped = next(line for line in story.lines if line.home not in shown)
    lines = [replace(line, focus=line is dropped) for line in story.lines]

    shown = texts(round_picture(replace(story, lines=lines), SETTINGS))

    assert dropped.home in shown
    assert "and 8 more matches" in shown


@pytest.mark.slow
def test_a_link_preview_has_the_size_that_sites_ask_for(files):
    assert png_size(files[f"{LEAGUE}/preview.png"]) == (1200, 630)


@pytest.mark.slow
def test_a_link_preview_has_something_to_show_without_an_open_race(league, monkeypatch):
    monkeypatch.setattr("pitchcast.report.pictures.cards.rasterise", str.strip)

    finished = texts(preview_picture(cup_forecast(FIRST_CYCLE + timedelta(weeks=6)), SETTINGS))
    no_outlook = texts(preview_picture(league.forecast.model_copy(update={"season": ()}), SETTINGS))

    assert "Winner" in finished
    assert "Chance of beating a typical club" in no_outlook


@pytest.mark.slow
def test_the_prior_and_the_posterior_check_share_a_scale(league):
    forecast = league.forecast
    wide = forecast.checks.prior.model_copy(update={"q95": (0.9,) * len(forecast.checks.prior.q95)})
    forecast = forecast.model_copy(update={"checks": forecast.checks.model_copy(update={"prior": wide})})

    charts = checks.predictive(forecast, WORDS)

    prior, posterior = (
        [text for text in texts(charts[name].svg()) if re.fullmatch(r"\d+%", text or "")]
        for name in ("prior_check", "posterior_check")
    )
    assert prior == posterior != []
