"""The reports of the archive. Each draws only on the forecasts of its own time."""

from datetime import timedelta

from markupsafe import Markup

from pitchcast.domain.forecast import Forecast
from pitchcast.report import addresses
from pitchcast.report.charts import timelines
from pitchcast.report.charts.chart import Chart
from pitchcast.report.charts.effects import attack_defence
from pitchcast.report.documents import blocks, sentences
from pitchcast.report.documents.document import Block, Document, Figure, Paragraph, Section, bullets, headed
from pitchcast.report.facts.races import table_is_final, tells_clubs_apart
from pitchcast.report.facts.reviews import Review
from pitchcast.report.facts.stories import CompetitionWeek, RoundStory, WeekStory
from pitchcast.report.templating import environment
from pitchcast.report.text.football import told
from pitchcast.report.text.wording import Wording

_STAKES_IN_A_WEEK = 3  # rows for each match that matters


def round_document(story: RoundStory, words: Wording) -> Document:
    words = words.about(story.national)
    _ = words.gettext
    round_, forecast, review = story.round, story.forecast, story.review
    key = round_.competition
    remarks = blocks.notices(forecast, story.sealed, words) + _corrected(round_.corrected, words)
    remarks += filter(None, [_about_the_review(story, words)])
    key_match = story.key_match if len(story.lines) > 1 else None
    over = round_.reviewed_at is not None
    if review:
        summary = told(review.headlines, review.forecast, words)
    elif key_match and not over:
        summary = [_("The match to watch is %(match)s.", match=blocks.pairing(key_match))]
    else:
        summary = [", ".join(f"{line.home} {line.scoreline or '–'} {line.away}" for line in story.told) + "."]
    figure = Figure(round_figure(story, words), addresses.round_report(key, round_.id, "svg"))
    titles = [_("The matches"), _("What is at stake"), _("Goals")]
    if over:
        titles = [_("Results beside our forecasts"), _("What was at stake"), _("The goals that we expected")]
    record = [sentences.record_sentence(review.record, words)] if review else []
    sections = [
        Section(titles[0], blocks.match_list(story.lines)),
        Section(_("After the round"), _afterwards(review, words) if review else []),
        Section(titles[1], blocks.stakes(key_match, forecast, words)),
        Section(titles[2], blocks.goal_forecasts(story.lines, words)),
        Section(_("Before the round"), [] if over else blocks.outlook(forecast, words)),
        Section(_("Strengths before the round"), [figure] if tells_clubs_apart(forecast) else []),
        Section(_("Our record this season"), bullets(record)),
        Section(_("How the forecast was made"), blocks.workings(forecast, words)),
    ]
    links = {
        addresses.round_report(key, round_.id): "HTML",
        addresses.round_report(key, round_.id, "md"): "Markdown",
        addresses.round_report(key, round_.id, "json"): "JSON",
        addresses.season_archive(key, round_.season): _("The season's other rounds"),
    }
    days = words.span(*round_.span)
    title = story.label if days in story.label else f"{story.label} ({days})"
    if not any(match.when for match in round_.matches):
        title = _("Results that came in on %(days)s", days=days)
    elif title == days:
        title = _("Matches of %(days)s", days=days)
    return Document(
        f"{story.name} {round_.season}",
        title,
        " ".join(summary),
        remarks,
        sections,
        links,
        focus=[story.focus],
        notes=[text for texts in story.notes.values() for text in texts],
        national=story.national,
    )


def _about_the_review(story: RoundStory, words: Wording) -> str:
    _ = words.gettext
    if not story.review:
        refused = _("There is no forecast from after this round, since none passed our checks.")
        return refused if story.round.reviewed_at else ""
    after = story.review.forecast
    notice = _("The chances after the round were reconstructed, from what was known on %(time)s.")
    return notice % {"time": words.moment(after.as_of)} if after.reconstructed else ""


def round_figure(story: RoundStory, words: Wording) -> Chart:
    return attack_defence(story.forecast, words.about(story.national), story.focus)


def round_forecast(story: RoundStory) -> Forecast:
    """Returns the preview's Forecast without its bulk: later fixtures, strength histories and traces."""
    forecast = story.forecast
    return forecast.model_copy(
        update={
            "fixtures": tuple(line.fixture for line in story.lines if line.fixture),
            "teams": tuple(team.model_copy(update={"history": ()}) for team in forecast.teams),
            "checks": forecast.checks.model_copy(update={"traces": ()}),
        }
    )


def week_document(story: WeekStory, words: Wording) -> Document:
    _, monday, several = words.gettext, story.week.monday, len(story.parts) > 1
    by_news = [(part, told(part.headlines, part.forecast, words)) for part in story.by_news]
    leads = [f"{part.name}: {said[0]}" if several else " ".join(said) for part, said in by_news if said]
    records = ((part.name, sentences.record_sentence(part.record, words)) for part in story.parts)
    sections = [
        Section(_("Headlines"), bullets(leads[1:])),
        *(
            Section(part.name, [*bullets(said[1:] * several), *_competition_week(part, story, words)])
            for part, said in by_news
        ),
        Section(
            _("Our record"), bullets(f"{name}: {said}" if several else said for name, said in records if said)
        ),
    ]
    lacking = ((part.name, sentences.lacks_sentence(part.forecast, words)) for part in story.parts)
    remarks = [f"{name}: {lacks}" for name, lacks in lacking if lacks]
    if any(part.forecast.reconstructed or part.record.reconstructed for part in story.parts):
        remarks.append(
            _("Reconstructed: some of these chances were worked out afterwards, from what was known then.")
        )
    return Document(
        kicker=_("Weekly report"),
        title=words.long_date(monday),
        summary=leads[0] if leads else _("There is no news this week."),
        notices=remarks + _corrected(story.week.corrected, words),
        sections=sections,
        links={
            addresses.week_report(monday): "HTML",
            addresses.week_report(monday, "md"): "Markdown",
            addresses.year_archive(monday.year): _("The year's other weeks"),
        },
        focus=[part.focus for part in story.parts],
        notes=story.notes,
        national=story.national,
    )


def week_figure(part: CompetitionWeek, words: Wording) -> Chart | None:
    words = words.about(part.forecast.national)
    return part.race and timelines.race(part.history, part.race.zone, words, part.focus)


def _afterwards(review: Review, words: Wording) -> list[Block]:
    """Returns the table with its changes, and what is known of the reasons for the largest."""
    was_final = (review.earlier or not review.lines) and table_is_final(review.earlier or review.forecast)
    reasons = filter(None, (review.reason(race.mover) for race in review.races if race.headline))
    table = blocks.outlook(review.forecast, words, review.since, with_table=not was_final)
    return table + bullets(told(dict.fromkeys(reasons), review.forecast, words))


def _competition_week(part: CompetitionWeek, story: WeekStory, words: Wording) -> list[Block]:
    words = words.about(part.forecast.national)
    _, monday, forecast = words.gettext, story.week.monday, part.forecast
    chart = week_figure(part, words) if part.lines else None
    last_week = _("Last week, %(days)s", days=words.span(story.first_day, story.last_day))
    this_week = _("The week ahead, %(days)s", days=words.span(monday, monday + timedelta(days=6)))
    settling = environment(words).get_template("posts/settling.html").module
    ahead = bullets(Markup(vars(settling)["decider"](each)).striptags() for each in part.deciders)
    stakes = [b for line in part.key_matches for b in blocks.stakes(line, forecast, words, _STAKES_IN_A_WEEK)]
    if stakes:
        ahead.append(
            Paragraph(_("The season's chances after each result, for the clubs that it matters most to."))
        )
    are_dated = all(line.when for line in part.lines)
    return [
        *headed(_("Where things stand"), _afterwards(part, words)),
        *([Figure(chart, addresses.week_figure(monday, part.key))] if chart else []),
        *headed(last_week if are_dated else _("Latest results"), blocks.match_list(part.lines)),
        *headed(_("Better or worse than their results"), bullets(told(part.fortunes, forecast, words))),
        *headed(_("What is at stake this week"), ahead + stakes),
        *headed(this_week, blocks.match_list(part.ahead)),
    ]


def _corrected(corrected: bool, words: Wording) -> list[str]:
    notice = words.gettext("Corrected: a score changed after this report was first published.")
    return [notice] if corrected else []
