"""What each kind of post says, rendered from `templates/posts` to the subset of HTML that chats are handed.

`posted` holds the results that an earlier version of the post told readers.
"""

from collections.abc import Iterable, Sequence

import jinja2

from pitchcast.config.settings import Settings
from pitchcast.domain.errors import InputError
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.post import CLAIMS, Scores
from pitchcast.publish.messages import INDENT, PostText, whole
from pitchcast.report import addresses
from pitchcast.report.documents.sentences import record_sentence
from pitchcast.report.facts.clubs import focus_club
from pitchcast.report.facts.lines import ChangedResult, MatchLine
from pitchcast.report.facts.news import SETTLED, News
from pitchcast.report.facts.races import is_over, races
from pitchcast.report.facts.reviews import record_of
from pitchcast.report.facts.seasons import SeasonStory, predicted_places
from pitchcast.report.facts.settled import round_deciders
from pitchcast.report.facts.stories import RoundStory, WeekStory
from pitchcast.report.templating import environment
from pitchcast.report.text.wording import wording


def preview(
    story: RoundStory, settings: Settings, settled: Sequence[News] = (), posted: Scores | None = None
) -> PostText:
    """`settled` is what has become certain since the last post."""
    deciders = round_deciders(story.forecast, story.lines, story.focus)
    claims, retracts = _claims_since(posted, [(settled, story.forecast)])
    values = {"story": story, "settled": settled, "deciders": deciders, "retracts": retracts}
    return _render("preview", settings, _round_report(story), **values)._replace(scores=claims)


def review(story: RoundStory, settings: Settings, posted: Scores | None = None) -> PostText:
    scores, changes = _since(posted, story.lines)
    assert story.review
    claims, retracts = _claims_since(posted, [(story.review.headlines, story.review.forecast)])
    text = _render("review", settings, _round_report(story), story=story, changes=changes, retracts=retracts)
    return text._replace(scores=scores | claims)


def opening(forecast: Forecast, settings: Settings) -> PostText:
    page, focus = addresses.competition_page(forecast.competition), focus_club(forecast, settings)
    values = {"forecast": forecast, "races": races(forecast), "places": predicted_places(forecast)}
    return _render("opening", settings, page, focus=focus, **values)._replace(most=1)


def closing(story: SeasonStory, settings: Settings) -> PostText:
    page, focus = addresses.record_page(story.forecast.competition), focus_club(story.forecast, settings)
    ending = {news.kind: list(news.clubs) for news in story.fates} | {
        "table": [f"{row.team} {row.points}" for row in story.forecast.table]
    }
    over = is_over(story.forecast)
    text = _render("closing", settings, page, story=story, focus=focus, over=over)
    return text._replace(scores=ending if over else {})


def week(story: WeekStory, settings: Settings, posted: Scores | None = None) -> PostText:
    page, (scores, changes) = addresses.week_report(story.week.monday), _since(posted, story.results)
    calls = [call for part in story.parts for call in part.calls]
    record = record_sentence(record_of(calls), wording(settings))
    claims, retracts = _claims_since(posted, [(part.untold, part.forecast) for part in story.parts])
    text = _render("week", settings, page, story=story, changes=changes, record=record, retracts=retracts)
    return text._replace(scores=scores | claims)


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


def _claims_since(
    posted: Scores | None, told: Iterable[tuple[Sequence[News], Forecast]]
) -> tuple[Scores, bool]:
    """Returns what each version of a post has called settled, and whether any of that is now taken back."""
    claims = sorted(
        f"{forecast.competition}/{each.kind}/{each.zone and each.zone.key}/{team.id}"
        for news, forecast in told
        for each in news
        for team in forecast.teams
        if each.kind in (*SETTLED, "finished") and team.name in each.clubs
    )
    earlier = (posted or {}).get(CLAIMS, [])
    versions = earlier if earlier[-1:] == [" ".join(claims)] else [*earlier, " ".join(claims)]
    return {CLAIMS: versions} if any(versions) else {}, not set(claims) >= set(" ".join(versions).split())


def _round_report(story: RoundStory) -> str:
    return addresses.round_report(story.round.competition, story.round.id)


def _render(name: str, settings: Settings, page: str | None = None, **values: object) -> PostText:
    """Renders the template twice, without and with `brief`."""
    full, brief = (render_text(name, settings, page, brief=brief, **values) for brief in (False, True))
    return PostText(full, brief)


def render_text(name: str, settings: Settings, page: str | None, /, **values: object) -> str:
    """`page` is the address on the site that the text links to, as `link`."""
    values["link"] = page and addresses.absolute(page, settings.site.base_url)
    national = getattr(values.get("story") or values.get("forecast"), "national", False)
    try:
        template = environment(wording(settings, national)).get_template(f"posts/{name}.html")
        text = template.render(values, indent=INDENT, timezone=settings.timezone)
    except Exception as error:  # an operator's template can fail in any way that Python can
        if not settings.templates_dir:
            raise
        syntax = isinstance(error, jinja2.TemplateSyntaxError) and error
        place = f" (line {syntax.lineno} of {syntax.name})" if syntax else ""
        raise InputError(f"The template posts/{name}.html cannot be used{place}: {error}") from error
    if not whole(text):
        raise InputError(f"The template posts/{name}.html gives an empty post.")
    return text
