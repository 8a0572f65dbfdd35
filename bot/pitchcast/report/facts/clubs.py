"""The names that a club goes by, and which club is the operator's."""

from pitchcast.config.presets.catalog import load_preset, preset_keys
from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.text import Spellings, look_up


def club_spellings(forecast: Forecast) -> Spellings:
    """Returns each club's name, what the feeds call it, and what its preset knows it as."""
    aliases = load_preset(forecast.competition).aliases if forecast.competition in preset_keys() else {}
    return {
        team.name: (team.name, *team.source_names, *aliases.get(team.name, ())) for team in forecast.teams
    }


def focus_club(forecast: Forecast, settings: Settings) -> str | None:
    """Finds the operator's club without guessing, since it is absent from most competitions."""
    return look_up(settings.focus_club, club_spellings(forecast)) if settings.focus_club else None
