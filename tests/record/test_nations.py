"""National teams are shown in the channel's language."""

import pytest

from pitchcast.config.load import load_config
from pitchcast.domain.match import Match, Score
from pitchcast.record.merge import merge_feeds
from tests.support.merging import SEASON, feed

PAIRINGS = [("Germany", "Scotland"), ("Czechia", "England"), ("Bosnia & Herzegovina", "Norway")]
DAY = SEASON[0].day
FEED = feed([Match(*pairing, DAY, score=Score(1, 0)) for pairing in PAIRINGS])


def merged(tmp_path, language, entry="", earlier=None):
    config = tmp_path / "config.yaml"
    config.write_text(f"language: {language}\ncompetitions: [{{preset: euro, ratings_from: [], {entry}}}]\n")
    return merge_feeds(load_config(config).competitions[0], [FEED], earlier=earlier)


def test_a_change_of_language_renames_the_teams_and_keeps_their_ids(tmp_path):
    english = merged(tmp_path, "en")
    bokmal = merged(tmp_path, "nb", earlier=english)

    assert set(bokmal.clubs) == {
        "Tyskland",
        "Skottland",
        "Tsjekkia",
        "England",
        "Bosnia-Hercegovina",
        "Norge",
    }
    assert bokmal.clubs["Norge"].id == english.clubs["Norway"].id
    assert {match.key for match in bokmal.matches} == {match.key for match in english.matches}
    assert bokmal.find_club("Germany") == "Tyskland"


@pytest.mark.parametrize("listed", ["Germany", "Tyskland"])
def test_the_operators_name_outranks_the_languages(tmp_path, listed):
    results = merged(tmp_path, "nb", f"aliases: {{Deutschland: [{listed}]}}")
    assert {"Deutschland", "Norge"} <= set(results.clubs)
