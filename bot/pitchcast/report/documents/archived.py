"""The reports of the archive. Each draws only on the forecasts of its own time."""

from collections.abc import Sequence
from datetime import timedelta

from pitchcast.domain.forecast import Forecast
from pitchcast.report import addresses
from pitchcast.report.charts.chart import Chart
from pitchcast.report.charts.effects import attack_defence
from pitchcast.report.documents import matches, sentences, standings
from pitchcast.report.documents.document import Block, Document, Figure, Heading, Paragraph, Section
from pitchcast.report.documents.workings import notices, workings
from pitchcast.report.facts.lines import biggest_surprise
from pitchcast.report.facts.races import tells_clubs_apart
from pitchcast.report.facts.stories import Review, RoundStory
from pitchcast.report.facts.weeks import CompetitionWeek, WeekStory
from pitchcast.report.text.wording import Wording


def round_document(story: RoundStory, words: Wording) -> Document:
    _ = words.gettext
    round_, forecast, review = story.round, story.forecast, story.review
    key = round_.competition
    remarks = notices(forecast, story.sealed, words) + _corrected(round_.corrected, words)
    remarks += filter(None, [_about_the_review(story, words)])
    key_match = story.key_match if len(story.lines) > 1 else None
    over = round_.reviewed_at is not None
    if review:
        summary = [
            sentences.winner_sentence(review.champion if review.newly_crowned else None, forecast, words),
            matches.verdict_sentence(story.lines, words),
            matches.surprise_sentence(review.surprise, words),
        ]
    elif over:
        summary = [matches.verdict_sentence(story.lines, words)]
    else:
        count = words.ngettext(
            "Our forecast for %(num)d match.", "Our forecasts for %(num)d matches.", len(story.lines)
        )
        summary = [count % {"num": len(story.lines)}, matches.key_match_sentence(key_match, words)]
    figure = Figure(round_figure(story, words), addresses.round_report(key, round_.id, "svg"))
    sections = [
        Section(
            _("Results beside our forecasts") if over else _("The matches"),
            matches.match_list(story.lines, words),
        ),
        *(_after_the_round(review, words) if review else []),
        Section(
            _("What was at stake") if over else _("What is at stake"),
            matches.stakes(key_match, forecast, words),
        ),
        Section(
            _("The goals that we expected") if over else _("Goals"),
            matches.goal_forecasts(story.lines, words),
        ),
        Section(_("Before the round"), [] if over else standings.outlook(forecast, words)),
        Section(_("Strengths before the round"), [figure] if tells_clubs_apart(forecast) else []),
        Section(_("How the forecast was made"), workings(forecast, words)),
    ]
    links = {
        addresses.round_report(key, round_.id): "HTML",
        addresses.round_report(key, round_.id, "md"): "Markdown",
        addresses.round_report(key, round_.id, "json"): "JSON",
        addresses.season_archive(key, round_.season): _("The season's other rounds"),
    }
    days = words.span(*round_.span)
    title = _("Matches of %(days)s") % {"days": days} if story.label == days else f"{story.label} ({days})"
    return Document(
        f"{story.name} {round_.season}",
        title,
        _joined(summary),
        remarks,
        sections,
        links,
        focus=[story.focus],
    )


def _about_the_review(story: RoundStory, words: Wording) -> str:
    _ = words.gettext
    if not story.review:
        refused = _("There is no forecast from after this round, since none passed our checks.")
        return refused if story.round.reviewed_at else ""
    after = story.review.forecast
    sentence = _("The chances after the round were reconstructed, from what was known on %(time)s.")
    return sentence % {"time": words.moment(after.as_of)} if after.reconstructed else ""


def round_figure(story: RoundStory, words: Wording) -> Chart:
    return attack_defence(story.forecast, words, story.focus)


def round_forecast(story: RoundStory) -> Forecast:
    """The preview's Forecast without its bulk: later fixtures, strength histories and traces."""
    forecast = story.forecast
    return forecast.model_copy(
        update={
            "fixtures": tuple(line.fixture for line in story.lines if line.fixture),
            "teams": tuple(team.model_copy(update={"history": ()}) for team in forecast.teams),
            "checks": forecast.checks.model_copy(update={"traces": ()}),
        }
    )


def week_document(story: WeekStory, words: Wording) -> Document:
    _ = words.gettext
    monday = story.week.monday
    results = story.results
    ahead = sum(len(part.ahead) for part in story.parts)
    coming = words.ngettext(
        "%(num)d match lies ahead this week.", "%(num)d matches lie ahead this week.", ahead
    )
    surprise = matches.surprise_sentence(biggest_surprise(results), words) if len(story.parts) > 1 else ""
    summary = _joined(
        [matches.verdict_sentence(results, words), surprise, coming % {"num": ahead} if ahead else ""]
    )
    played = words.ngettext(
        "%(num)d match was played last week.", "%(num)d matches were played last week.", len(results)
    )
    summary = summary or (played % {"num": len(results)} if results else "")
    lacking = ((part.name, sentences.lacks_sentence(part.forecast, words)) for part in story.parts)
    remarks = [f"{name}: {lacks}" for name, lacks in lacking if lacks]
    if any(part.forecast.reconstructed for part in story.parts):
        remarks.append(
            _("Reconstructed: the chances were worked out afterwards, from what was known that Monday.")
        )
    if any(part.record.reconstructed for part in story.parts):
        remarks.append(_("Reconstructed: not all of the forecasts graded here were made live."))
    return Document(
        kicker=_("Weekly report"),
        title=words.long_date(monday),
        summary=summary or _("A quiet week, with no forecasts to grade and no matches ahead."),
        notices=remarks + _corrected(story.week.corrected, words),
        sections=[Section(part.name, _competition_week(part, story, words)) for part in story.parts],
        links={
            addresses.week_report(monday): "HTML",
            addresses.week_report(monday, "md"): "Markdown",
            addresses.year_archive(monday.year): _("The year's other weeks"),
        },
    )


def _after_the_round(review: Review, words: Wording) -> list[Section]:
    _ = words.gettext
    contenders = (club for race in review.races for club in race.contenders)
    return [
        Section(_("What moved"), standings.movers_table(contenders, words)),
        Section(_("After the round"), standings.outlook(review.forecast, words)),
        Section(_("Our record this season"), matches.record_table(review.record, words)),
    ]


def _competition_week(part: CompetitionWeek, story: WeekStory, words: Wording) -> list[Block]:
    _ = words.gettext
    monday = story.week.monday
    looking_back = _joined(
        [matches.verdict_sentence(part.results, words), matches.surprise_sentence(part.surprise, words)]
    )
    looking_ahead = matches.key_match_sentence(part.key_match if len(part.ahead) > 1 else None, words)
    last_week = _("Last week, %(days)s") % {"days": words.span(story.first_day, story.last_day)}
    this_week = _("The week ahead, %(days)s") % {"days": words.span(monday, monday + timedelta(days=6))}
    blocks: list[Block] = []
    for title, lead, body in (
        (last_week, looking_back, matches.match_list(part.results, words)),
        (_("What moved"), "", standings.movers_table(part.movers, words)),
        (this_week, looking_ahead, matches.match_list(part.ahead, words)),
    ):
        if body:
            blocks += [Heading(title), *([Paragraph(lead)] if lead else []), *body]
    return blocks or [Paragraph(_("No matches last week, and none this week."))]


def _corrected(corrected: bool, words: Wording) -> list[str]:
    notice = words.gettext("Corrected: a score changed after this report was first published.")
    return [notice] if corrected else []


def _joined(parts: Sequence[str]) -> str:
    return " ".join(filter(None, parts))
