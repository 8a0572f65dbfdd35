import re

import pytest

from pitchcast.config.presets import catalog
from pitchcast.config.presets.catalog import club_names, listed_countries
from pitchcast.domain.outlook import Decider, Need, Verdict
from pitchcast.publish.messages import plain_text
from pitchcast.publish.telegram.bot.answers import answer_question
from pitchcast.publish.telegram.bot.directory import ClubDirectory, find
from pitchcast.publish.telegram.bot.replies import Replies
from pitchcast.report.facts.clubs import focus_club
from pitchcast.simulate.outlook.whole import table_so_far
from pitchcast.store import archive, forecasts
from pitchcast.store.competition import StoredCompetition


@pytest.fixture
def competitions(played):
    firsts = (archive.load_rounds(played.db, key)[0] for key in ("demo", "demo-cup"))
    return [
        StoredCompetition(played.db, forecasts.find_entry(played.db, first.preview_forecast))
        for first in firsts
    ]


@pytest.fixture
def ask(played, competitions):
    def ask(command, argument=""):
        parts, buttons = answer_question(
            Replies(ClubDirectory(competitions), played.settings, played.now), command, argument
        )
        played.queue(f"question {len(played.channel)}", *parts)
        assert played.deliver() == 1 + len(parts)
        return plain_text("\n".join(parts)) + "".join(f"[{button.label}]" for button in buttons)

    return ask


@pytest.mark.slow
def test_next_gives_one_round(ask):
    assert len(re.findall(r"\d+% · \d+% · \d+%", ask("next"))) == 6
    assert "No coming match" in ask("next", "cup")


@pytest.mark.slow
def test_table_gives_every_club_or_a_cups_favourites(ask):
    assert len(re.findall(r"^\s?\d+ .{15} 14 ", ask("table"), re.MULTILINE)) == 12
    assert "To win the cup" in ask("table", "demo cup")
    assert "[Demo League][Demo Cup]" in ask("table", "<zzz>")


@pytest.mark.slow
def test_team_forgives_spelling_and_asks_when_in_doubt(ask):
    answer = ask("team", "ashcome rovers")
    assert re.match(r"Ashcombe Rovers\nDemo League: \d+(st|nd|rd|th) with", answer) and "Demo Cup" in answer
    assert "Which one" in ask("team", "rovers")
    assert "no club called “<b>”" in ask("team", "<b>")
    assert "[Demo League][Demo Cup]" in ask("team") and "[Ashcombe Rovers]" in ask("team", "demo league")


@pytest.mark.slow
@pytest.mark.parametrize(
    "typed",
    [
        "Ashcombe Rovers Brackwater Athletic",
        "ashcombe rov vs brackwater ath",
        "ashcomberovers-brackwaterathletic",
    ],
)
def test_match_finds_both_clubs(ask, typed):
    chances = re.search(
        r"Ashcombe Rovers (\d+)%\nDraw (\d+)%\nBrackwater Athletic (\d+)%", ask("match", typed)
    )
    assert sum(map(int, chances.groups())) == 100


@pytest.mark.slow
def test_match_needs_two_clubs(ask):
    assert "two clubs" in ask("match") and ask("match").count("[") == 8
    assert "two clubs" in ask("match", "Ashcombe Rovers, Ashcombe Rovers")


@pytest.mark.slow
def test_answers_come_in_bokmal(played, ask):
    played.configure(language="nb")
    assert "Lørdag 12. juli" in ask("next") and "Seriegull" in ask("table") and "spilltips" in ask("help")


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("bodo", ["Bodø/Glimt"]),
        ("man utd", ["Manchester United"]),
        ("man", ["Manchester United", "Manchester City"]),
        ("x", []),
    ],
)
def test_clubs_are_found_by_parts_and_other_spellings(typed, found):
    clubs = {"Bodø/Glimt": (), "Manchester United": ("Man Utd",), "Manchester City": ()}
    assert find(typed, {club: (club, *others) for club, others in clubs.items()}).keys == found


@pytest.mark.slow
def test_the_focus_club_may_be_given_by_a_presets_alias_but_is_never_guessed(played, competitions):
    team = (
        competitions[0].forecast.teams[0].model_copy(update={"name": "Manchester United", "source_names": ()})
    )
    forecast = competitions[0].forecast.model_copy(update={"competition": "premier-league", "teams": (team,)})

    for typed, found in (("Man United", "Manchester United"), ("Manchester", None)):
        played.configure(focus_club=typed)
        assert focus_club(forecast, played.settings) == found


@pytest.mark.slow
def test_a_league_that_splits_has_its_table(competitions, ask):
    answers, inputs = [], forecasts.load_inputs(competitions[0].db, competitions[0].entry.id)
    for change in ({}, {"season": (), "zones": (), "standings": table_so_far(inputs)}):
        competitions[0] = _with_forecast(competitions[0], **change)
        answers.append(
            (re.findall(r"^\s?\d+ .{22}", ask("table"), re.MULTILINE), ask("team", "ashcombe rov"))
        )

    (table, team), (split_table, split_team) = answers
    assert len(table) == 12 and split_table == table
    assert split_team.splitlines()[:2] == team.splitlines()[:2]


@pytest.mark.slow
def test_with_nothing_fitted_the_table_names_no_favourite(competitions, ask):
    competitions[0] = _with_forecast(competitions[0], matches_fitted=0)
    answer = ask("table")
    assert "rates every club alike" in answer and "%" not in answer


def _with_forecast(stored, **fields):
    changed = StoredCompetition(stored.db, stored.entry)
    vars(changed)["forecast"] = stored.forecast.model_copy(update=fields)
    return changed


@pytest.mark.slow
def test_a_name_alone_is_a_question(ask):
    assert ask("", "ashcombe rovers") == ask("team", "ashcombe rovers")
    assert ask("", "demo cup") == ask("table", "demo cup")
    assert ask("", "ashcombe rovers brackwater athletic") == ask("match", "ashcombe rov, brackwater ath")
    assert "I know no club" in ask("", "good evening")


@pytest.mark.slow
def test_match_gives_goals_and_scores_whether_or_not_it_is_scheduled(ask, competitions):
    league = competitions[0]
    played, coming = league.matches[0], league.forecast.fixtures[0]
    for match, when in ((played, "if they met today"), (coming, "Sat 12 Jul")):
        answer = ask("match", f"{match.home} v {match.away}")
        assert when in answer and re.search(
            r"goals: \d.\d – \d.\d\nLikeliest scores:( \d–\d[^,\n]*,?){3}\n", answer
        )
    assert ask("match", coming.home) == answer

    pairings = league.forecast.head_to_head
    host, visitor = map(pairings.clubs.index, (coming.home, coming.away))
    assert pairings.expected_home_goals[host][visitor] == pytest.approx(coming.expected_home_goals, abs=0.06)
    assert pairings.likeliest_scores[host][visitor].split() == [
        f"{s.home}-{s.away}" for s in coming.likeliest_scores[:3]
    ]


@pytest.mark.slow
def test_a_match_says_what_it_can_settle_and_a_later_one_does_not(ask, competitions):
    first = competitions[0].forecast.fixtures[0]
    later = next(each for each in competitions[0].forecast.fixtures[1:] if each.home == first.home)
    verdict = Verdict(kind="champions", zone="title", place=1)
    decider = Decider(
        team=first.home, verdict=verdict, ways=[[Need(club=first.home, match=first.key, results="W")]]
    )
    competitions[0] = _with_forecast(competitions[0], deciders=(decider,))
    assert f"{first.home} are champions if they win." in ask("match", first.home)
    assert "champions if" not in ask("match", f"{later.home} v {later.away}")


@pytest.mark.slow
def test_results_and_ratings(ask, competitions):
    league = competitions[0]
    last = [match for match in league.matches if match.decided][-1]
    result = f"{last.home} {last.score.home}–{last.score.away} {last.away}"
    assert result in ask("results") and result in ask("results", last.home)
    assert len(re.findall(r"^\s?\d+ .{15} +[+−]?0.\d\d$", ask("ratings"), re.MULTILINE)) == 12


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "club"),
    [("Godset", "Strømsgodset"), ("enga", "Vålerenga"), ("RBK", "Rosenborg"), ("Spurs", "Tottenham Hotspur")],
)
def test_short_names(competitions, typed, club):
    names = [*club_names("Norway"), *club_names("England")]
    teams = [competitions[0].forecast.teams[0].model_copy(update={"name": name}) for name in names]
    stored = _with_forecast(competitions[0], teams=teams, competition="premier-league")
    assert ClubDirectory([stored]).find_clubs(typed) == (1, [club])


def test_every_short_name_is_of_a_listed_club():
    listed = {club for country in listed_countries() for club in club_names(country)}
    assert catalog._read("nicknames.yaml").keys() - listed == set()
