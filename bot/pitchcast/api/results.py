"""`pitchcast.load`, and what it returns."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from io import IOBase
from typing import Self, get_args

import pandas as pd

from pitchcast.api.arguments import choice
from pitchcast.api.files import merge_files, read_files
from pitchcast.config.presets.catalog import load_preset
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match, Odds
from pitchcast.domain.models import Kind
from pitchcast.domain.record import Record
from pitchcast.domain.source import DateOrder, Feed, FileLayout
from pitchcast.domain.text import Spellings
from pitchcast.sources.competitions import picked
from pitchcast.sources.read import read_feeds
from pitchcast.sources.reading import account

PathOrFrame = str | os.PathLike[str] | pd.DataFrame

_SIDES = ("home", "away")


@dataclass(frozen=True, repr=False, eq=False)
class Results:
    """`load` returns the matches of one or more competitions, merged to one record each."""

    records: Sequence[Record]
    files: Sequence[Sequence[Feed]]
    preset: str | None
    kind: Kind | None
    aliases: Spellings

    @cached_property
    def matches(self) -> pd.DataFrame:
        """Each match has a row, under headings that `load` reads. Changing it changes no forecast."""
        rows = pd.DataFrame(
            _row(record.competition.name, match) for record in self.records for match in record.matches
        )
        counts = rows.filter(regex="^(home|away)_(goals|extra_time|penalties)$")
        measures = rows.filter(
            regex="^(home|away)_(shots|shots_on_target|xg)$|^odds_(home|draw|away|over|under)$"
        )
        types = {**dict.fromkeys(counts, "Int64"), **dict.fromkeys(measures, "float64")}
        times = {"date": "datetime64[us]", "kickoff": "datetime64[us, UTC]"}
        return rows.astype(types | times | dict.fromkeys(("odds_closing", "odds_average"), "boolean"))

    @property
    def notes(self) -> list[str]:
        """These say what was doubtful in the files, and where they disagree."""
        return [note for record in self.records for note in record.disagreements]

    @property
    def summary(self) -> list[str]:
        """This says how each competition was read, and what was left out."""
        return account(self.records, [feed for file in self.files for feed in file])

    def read_as(self, kind: Kind | None) -> Self:
        """A model says whether files that do not name their competition hold a league or a cup."""
        if kind in (None, self.kind):
            return self
        return replace(self, records=merge_files(self.files, self.preset, kind, self.aliases), kind=kind)

    def known_by(self, clock: datetime) -> datetime:
        """Returns the clock's time, or a later one by which every result is in."""
        ends = (match.ends for record in self.records for match in record.matches if match.decided)
        return max([clock, *filter(None, ends)])

    def subjects(self, kind: Kind | None) -> list[Record]:
        """Lists what can be forecast: the preset's competition, or else all of that kind, or else all."""
        key = self.preset and load_preset(self.preset, or_division=True).key
        of_kind = [record for record in self.records if record.competition.kind == kind] or list(self.records)
        return [record for record in of_kind if record.competition.key == key] or of_kind

    def __repr__(self) -> str:
        return "\n".join([*self.summary, *self.notes])


def load(
    *sources: PathOrFrame | Iterable[PathOrFrame],
    preset: str | None = None,
    kind: Kind | None = None,
    competition: str | None = None,
    columns: Mapping[str, str] | None = None,
    values: Mapping[str, Mapping[object, str]] | None = None,
    ignore: Iterable[str] = (),
    dates: DateOrder | None = None,
    skip_bad_rows: bool = False,
    aliases: Mapping[str, Iterable[str]] | None = None,
) -> Results:
    """Reads results and fixtures, and merges them.

    Args:
        sources: Paths or web addresses of files in any supported format, DataFrames with a match in each row,
            or lists of these. A DataFrame has a provider's headings, or those of your own file.
        preset: The competition whose rules and club names apply, such as "premier-league".
        kind: "league" or "cup", for matches that do not say which they are.
        competition: The one to pick from files that hold several, or the name of a workbook's sheet.
        columns: The heading of each column that is not recognised, such as {"home": "Host"}.
        values: What the values in a column mean, by its heading, such as {"Played": {"no": "scheduled"}}.
        ignore: The headings of columns that do not matter.
        dates: "day-first", "month-first" or "year-first", for dates such as 03/04/25.
        skip_bad_rows: Leave out a row that cannot be read, with a note, where it would be refused.
        aliases: The name to show for a club, and its other spellings, such as {"Red Lion": ["Red Loin"]}.

    Raises:
        InputError: Something cannot be read. The message names the place and the cause.
    """
    given = list(_flattened(sources))
    paths = [os.path.expanduser(each) for each in given if not isinstance(each, pd.DataFrame)]  # noqa: PTH111
    frames = [each for each in given if isinstance(each, pd.DataFrame)]
    layout = FileLayout(
        code=None if competition is None else str(competition),
        columns={str(name): str(heading) for name, heading in (columns or {}).items()},
        values={
            str(h): {str(v): str(means) for v, means in said.items()} for h, said in (values or {}).items()
        },
        ignore=(ignore,) if isinstance(ignore, str) else tuple(map(str, ignore)),
        dates=dates and choice(dates, get_args(DateOrder), "way to write dates"),
        skip_bad_rows=bool(skip_bad_rows),
    )
    files = read_files(paths, layout) + [
        read_feeds(as_csv(frame), f"DataFrame {number}" if len(frames) > 1 else "DataFrame", layout)
        for number, frame in enumerate(frames, start=1)
    ]
    files = picked(files, layout.code)
    kind = kind and choice(kind, get_args(Kind), "kind of competition")
    names = {club: (o,) if isinstance(o, str) else tuple(o) for club, o in (aliases or {}).items()}
    return Results(merge_files(files, preset, kind, names), files, preset, kind, names)


def loaded(results: Results | PathOrFrame | Iterable[PathOrFrame], kind: Kind | None) -> Results:
    return results.read_as(kind) if isinstance(results, Results) else load(results, kind=kind)


def _flattened(sources: Iterable[object]) -> Iterator[PathOrFrame]:
    for source in sources:
        if isinstance(source, str | os.PathLike | pd.DataFrame):
            yield source
        elif isinstance(source, Iterable) and not isinstance(source, Mapping | IOBase):
            yield from _flattened(source)
        else:
            raise InputError(f"Results come from paths and pandas DataFrames, not {type(source).__name__}.")


def as_csv(frame: pd.DataFrame) -> bytes:
    """Writes a DataFrame as CSV, so that it is read by the same rules as a file."""
    if isinstance(frame.index, pd.DatetimeIndex) and not frame.index.name:
        frame = frame.rename_axis("date")
    in_index = any(name and name not in frame for name in frame.index.names)
    # A frame read as Latin-1 has its file's byte order mark in the heading that names the competition.
    return frame.to_csv(index=in_index).replace("ï»¿", "").encode()


def _row(league: str, match: Match) -> dict[str, object]:
    pairs = {
        "goals": match.score,
        "extra_time": match.extra_time,
        "penalties": match.shootout,
        "shots": match.shots,
        "shots_on_target": match.shots_on_target,
        "xg": match.xg,
    }
    return {
        "league": league,
        "season": match.season,
        "round": match.round,
        "stage": match.stage,
        "group": match.group,
        "date": match.day if match.when else None,
        "kickoff": match.kickoff,
        "home": match.home,
        "away": match.away,
        **{f"{side}_{name}": getattr(pair, side, None) for name, pair in pairs.items() for side in _SIDES},
        "winner": getattr(match, match.winner, ""),
        "status": "double forfeit" if match.winner == "neither" else match.status.value,
        "neutral": match.neutral,
        "playoff": match.playoff,
        "ground": match.ground,
        **{f"odds_{name.removeprefix('market_')}": getattr(match.odds, name, None) for name in Odds._fields},
    } | dict(match.extra)
