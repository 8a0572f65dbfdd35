"""openfootball's Football.TXT, in each of its syntaxes. Round, date and time carry over from line to line."""

import re
from dataclasses import dataclass, field
from datetime import date, time

from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.round_names import read_round
from pitchcast.sources import dates, scores, values
from pitchcast.sources.reading import FileReading
from pitchcast.sources.scores import read_remark
from pitchcast.sources.stages import names_a_round, round_label, staged

_LONGEST_LINE = 400
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH_ENDING = "(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?"  # not any letters, for Marseille is no March
_DATE = re.compile(
    rf"\[?(?:(?P<weekday>{'|'.join(_WEEKDAYS)})[a-z]*,? )?(?:(?P<figures>\d+([-./])\d\d?\3\d+)|"
    rf"(?:(?P<day_first>\d\d?) )?(?P<month>{_MONTHS}){_MONTH_ENDING}\.?(?(day_first)|[/ ](?P<day>\d\d?))"
    r"(?:,? (?P<year>\d{4})(?= \d|\]|$)|,? (?P<year_in_line>20\d\d|19[3-9]\d))?)\]?(?: |$)",
    re.IGNORECASE,
)
_CLOCK = re.compile(rf"(\d\d?[.:]\d\d(?: (?:{dates.ZONE}))?)(?: \((\d\d?[.:]\d\d UTC[+-]\d+)\))?(?: |$)")
_ZONE_OF_GROUND = re.compile(r"@[^#]*\((UTC[+-]\d+)\)")
_NOTE = re.compile(r" ?\[([^\]]*)\]$")
_COMMENT = re.compile(r"(?:^|\s)#.*")
# A ground runs to the end of its line, or to a gap if a score or both clubs come after it.
_GROUND = re.compile(r"(?:^|\s)@(.*?\s\s(?=.*\s\d+-\d+\s)|.*)")
_GROUND_FIRST = re.compile(r"(?:^|(?<=\d[.:]\d\d))\s*@(.*?(?:\s\s|\t))(?=.*\S\s+(?:[-–—]|vs?\.?)\s)")
_MATCH_NUMBER = re.compile(r"^\(\d+\) ")
_PROPERTY = re.compile(r"[^\d:»▪]+:(?: |$)(?![^,;]*(?:\d-\d| vs?\.? )[^,;]*$)")  # as in 'Spain: Simón'
_VERSUS = r"vs?\.?|(?<! \d )[-–—]|[-–—](?! \d )"  # a dash between two digits belongs to a score
_SCORE = rf"(?P<score>{scores.NOTATION}|w/o|n/p|(?:awd|abd|ppd|canc)\.?)"
_SCORE_LAST = re.compile(rf"(?P<home>.+?) (?:{_VERSUS}) (?P<away>.+?)(?: {_SCORE})?")
_SCORE_BETWEEN = re.compile(rf"(?P<home>.+?) {_SCORE} (?P<away>[^(].*)")
_GOALS = re.compile(r"\d[-–]\d")
_LIKE_A_MATCH = re.compile(r"^[^#]*?[^\W\d][^#]*?\s(?:\d\d? ?[-–:] ?\d\d?(?:\s|$)|vs?\.?\s)")


def recognises(text: str) -> bool:
    lines = [" ".join(line.split()) for line in text[:5000].splitlines()]
    return any(line.startswith("= ") or _DATE.fullmatch(_MATCH_NUMBER.sub("", line)) for line in lines)


def read(text: str, reading: FileReading) -> dict[str, list[Match]]:
    """Returns the matches under each title."""
    lines = values.plain(text).splitlines()
    reading.limit(len(lines), "lines")
    unended = not text.rstrip(" \t").endswith(("\n", "\r"))
    reader = _Reader()
    for number, raw in enumerate(lines, 1):
        try:
            if unended and number == len(lines) and reader.may_be_cut(_without_ground(raw)[0]):
                reading.warn(f"line {number}", "the file stops in the middle of this line")
                reading.cut_short = True
            elif not reader.read_line(raw[:_LONGEST_LINE]) and _LIKE_A_MATCH.search(raw[:_LONGEST_LINE]):
                reading.warn(f"line {number}", f"{values.quoted(raw)} is not read as a match", "unread")
        except ValueError as cause:
            reading.refuse(f"line {number}", str(cause))
    return reader.matches


@dataclass
class _Reader:
    matches: dict[str, list[Match]] = field(default_factory=dict)
    groups: dict[str, str] = field(default_factory=dict)  # by club
    code: str = ""
    season: str = ""
    stage: str = ""
    round: str = ""
    day: date | None = None
    clock: time | None = None
    in_property: bool = False
    has_bare_scores: bool = False  # an earlier line ends in its goals, with no score at half time

    def read_line(self, raw: str) -> bool:
        """Returns False for a line that was passed over without being understood."""
        line, ground = _without_ground(raw)
        line = _MATCH_NUMBER.sub("", line)
        if line.startswith("="):
            self._heading(line)
            return True
        if (self.in_property and not _LIKE_A_MATCH.search(line)) or _PROPERTY.match(line):
            self.in_property = line.endswith((",", "-", ";", ":"))
            return False
        self.in_property = False
        if "|" in line:  # a group's clubs, or a round's dates
            name, _, clubs = raw.partition("#")[0].partition("|")
            self.groups |= dict.fromkeys(re.split(r"\s\s+|\t", clubs.strip()), staged(name.strip())["group"])
            return False
        if found := _DATE.match(line):
            self.day, self.clock = self._date(found), None
            line = line[found.end() :]
        if found := _CLOCK.match(line):
            zone = _ZONE_OF_GROUND.search(raw)
            self.clock = dates.time_of_day(found[2] or (f"{found[1][:5]} {zone[1]}" if zone else found[1]))
            line = line[found.end() :]
        if line.startswith(("(", "[")):  # scorers
            return False
        if not line.startswith(("»", "▪")) and (found := _pairing(line)):
            match = self._match(found, _NOTE.search(line))
            self.matches.setdefault(self.code, []).append(match._replace(ground=ground))
            self.has_bare_scores |= bool(match.score and any(match.score) and line[-1].isdigit())
            return True
        if line.startswith(("»", "▪")) or names_a_round(line):
            self.round = values.label(line.lstrip("»▪ ").rstrip(":"))
        elif _GOALS.search(line) and "'" not in line:
            raise ValueError(f"{values.quoted(line)} is not a match; write it like 'Home v Away 2-1'")
        return not (line or ground)

    def _heading(self, line: str) -> None:
        """Two or more signs head a stage of the title above, unless they give a season."""
        name, season = values.split_title(line.strip("= "))
        if not name and not season:
            return
        if line.startswith("==") and self.code and not season:
            self.stage, self.round = name, ""
        else:
            self.code, self.season = name or self.code, season
            self.stage, self.round, self.day, self.clock, self.groups = "", "", None, None, {}

    def may_be_cut(self, line: str) -> bool:
        """Tells whether a last line with no line end could have gone on to say something else."""
        found = None if line.startswith(("(", "[")) and not _MATCH_NUMBER.match(line) else _pairing(line)
        if not found or ("[" in line and not _NOTE.search(line)):
            return bool(line) and not line.startswith("(") and not line.endswith((")", "]"))
        if found.re is _SCORE_LAST and found["score"]:
            return not (self.has_bare_scores or line.endswith((")", "]")) or found["score"] == "0-0")
        known = clubs_of(self.matches.get(self.code, ()))
        return [club for club in known if club.startswith(found["away"])] != [found["away"]]

    def _match(self, found: re.Match[str], note: re.Match[str] | None) -> Match:
        if _GOALS.search(found["away"]):
            raise ValueError(f"{values.quoted(found['away'])} does not end in a score such as '2-1 (1-0)'")
        home, away = (values.scoreless(values.club(found[side])) for side in ("home", "away"))
        result = scores.from_notation(found["score"] or "")
        label = round_label(self.stage, self.round)
        in_group = self.groups.get(home) == self.groups.get(away) and not read_round(label).knockout
        return Match(
            home,
            away,
            self.day,
            dates.kickoff_at(self.day, self.clock),
            self.season,
            **scores.amended(result, read_remark(note[1] if note else "", home, away))._asdict(),
            **staged(label, self.stage, self.groups.get(home, "") if in_group else ""),
        )

    def _date(self, found: re.Match[str]) -> date | None:
        if found["figures"]:
            return dates.day_and_time(found["figures"], "day-first")[0]
        month = _MONTHS.split("|").index(found["month"].lower()) + 1
        day, stated = int(found["day"] or found["day_first"]), found["year"] or found["year_in_line"]
        years = [int(stated)] if stated else self._likely_years(month)
        days = [date(year, month, day) for year in years if (month, day) != (2, 29) or year % 4 == 0]
        if not days:
            raise ValueError(f"{values.quoted(found[0])} is not a real date")
        weekday = (found["weekday"] or "").lower()
        return next((day for day in days if _WEEKDAYS[day.weekday()] == weekday), days[0])

    def _likely_years(self, month: int) -> list[int]:
        """Gives the two years that put the month nearest mid-season, or else nearest the last date."""
        if self.season:
            middle = int(self.season[:4]) * 12 + (12.5 if "-" in self.season else 6.5)
        elif self.day:
            middle = self.day.year * 12 + self.day.month
        else:
            raise ValueError("the first date needs a year, as in 'Sat Aug 17 2024'")
        year = int(middle // 12)
        return sorted((year - 1, year, year + 1), key=lambda year: abs(year * 12 + month - middle))[:2]


def _without_ground(raw: str) -> tuple[str, str]:
    """Splits a line into what it says and its ground, and drops any comment."""
    line, ground = _COMMENT.sub("", raw[:_LONGEST_LINE]), ""
    if found := _GROUND_FIRST.search(line) or _GROUND.search(line):
        line, ground = line.replace(found[0], " "), re.split(r"\(UTC|\[", found[1])[0]
    return " ".join(line.split()), " ".join(ground.split())[: values.MAX_NAME_LENGTH]


def _pairing(line: str) -> re.Match[str] | None:
    line = _NOTE.sub("", line)
    found = _SCORE_LAST.fullmatch(line) or _SCORE_BETWEEN.fullmatch(line)
    # `Semi-finals - 1st Leg` is no fixture.
    is_round = (
        found and not found["score"] and " - " in line and all(map(names_a_round, found.group(1, "away")))
    )
    return None if is_round else found
