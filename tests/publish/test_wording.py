import re
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchcast.domain.match import Match
from pitchcast.domain.round_names import read_round
from pitchcast.report.facts.lines import MatchLine
from pitchcast.report.templating import environment
from pitchcast.report.text.football import outcome_names
from pitchcast.report.text.percentages import percent, percents, whole_percentages
from pitchcast.report.text.wording import wording_in

ENGLISH, BOKMAL = wording_in("en", "Europe/Oslo"), wording_in("nb", "Europe/Oslo")


@given(st.lists(st.floats(1e-6, 1), min_size=2, max_size=24))
def test_percentages_add_up_and_stay_within_a_point(weights):
    chances = [weight / sum(weights) for weight in weights]
    whole = whole_percentages(chances)

    assert sum(whole) == 100
    assert all(abs(shown - 100 * chance) < 1 for shown, chance in zip(whole, chances, strict=True))


def test_only_certainty_reads_as_certain():
    assert [percent(p) for p in (0, 1e-9, 0.006, 0.29, 0.996, 1)] == [
        "0%",
        "<1%",
        "1%",
        "29%",
        ">99%",
        "100%",
    ]
    assert percents([0.997, 0.002, 0.001]) == [">99%", "<1%", "<1%"]


def test_numbers_follow_the_language():
    assert (ENGLISH.number(-1234.56, 1), BOKMAL.number(-1234.56, 1)) == ("−1,234.6", "−1\xa0234,6")
    assert (ENGLISH.signed(-0.001, 2), ENGLISH.signed(3)) == ("0.00", "+3")
    assert BOKMAL.percent(0.45) == "45\xa0%"


def test_kickoffs_are_local_on_both_sides_of_a_clock_change():
    assert ENGLISH.kickoff(datetime(2022, 10, 29, 22, 30, tzinfo=UTC)) == "Sun 30 Oct 00:30"
    assert BOKMAL.kickoff(datetime(2022, 10, 30, 16, tzinfo=UTC)) == "søn. 30. okt. 17:00"
    assert ENGLISH.kickoff(date(2022, 11, 12)) == "Sat 12 Nov"
    assert BOKMAL.kickoff(None) == "Dato ikke fastsatt"


@pytest.mark.parametrize("name", ["Matchday 12", "runde 12", "12. Spieltag", "12", "Regular Season - 12"])
def test_numbered_rounds_read_alike(name):
    assert (ENGLISH.round_name(read_round(name).shown), BOKMAL.round_name(read_round(name).shown)) == (
        "Round 12",
        "Runde 12",
    )


def test_cup_rounds_are_translated_and_unknown_names_stay():
    names = ["QUARTER_FINALS", "Achtelfinale", "Third round", "Finals, Round of 16", "Harbour round"]
    assert [BOKMAL.round_name(read_round(name).shown) for name in names] == [
        "Kvartfinaler",
        "Åttedelsfinaler",
        "Runde 3",
        "Åttedelsfinaler",
        "Harbour round",
    ]


def render(folder, name, source, **values):
    (folder / name).write_text(source, encoding="utf-8")
    return environment(wording_in("en", "UTC", folder)).get_template(name).render(values)


@pytest.mark.parametrize(
    ("name", "escaped"),
    [("a.html", "*A* &amp; &lt;B&gt;"), ("a.md", r"\*A\* & \<B>"), ("a.txt", "*A* & <B>")],
)
def test_values_are_escaped_once_for_the_kind_of_template(tmp_path, name, escaped):
    source = '{% macro m(x) %}*{{ x }}*{% endmacro %}{{ x }}|{{ m(x) }}|{{ _("*%(x)s*", x=x) }}'
    source += "|{% trans %}{{ x }}{% endtrans %}"

    assert render(tmp_path, name, source, x="*A* & <B>") == f"{escaped}|*{escaped}*|*{escaped}*|{escaped}"


def test_a_club_name_starts_no_markdown_list(tmp_path):
    assert render(tmp_path, "a.md", "- {{ club }}", club="1. FC Köln") == r"- 1\. FC Köln"


def test_the_operators_catalogue_outranks_the_built_in_one(tmp_path):
    (tmp_path / "locale" / "nb").mkdir(parents=True)
    (tmp_path / "locale" / "nb" / "mine.po").write_text(
        'msgid "Final"\nmsgstr "Cupfinalen på Ullevål"\n', "utf-8"
    )

    assert wording_in("nb", "UTC", tmp_path).round_name("Final") == "Cupfinalen på Ullevål"


def test_a_compiled_template_is_not_shared_between_languages(tmp_path):
    (tmp_path / "a.html").write_text("{{ 0.5|percent }}")
    shown = [
        environment(wording_in(language, "UTC", tmp_path)).get_template("a.html").render()
        for language in ("en", "nb")
    ]
    assert shown == ["50%", "50\xa0%"]


def test_a_zone_keeps_its_capitals_in_a_sentence_only_if_it_is_a_name():
    names = ["Top four", "Relegation play-off", "Champions League", "Europe", "UCL"]
    assert [*map(ENGLISH.mid_sentence, names)] == ["top four", "relegation play-off", *names[2:]]


def test_nations_are_teams_in_a_tournament_in_both_languages():
    english, bokmal = (wording_in(language).about(national=True) for language in ("en", "nb"))
    message = "%(club)s %(result)s, the biggest win of the season."

    assert english.gettext(message) == "%(club)s %(result)s, the biggest win of the tournament."
    assert bokmal.gettext(message) == "%(club)s %(result)s, turneringens største seier."
    assert [words.gettext("Against a typical club") for words in (english, bokmal)] == [
        "Against a typical team",
        "Mot et typisk lag",
    ]


def test_no_norwegian_message_about_nations_speaks_of_a_club():
    bokmal = wording_in("nb").about(national=True)
    messages = (key for key in bokmal.catalogue._catalog if isinstance(key, str))
    assert [
        text for text in map(bokmal.gettext, messages) if re.search("klubb|sesong", text, re.IGNORECASE)
    ] == []


def test_nobody_is_at_home_on_neutral_ground():
    line = MatchLine(Match("Spain", "England", neutral=True))
    assert outcome_names([line], wording_in("en")) == ("First team wins", "Draw", "Second team wins")
