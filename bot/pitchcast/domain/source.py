"""Where a competition's matches come from."""

from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import field_validator, model_validator

from pitchcast.domain.frozen import Frozen

SEASONS_SEEN = 5  # fetched on a first run, and enough for a model that has odds

# A provider is one line here, and the module of the same name in `sources/providers`.
SourceType = Literal[
    "file",
    "url",
    "football-data-co-uk",
    "openfootball",
    "football-data-org",
    "openligadb",
    "icalendar",
    "international-results",
    "the-odds-api",
    "api-football",
    "wikipedia",
]
DateOrder = Literal["day-first", "month-first", "year-first"]


class FileLayout(Frozen):
    """A layout is what a user declares about a file, in place of what would be worked out from it."""

    code: str | None = None  # how the file or the provider names the competition
    columns: dict[str, str] = {}  # the heading of each, such as {"home": "Host"}
    values: dict[str, dict[str, str]] = {}  # what a column's values mean: {"Played": {"no": "scheduled"}}
    ignore: tuple[str, ...] = ()  # the headings of columns that do not matter
    dates: DateOrder | None = None
    skip_bad_rows: bool = False


class Source(FileLayout):
    type: SourceType
    path: Path | None = None  # any type is read from this file if it is given
    url: str | None = None
    base_url: str | None = None
    rolling: bool = False  # it only ever lists some days, so a row that rolls out of it is not taken back
    prices: bool = True  # False leaves out its bookmakers' odds

    @field_validator("url", "base_url")
    @classmethod
    def _is_web_address(cls, address: str | None) -> str | None:
        if address is None:
            return None
        address = address.strip().replace("webcal://", "https://", 1)
        parts = urlsplit(address)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("must be an address that starts with https:// or http://")
        return address

    @model_validator(mode="after")
    def _says_where(self) -> Self:
        if self.type == "file" and self.path is None:
            raise ValueError("a file source needs a path")
        if self.type == "url" and self.url is None:
            raise ValueError("a url source needs a url")
        return self
