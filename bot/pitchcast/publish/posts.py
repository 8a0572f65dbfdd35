"""The channel's posts, each as the Telegram messages that carry it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.post import Scores
from pitchcast.publish.rendering import render_post
from pitchcast.report import addresses
from pitchcast.report.facts.clubs import focus_club
from pitchcast.report.facts.lines import MatchLine
from pitchcast.report.facts.races import races
from pitchcast.report.facts.seasons import SeasonStory, predicted_places
from pitchcast.report.facts.settled import Settled, round_deciders
from pitchcast.report.facts.stories import RoundStory
from pitchcast.report.facts.weeks import WeekStory

_CONTINUED_ABOVE = "↑"


class Posted(NamedTuple):
    """An earlier version, which subscribers may have read."""

    scores: Scores | None  # None if they are not known
    messages: int
    captioned: bool = True


class Change(NamedTuple):
    line: MatchLine
    was: str  # empty for a result that came late


def preview(story: RoundStory, settings: Settings, settled: Sequence[Settled] = ()) -> list[str]:
    """`settled` is what has become certain since the last post."""
    deciders = round_deciders(story.forecast, story.lines, story.focus)
    page = _round_report(story)
    return render_post(
        "preview", settings, page, captioned=True, story=story, settled=settled, deciders=deciders
    )


def review(story: RoundStory, settings: Settings, posted: Posted | None = None) -> list[str]:
    changes = _changes(story.lines, posted)
    return _in_place_of(posted, "review", settings, _round_report(story), story=story, changes=changes)


def opening(forecast: Forecast, settings: Settings) -> list[str]:
    page, focus = addresses.competition_page(forecast.competition), focus_club(forecast, settings)
    values = {
        "forecast": forecast,
        "races": races(forecast),
        "places": predicted_places(forecast),
        "focus": focus,
    }
    return render_post("opening", settings, page, captioned=True, most=1, **values)


def closing(story: SeasonStory, settings: Settings, posted: Posted | None = None) -> list[str]:
    page, focus = addresses.record_page(story.forecast.competition), focus_club(story.forecast, settings)
    return _in_place_of(posted, "closing", settings, page, story=story, focus=focus)


def week(story: WeekStory, settings: Settings, posted: Posted | None = None) -> list[str]:
    report, changes = addresses.week_report(story.week.monday), _changes(story.results, posted)
    return _padded(render_post("week", settings, report, story=story, changes=changes), posted)


def scores(lines: Iterable[MatchLine], posted: Posted | None) -> Scores:
    """What was posted before, with today's scoreline after it wherever that is new."""
    history = {}
    for line in lines:
        earlier = posted.scores.get(_identity(line), [""]) if posted and posted.scores else []
        history[_identity(line)] = earlier if earlier[-1:] == [line.scoreline] else [*earlier, line.scoreline]
    return history


def _identity(line: MatchLine) -> str:
    # Two clubs may meet in the league and in the cup in one week.
    return f"{line.match.key}|{line.match.day}"


def _round_report(story: RoundStory) -> str:
    return addresses.round_report(story.round.competition, story.round.id)


def _changes(lines: Sequence[MatchLine], posted: Posted | None) -> list[Change]:
    history = scores(lines, posted)
    return [Change(line, versions[-2]) for line in lines if len(versions := history[_identity(line)]) > 1]


def _in_place_of(
    posted: Posted | None, name: str, settings: Settings, page: str, **values: object
) -> list[str]:
    """A post with a picture. An edit keeps its form, and adds no message that it can do without."""
    captioned, most = (posted.captioned, posted.messages) if posted else (True, None)
    return _padded(render_post(name, settings, page, captioned=captioned, most=most, **values), posted)


def _padded(parts: list[str], posted: Posted | None) -> list[str]:
    """A bot cannot delete an old message, so one that is no longer needed points to the one before it."""
    return parts + [_CONTINUED_ABOVE] * ((posted.messages if posted else 0) - len(parts))
