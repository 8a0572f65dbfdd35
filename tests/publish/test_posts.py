import re
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from pitchcast.cli.posts import approve
from pitchcast.config.settings import Settings
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Score, Status
from pitchcast.publish import posts
from pitchcast.publish.approval import open_posts
from pitchcast.publish.channel import queue_preview, queue_review, queue_week
from pitchcast.publish.messages import plain_text
from pitchcast.publish.printing import Printer
from pitchcast.store import archive, forecasts
from pitchcast.store.stories import load_round_story
from tests.support.channel import messages
from tests.support.fake_telegram import ADMIN, CHANNEL

pytestmark = pytest.mark.slow

MONDAY = datetime(2025, 7, 14, 10, tzinfo=UTC)


def round_of(station, competition="demo", index=0):
    return archive.load_rounds(station.db, competition)[index]


def changed(round_, index, **fields):
    matches = list(round_.matches)
    matches[index] = matches[index]._replace(**fields)
    return round_.model_copy(update={"matches": tuple(matches), "revision": round_.revision + 1})


def review_text(station, round_):
    return plain_text(
        "\n".join(
            messages(posts.review(load_round_story(station.db, round_, station.settings), station.settings))
        )
    )


def post_review(station, round_):
    station.now = MONDAY
    queue_review(station.db, round_, station.settings, station.now)
    station.deliver()


def test_a_preview_is_one_message_with_its_picture_local_times_and_link(played):
    round_ = round_of(played)
    for _ in range(2):
        queue_preview(played.db, round_, played.settings, played.now)
        played.deliver()

    (message,) = played.telegram.chats[CHANNEL]
    assert message.photo and "Demo League · Round 15" in message.text and "The big one" in message.text
    assert all(f"17:00 {match.home} – {match.away}" in message.text for match in round_.matches)
    triples = re.findall(r"(\d+)% · (\d+)% · (\d+)%", message.text)
    assert [sum(map(int, triple)) for triple in triples] == [100] * 6
    assert 'href="https://example.org/forecasts/demo/rounds/2025-07-12.html"' in message.html


def test_there_is_no_link_without_a_base_url(played):
    assert (
        "<a " not in posts.preview(load_round_story(played.db, round_of(played), Settings()), Settings()).full
    )


def test_the_key_match_is_the_one_with_most_at_stake(played):
    story = load_round_story(played.db, round_of(played), played.settings)
    assert story.key_match.fixture.stakes.importance == pytest.approx(
        max(line.fixture.stakes.importance for line in story.lines), abs=0.01
    )


def test_a_review_grades_the_chances_that_the_preview_showed(played):
    round_ = round_of(played)
    story = load_round_story(played.db, round_, played.settings)
    preview, review = (
        plain_text(messages(posts.preview(story, played.settings))[0]),
        review_text(played, round_),
    )

    for match in round_.matches:
        shown = re.search(rf"{match.home} – {match.away}\n\s(.*)", preview)[1].split(" · ")
        assert (
            f"{match.home} {match.score.home}–{match.score.away} {match.away} · {shown[match.score.outcome]}"
            in review
        )
    assert story.review.record.sealed.called == review.count("✅") - 1
    assert all(heading in review for heading in ("Title", "Relegation"))


def test_sealed_and_reconstructed_forecasts_are_counted_apart(played):
    last = round_of(played, index=-1)
    played.db.execute("UPDATE forecasts SET sealed = 0 WHERE id = ?", (round_of(played).preview_forecast,))
    record = load_round_story(played.db, last, played.settings).review.record

    assert (record.reconstructed.matches, record.sealed.matches) == (6, 42)
    assert "reconstructed" in review_text(played, last)


def test_the_last_review_crowns_the_champion(played):
    last = round_of(played, index=-1)
    table = forecasts.load_forecast(played.db, last.review_forecast).season

    assert f"{table[0].team} end the season as champions, " in review_text(played, last)
    assert f"{table[-2].team} and {table[-1].team} are relegated." in review_text(played, last)
    assert "champions" not in review_text(played, round_of(played))


def test_postponed_awarded_and_unforeseen_matches_are_listed_but_not_graded(played):
    round_ = changed(round_of(played), 0, score=None, status=Status.POSTPONED)
    round_ = changed(changed(round_, 1, status=Status.AWARDED), 2, home="Newcomers")
    review = review_text(played, round_)

    assert f"{round_.matches[0].home} – {round_.matches[0].away}: postponed" in review
    assert "· awarded" in review and "▫️ Newcomers" in review
    assert len(re.findall(r"^[✅❌] ", review, re.MULTILINE)) == 3


def test_a_match_that_the_preview_did_not_list_takes_the_pairings_chances(played):
    round_ = changed(round_of(played), 0, meeting=2)
    story = load_round_story(played.db, round_, played.settings)

    (line,) = (line for line in story.lines if line.fixture is None)
    assert line.chances == story.forecast.head_to_head.between(line.home, line.away).chances


def test_a_league_without_a_season_outlook_still_gets_its_posts(played, monkeypatch):
    load = forecasts.load_forecast

    def without_outlook(db, forecast_id):
        forecast = load(db, forecast_id)
        fixtures = tuple(fixture.model_copy(update={"stakes": None}) for fixture in forecast.fixtures)
        return forecast.model_copy(update={"season": (), "fixtures": fixtures})

    monkeypatch.setattr(forecasts, "load_forecast", without_outlook)
    queue_preview(played.db, round_of(played), played.settings, played.now)
    played.deliver()
    post_review(played, round_of(played))

    assert "The big one" in played.channel[0] and "Title" not in played.channel[1]


def test_a_cup_round_says_who_went_through_and_who_is_favourite(played):
    round_ = round_of(played, "demo-cup")
    story = load_round_story(played.db, round_, played.settings)
    preview, review = messages(posts.preview(story, played.settings))[0], review_text(played, round_)

    assert "Demo Cup · Quarter-finals" in preview and "To go through" in preview
    favourites = dict(re.findall(r"^(\D+) (\d+)%", review.partition("To win the cup")[2], re.MULTILINE))
    winners = {line.through for line in story.lines}
    assert (
        len(winners) == 4
        and sum(int(shown) for club, shown in favourites.items() if club.strip() in winners) == 100
    )


def test_the_focus_club_is_found_however_it_is_spelt(played):
    club = round_of(played).matches[0].away
    played.configure(focus_club=club.upper().replace(" ", "-"), language="nb")

    review = review_text(played, round_of(played))
    assert re.search(rf"⭐ {club}: \d+\.-plass med \d+ poeng", review)
    assert "Runde 15: slik gikk det" in review and "\xa0%" in review


@pytest.mark.parametrize("club", ["Brighton & Hove <Albion>", "*Stars*", "$x$", "../x", "=1+1", "<hr>%(x)s"])
def test_a_clubs_name_stays_text(played, club):
    round_ = changed(round_of(played), 0, home=club)
    queue_preview(played.db, round_, played.settings, played.now)
    played.deliver()
    post_review(played, round_)
    post_review(played, changed(round_, 0, score=Score(9, 9)))

    assert [text.count(club) for text in played.channel] == [1, 2]


def test_a_corrected_score_edits_the_review_and_says_what_changed(played):
    round_ = changed(round_of(played), 0, score=Score(0, 0))
    post_review(played, round_)
    post_review(played, changed(round_, 0, score=Score(2, 0)))

    (text,) = played.channel
    match = round_.matches[0]
    assert f"Corrected: {match.home} 2–0 {match.away}, earlier given as 0–0." in text
    assert played.telegram.chats[CHANNEL][0].photo and ("editMessageMedia", None) in played.telegram.calls
    assert played.db.execute("SELECT count(picture) FROM messages").fetchone()[0] == 0


def test_a_review_that_was_posted_as_text_stays_text(played):
    round_ = changed(round_of(played), 0, score=Score(0, 0))
    queue_review(played.db, round_, played.settings, MONDAY)
    played.db.executescript("UPDATE posts SET captioned = 0; UPDATE messages SET picture = NULL")
    played.now = MONDAY
    played.deliver()
    post_review(played, changed(round_, 0, score=Score(2, 0)))

    (message,) = played.telegram.chats[CHANNEL]
    assert "Corrected" in message.text and not message.photo


def test_corrections_that_overfill_a_caption_add_no_message(played):
    post_review(played, round_ := round_of(played))
    for index in range(6):
        round_ = changed(round_, index, score=Score(9, 8))
    post_review(played, round_)

    (text,) = played.channel
    assert text.count("9–8") >= 12 and "Relegation" not in text and text.endswith("The full review")


def test_a_late_result_edits_the_review(played):
    whole = round_of(played)
    post_review(played, changed(whole, 0, score=None, status=Status.SCHEDULED))
    assert "no result yet" in played.channel[0]
    post_review(played, whole.model_copy(update={"revision": 9}))

    (text,) = played.channel
    assert "Updated with a late result." in text and "no result yet" not in text

    post_review(played, changed(whole.model_copy(update={"revision": 9}), 0, score=Score(8, 8)))
    assert "earlier given as {}–{}.".format(*whole.matches[0].score) in played.channel[0]


def test_a_correction_before_sending_leaves_no_trace(played):
    queue_review(played.db, round_of(played), played.settings, MONDAY)
    post_review(played, changed(round_of(played), 0, score=Score(7, 7)))

    (text,) = played.channel
    assert "7–7" in text and "Corrected" not in text


def test_old_news_expires_and_the_operator_hears_of_it_once(played):
    played.now = MONDAY + timedelta(days=7)
    queue_preview(played.db, round_of(played), played.settings, played.now)
    queue_review(played.db, round_of(played), played.settings, played.now)
    queue_week(played.db, archive.load_weeks(played.db, MONDAY.date())[0], played.settings, played.now)
    played.deliver()

    assert played.channel == [] and len(played.admin) == 1
    assert [post.state for post in open_posts(played.db, played.now)] == ["expired"] * 3


def test_the_weekly_post_looks_back_and_ahead(played):
    played.now = MONDAY
    queue_week(played.db, archive.load_weeks(played.db, MONDAY.date())[0], played.settings, played.now)
    played.deliver()

    (text,) = played.channel
    assert re.search(r"7\W+13 Jul", text) and " of 6." in text and text.count("⚽") == 3


def test_a_held_post_is_shown_to_the_operator_and_released_by_the_command(played, tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text("competitions:\n  - preset: eliteserien\n")

    def command(*arguments):
        options = ["-c", str(config), "--now", played.now.isoformat()]
        return CliRunner().invoke(approve, [*arguments, *options])

    played.configure(approval=True)
    queue_preview(played.db, round_of(played), played.settings, played.now)
    played.deliver()
    proof, request = played.telegram.chats[ADMIN]
    assert played.channel == [] and "/approve 1" in request.text
    assert "waits for approval" in command().output and "The big one" in command("1", "--show").output
    assert "waits for approval" in str(command("1", "--sent").exception)
    assert "no post 2" in str(command("2").exception)
    assert command("1", "--sent", "--drop").exit_code == command("--drop").exit_code == 2

    assert command("1").exit_code == 0
    played.deliver()
    (posted,) = played.telegram.chats[CHANNEL]
    assert (posted.html, posted.photo) == (proof.html, proof.photo)
    assert command().output == "No post is open.\n"


def test_printing_shows_the_post_and_sends_nothing(played, capsys):
    played.configure(approval=True, admin_chat_id=None)
    queue_preview(played.db, round_of(played), played.settings, played.now)
    Printer(played.db, played.settings).print_due(played.settings.telegram, played.now)
    assert capsys.readouterr().out == ""
    Printer(played.db, played.settings).print_due(played.settings.telegram, played.now, waiting_too=True)
    played.configure()
    for _ in range(2):
        Printer(played.db, played.settings).print_due(played.settings.telegram, played.now)

    printed = capsys.readouterr().out
    assert printed.count("The full preview: https://example.org/") == 2 and "<b>" not in printed
    assert "once approved" in printed and played.telegram.calls == []


def test_a_template_can_be_overridden_and_a_broken_one_is_named(played, tmp_path):
    (tmp_path / "posts").mkdir()
    (tmp_path / "posts" / "review.html").write_text(
        '{% include "built-in/posts/review.html" %}\nUp the Rovers!'
    )
    (tmp_path / "posts" / "preview.html").write_text("{{ story.nmae }}")
    played.configure(templates_dir=tmp_path)

    assert review_text(played, round_of(played)).endswith("Up the Rovers!")
    with pytest.raises(InputError, match=r"posts/preview\.html.*nmae"):
        queue_preview(played.db, round_of(played), played.settings, played.now)
