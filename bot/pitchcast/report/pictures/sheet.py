"""From a template in `charts/` to a picture in the site's colours, and the frame of a post's picture."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from pitchcast.config.presets.catalog import listed_names
from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.report.charts.labels import short_names, shorten, text_width
from pitchcast.report.charts.raster import rasterise
from pitchcast.report.colours import site_colours
from pitchcast.report.documents.sentences import marked, season_title
from pitchcast.report.facts.clubs import focus_club
from pitchcast.report.templating import environment
from pitchcast.report.text.wording import wording

_SMALLEST = 0.75  # of its size, that a long text shrinks to before it is cut


def picture(template: str, settings: Settings, national: bool, **values: Any) -> bytes:
    drawing = environment(wording(settings, national)).get_template(f"charts/{template}.svg")
    return rasterise(
        drawing.render(site=settings.site, colours=site_colours(settings.site.colour), fit=_fit, **values)
    )


class Sheet(NamedTuple):
    """What every picture of a competition shares."""

    forecast: Forecast
    subtitle: str
    settings: Settings

    def draw(self, template: str, brief: float = 100, **values: Any) -> bytes:
        """A name wider than `brief`, at the charts' size of text, loses the words that it can spare."""
        forecast = self.forecast
        chats = (platform.chat_of(forecast.competition) or "" for platform in self.settings.platforms)
        handles = [chat for chat in chats if chat.startswith("@")]
        frame = {
            "title": season_title(forecast),
            "subtitle": marked(self.subtitle, forecast, wording(self.settings, forecast.national)),
            "channel": " · ".join([self.settings.site.title, *handles[:1]]),
        }
        focus = focus_club(forecast, self.settings)
        names = _brief_names([team.name for team in forecast.teams], brief)
        return picture(
            template, self.settings, forecast.national, frame=frame, focus=focus, names=names, **values
        )


def _brief_names(clubs: Sequence[str], width: float) -> dict[str, str]:
    """A part of the name that the club goes by is best: Dortmund, where its first word would be Borussia."""
    names = short_names(clubs, math.inf, width)
    for club in (club for club in clubs if text_width(club) > width):
        parts = (name for name in listed_names().get(club, ()) if name in club and text_width(name) <= width)
        names[club] = max(parts, key=len, default=names[club])
    return names


def _fit(text: str, room: float, size: float) -> tuple[str, float]:
    """Returns the text and its size, shrunk and then cut to stay within its room."""
    size = round(max(size * _SMALLEST, min(size, room / (text_width(text, 1) or 1) - 0.1)), 1)
    return shorten(text, room, size), size
