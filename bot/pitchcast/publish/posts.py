"""What each kind of post says. `posted` holds the results that an earlier version told readers."""

from collections.abc import Sequence
from typing import NamedTuple

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.post import Scores
from pitchcast.publish.messages import PostText
from pitchcast.publish.rendering import render_post
from pitchcast.report import addresses
from pitchcast.report.documents.matches import record_sentence
from pitchcast.report.facts.clubs import focus_club
from pitchcast.report.facts.lines import MatchLine
from pitchcast.report.facts.news import News
from pitchcast.report.facts.races import races
from pitchcast.report.facts.reviews import record_of
from pitchcast.report.facts.seasons import SeasonStory, predicted_places
from pitchcast.report.facts.settled import round_deciders
from pitchcast.report.facts.stories import RoundStory
from pitchcast.report.facts.weeks import WeekStory
from pitchcast.report.text.wording import wording


class ChangedResult(NamedTuple):
    line: MatchLine
    was: str  # empty for a result that came late


def preview(story: RoundStory, settings: Settings, settled: Sequence[News] = ()) -> PostText:
    """`settled` is what has become certain since the last post."""
    deciders = round_deciders(story.forecast, story.lines, story.focus)
    page = _round_report(story)
    return render_post("preview", settings, page, story=story, settled=settled, deciders=deciders)


def review(story: RoundStory, settings: Settings, posted: Scores | None = None) -> PostText:
    scores, changes = _since(posted, story.lines)
    text = render_post("review", settings, _round_report(story), story=story, changes=changes)
    return text._replace(scores=scores)


def opening(forecast: Forecast, settings: Settings) -> PostText:
    page, focus = addresses.competition_page(forecast.competition), focus_club(forecast, settings)
    values = {"forecast": forecast, "races": races(forecast), "places": predicted_places(forecast)}
    return render_post("opening", settings, page, focus=focus, **values)._replace(most=1)


def closing(story: SeasonStory, settings: Settings) -> PostText:
    page, focus = addresses.record_page(story.forecast.competition), focus_club(story.forecast, settings)
    ending = {news.kind: list(news.clubs) for news in story.fates} | {
        "table": [f"{row.team} {row.points}" for row in story.forecast.table]
    }
    return render_post("closing", settings, page, story=story, focus=focus)._replace(scores=ending)


def week(story: WeekStory, settings: Settings, posted: Scores | None = None) -> PostText:
    page, (scores, changes) = addresses.week_report(story.week.monday), _since(posted, story.results)
    record = record_sentence(
        record_of([call for part in story.parts for call in part.calls]), wording(settings)
    )
    return render_post("week", settings, page, story=story, changes=changes, record=record)._replace(
        scores=scores
    )


def _since(posted: Scores | None, lines: Sequence[MatchLine]) -> tuple[Scores, list[ChangedResult]]:
    """Returns each match's scorelines as posted and then as of today, and the results that have changed."""
    history, changes = {}, []
    for line in lines:
        match = f"{line.match.key}|{line.match.day}"  # two clubs may meet in the league and the cup in a week
        told = posted.get(match, [""]) if posted else []
        history[match] = versions = told if told[-1:] == [line.scoreline] else [*told, line.scoreline]
        if len(versions) > 1:
            changes.append(ChangedResult(line, versions[-2]))
    return history, changes


def _round_report(story: RoundStory) -> str:
    return addresses.round_report(story.round.competition, story.round.id)
