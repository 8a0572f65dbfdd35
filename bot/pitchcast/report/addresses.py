"""Every address of the site, as a path from its root. `competition` is always a competition's key."""

import re
from datetime import date
from functools import lru_cache
from typing import Literal

from pitchcast.domain.text import fingerprint, plain_letters

ReportFormat = Literal["html", "md", "svg", "json"]  # a round also keeps its figure and its Forecast

# These last for as long as the site does, as do the reports. The archive links to nothing else.
FRONT = "index.html"
RANKING = "ranking.html"
RANKING_CSV = "ranking.csv"
CLUBS = "clubs.html"
NOT_FOUND = "404.html"
ARCHIVE = "archive.html"
FEED = "feed.xml"
SCHEMA = "forecast.schema.json"

# Each of these takes a competition's key.
competition_page = "{}/index.html".format
matches_page = "{}/matches.html".format
ratings_page = "{}/ratings.html".format
what_if_page = "{}/what-if.html".format
record_page = "{}/record.html".format
model_page = "{}/model.html".format
share_page = "{}/share.html".format
current_report = "{}/report.md".format
stan_program = "{}/model.stan.txt".format
forecast_json = "{}/forecast.json".format
preview_picture = "{}/preview.png".format

# Each of these takes a competition's key and a name.
figure = "{}/figures/{}.svg".format
post_picture = "{}/posts/{}.png".format
csv_export = "{}/{}.csv".format
page_data = "{}/{}.js".format  # a script, since a page on file:// may fetch nothing else

_LONGEST_SLUG = 60
_DIGEST = 4  # bytes
_YEARS = re.compile("[0-9]{4}-[0-9]{2}")


def asset(name: str) -> str:
    return f"assets/{name}"


def ranking_row(club_id: str) -> str:
    """Returns the anchor of a club's row on the ranking's page."""
    return f"club-{fingerprint(club_id, _DIGEST)}"


def club_page(competition: str, club: str) -> str:
    return f"{competition}/clubs/{slug(club)}.html"


def match_page(competition: str, match_key: str) -> str:
    season_and_clubs = match_key.rpartition("|")[0]
    return f"{competition}/matches/{_words(season_and_clubs)}--{match_id(match_key)}.html"


def match_id(match_key: str) -> str:
    """Returns an id that is short and always the same, as a shared what-if link needs."""
    return fingerprint(match_key, _DIGEST)


def round_report(competition: str, round_id: str, format_: ReportFormat = "html") -> str:
    return f"{competition}/rounds/{round_id}.{format_}"


def week_report(monday: date, format_: ReportFormat = "html") -> str:
    return f"weeks/{monday.isoformat()}.{format_}"


def week_figure(monday: date, competition: str) -> str:
    return f"weeks/{monday.isoformat()}-{competition}.svg"


def season_archive(competition: str, season: str) -> str:
    return f"{competition}/archive/{season if _YEARS.fullmatch(season) else slug(season)}.html"


def year_archive(year: int) -> str:
    return f"weeks/{year}.html"


def picture_of(page: str) -> str:
    """Returns the address of the picture for link previews of a club's or a match's page."""
    return page.removesuffix(".html") + ".png"


def follow_link(bot: str, club_id: str) -> str:
    """Opens a private chat with the bot, which is sent `/start` and the club's id."""
    return f"https://t.me/{bot}?start={club_id}"


def relative(target: str, start: str) -> str:
    """Returns the link to `target` from the page at `start`. It works under any sub-path and on file://."""
    folder = start[: start.rfind("/") + 1]
    climb = ""
    while not target.startswith(folder):
        folder = folder[: folder.rfind("/", 0, -1) + 1]
        climb += "../"
    return climb + target[len(folder) :]


def absolute(target: str, base_url: str | None) -> str | None:
    """Returns None when the operator has not said where the site is served."""
    return f"{base_url}/{target}" if base_url else None


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """Returns a file name that depends on this name alone, and that no other name has.

    `Aston Villa` can be read back from `aston-villa`. Any name that cannot be gets a digest as well.
    """
    words = _words(name)
    can_be_read_back = name and words.replace("-", " ").title() == name
    return words if can_be_read_back else f"{words or 'club'}--{fingerprint(name, _DIGEST)}"


def _words(text: str) -> str:
    letters = plain_letters(text).casefold().replace("þ", "th").replace("'", "")
    plain = letters.encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain))[:_LONGEST_SLUG].rstrip("-")
