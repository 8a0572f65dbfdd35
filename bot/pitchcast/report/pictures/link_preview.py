"""The picture that stands for a competition where someone shares a link to it."""

from typing import NamedTuple

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.report.charts.stages import cup_stages
from pitchcast.report.documents.sentences import all_alike_sentence, marked, season_title
from pitchcast.report.facts.races import races
from pitchcast.report.pictures.drawing import picture
from pitchcast.report.text.wording import Wording, wording

_MOST_CLUBS = 5


class Bar(NamedTuple):
    club: str
    share: float | None
    label: str


def preview_picture(forecast: Forecast, settings: Settings) -> bytes:
    """1200 by 630, as the sites that show link previews want it."""
    subject, bars = _headline(forecast, wording(settings))
    return picture(
        "charts/preview.svg",
        settings,
        forecast=forecast,
        title=season_title(forecast),
        subject=marked(subject, forecast, wording(settings)),
        bars=bars[:_MOST_CLUBS],
    )


def _headline(forecast: Forecast, words: Wording) -> tuple[str, list[Bar]]:
    """The first race that is still open, or else how it all ended, or else the strongest clubs."""
    _ = words.gettext
    if sentence := all_alike_sentence(forecast, words):
        return sentence, []
    if race := next((race for race in races(forecast) if not race.settled), None):
        subject = _("%(race)s: the chances") % {"race": words.race_name(race.zone)}
        running = (club for club in race.contenders if 0 < club.chance < 1)
        return subject, [Bar(club.team, club.chance, words.percent(club.chance)) for club in running]
    if forecast.season and not forecast.cup:
        most = max(1, *(row.points for row in forecast.season))
        return _("Points"), [Bar(row.team, row.points / most, str(row.points)) for row in forecast.season]
    if stages := cup_stages(forecast, words):
        return _("How far they got"), [
            Bar(club, None, stage.name) for stage in stages[:3] for club in stage.clubs
        ]
    wins = sorted(((team.against_typical.p_home, team.name) for team in forecast.teams), reverse=True)
    return _("Chance of beating a typical club"), [Bar(club, win, words.percent(win)) for win, club in wins]
