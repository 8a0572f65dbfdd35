"""Words, numbers and dates as a reader in one language and time zone expects them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time
from functools import cache, lru_cache
from pathlib import Path
from zoneinfo import ZoneInfo

from babel import Locale, dates, lists, numbers

from pitchcast.config.settings import Settings
from pitchcast.domain.rounds import GROUP_STAGE, Round
from pitchcast.domain.rules import Zone
from pitchcast.report.text.language import for_nations, translations
from pitchcast.report.text.percentages import arrow, percent_figures, points_between

# Football's English puts the day first and uses the 24-hour clock.
_LOCALES = {"en": "en_GB"}
_PROPER_NAME = re.compile(r"^Europ(e|ean|a)\b|.[A-ZÆØÅ]")


class Wording:
    """Every method returns plain text, and the public ones are filters in the templates."""

    def __init__(
        self, language: str, timezone: str = "UTC", templates_dir: Path | None = None, national: bool = False
    ) -> None:
        self.language, self.national = language, national
        self.templates_dir = templates_dir
        self.zone = ZoneInfo(timezone)
        self.locale = Locale.parse(_LOCALES.get(language, language))
        self.catalogue = translations(language, templates_dir)
        self._adapted = for_nations(language) if national else str
        self._percent_pattern = self.locale.percent_formats[None]
        self._decimal_mark = numbers.get_decimal_symbol(self.locale)
        self._group_mark = numbers.get_group_symbol(self.locale)

    def about(self, national: bool) -> "Wording":
        """Returns the wording for a tournament of nations, or else for clubs."""
        return wording_in(self.language, self.zone.key, self.templates_dir, national)

    def gettext(self, message: str, /, **values: object) -> str:
        """Translates a message, and fills in any values that are given."""
        text = self._adapted(self.catalogue.gettext(message))
        return text % values if values else text

    def ngettext(self, one: str, many: str, count: int, /, **values: object) -> str:
        text = self._adapted(self.catalogue.ngettext(one, many, count))
        return text % values if values else text

    def pgettext(self, sense: str, message: str) -> str:
        return self._adapted(self.catalogue.pgettext(sense, message))

    def percents(self, chances: Iterable[float]) -> list[str]:
        """Writes chances that are shown together, so that they add up to 100."""
        before, after = self._percent_pattern.prefix[0], self._percent_pattern.suffix[0]
        return [f"{before}{figure}{after}" for figure in percent_figures(chances)]

    def percent(self, chance: float) -> str:
        return self.percents([chance])[0]

    def arrow(self, before: float, after: float) -> str:
        """Writes a change in percentage points as `▲12`, and no change as nothing."""
        return arrow(points_between(before, after))

    def number(self, value: float, digits: int = 0) -> str:
        """Writes `1,234.5` or `1 234,5`, with a true minus sign."""
        marks = {ord(","): self._group_mark, ord("."): self._decimal_mark, ord("-"): "−"}
        return f"{value:z,.{digits}f}".translate(marks)

    def signed(self, value: float, digits: int = 0) -> str:
        return ("+" if round(value, digits) > 0 else "") + self.number(value, digits)

    def spelled(self, number: int) -> str:
        """Spells out a small number, as a newspaper does."""
        names = self.gettext("two three four five six seven eight nine ten").split()
        return names[number - 2] if 2 <= number < len(names) + 2 else str(number)

    def ordinal(self, number: int) -> str:
        """Writes, for example, `1st`, `22nd`."""
        _ = self.gettext
        endings = {"one": _("%(n)sst"), "two": _("%(n)snd"), "few": _("%(n)srd")}
        return endings.get(self.locale.ordinal_form(number), _("%(n)sth")) % {"n": number}

    def listing(self, items: Iterable[str]) -> str:
        """Writes, for example, `A, B and C`."""
        return lists.format_list(list(items), locale=self.locale)

    def capitalize_first(self, text: str) -> str:
        return text[:1].upper() + text[1:]

    def mid_sentence(self, name: str) -> str:
        """Lowers the case of `Top four`, but not of `Champions League` or `Europe`."""
        return name if _PROPER_NAME.search(name) else name.lower()

    def local_day(self, when: date) -> date:
        return when.astimezone(self.zone).date() if isinstance(when, datetime) else when

    def day(self, when: date) -> str:
        """Writes, for example, `Sat 12 Nov`."""
        return self._date(when, "MMMEd").replace(",", "")

    def short_date(self, when: date) -> str:
        """Writes, for example, `12 Nov`."""
        return self._date(when, "MMMd")

    def long_day(self, when: date) -> str:
        """Writes, for example, `Saturday 12 November`."""
        return f"{self._date(when, 'EEEE')} {self._date(when, 'MMMMd')}"

    def long_date(self, when: date) -> str:
        """Writes, for example, `12 November 2022`."""
        return self._date(when, "long")

    def month(self, when: date) -> str:
        """Writes, for example, `Nov`."""
        return self._date(when, "LLL")

    def clock(self, when: date | None) -> str:
        """Writes `17:00`, or nothing when only the day is known."""
        if not isinstance(when, datetime):
            return ""
        return _format_time(when.astimezone(self.zone).time(), self.locale)

    def kickoff(self, when: date | None) -> str:
        """Writes `Sat 12 Nov 17:00`, or as much of it as is known."""
        return f"{self.day(when)} {self.clock(when)}".strip() if when else self.gettext("Date to be set")

    def weekday_and_clock(self, when: date | None) -> str:
        """Writes `Sat 17:00`, or the date if there is no time."""
        return (
            f"{self._date(when, 'EEE')} {self.clock(when)}"
            if when and self.clock(when)
            else self.kickoff(when)
        )

    def zoned_clock(self, when: date | None) -> str:
        """Writes `17:00 CET`, or `17:00 UTC+03` where the zone has no letters."""
        if not isinstance(when, datetime):
            return ""
        zone = str(when.astimezone(self.zone).tzname())
        return f"{self.clock(when)} {zone if zone.isalpha() else f'UTC{zone}'}"

    def zoned_kickoff(self, when: date | None) -> str:
        """Writes, for example, `Sat 12 Nov 17:00 CET`."""
        return f"{self.day(when)} {self.zoned_clock(when)}".strip() if when else self.kickoff(None)

    def moment(self, when: datetime) -> str:
        """Writes, for example, `12 November 2022, 17:00 CET`."""
        return f"{self.long_date(when)}, {self.zoned_clock(when)}"

    def span(self, first: date, last: date) -> str:
        """Writes, for example, `12–14 Nov`."""
        first, last = self.local_day(first), self.local_day(last)
        if first == last:
            return self.short_date(first)
        if first.year != last.year:
            return f"{self.short_date(first)} – {self.short_date(last)}"
        return dates.format_interval(first, last, "MMMd", locale=self.locale)

    def result_names(self) -> tuple[str, str, str]:
        """Names the three results as one club sees them."""
        pgettext = self.pgettext
        return pgettext("result", "Win"), pgettext("result", "Draw"), pgettext("result", "Loss")

    def round_name(self, name: str) -> str:
        """Translates the name that the record gives a round. One that no catalogue has stays as it is."""
        if (number := name.removeprefix("Round ")).isdecimal():
            return self.gettext("Round %(number)s", number=number)
        return name and self.gettext(name)

    def group_name(self, name: str) -> str:
        letter = name.removeprefix("Group ") if len(name) > 2 else name
        return self.gettext("Group %(letter)s", letter=letter) if len(letter) <= 2 else self.gettext(name)

    def round_label(self, round_: Round, name: str = "") -> str:
        """Names a round so that it can be told from the others: by its leg, or else by its days."""
        _, name, days = self.gettext, self.round_name(name or round_.name), self.span(*round_.span)
        match round_.leg:
            case (leg, 2) if name and leg <= 2:
                return f"{name}, {_('first leg') if leg == 1 else _('second leg')}"
            case (game, 3) if name:
                return f"{name}, {_('game %(number)s', number=game)}"
        shared = round_.leg or round_.name in (GROUP_STAGE, "League phase")
        return f"{name}, {days}" if name and shared else name or days

    def zone_name(self, zone: Zone) -> str:
        return zone.name and self.gettext(zone.name)

    def race_name(self, zone: Zone | None) -> str:
        """Names the race for a zone or, with none, for a cup."""
        return self.zone_name(zone) if zone else self.gettext("Winning the cup")

    def zone_places(self, zone: Zone) -> str:
        """Writes a zone's places, or nothing for a zone that only a knockout leads to."""
        _ = self.gettext
        one, several = _("Place %(place)s", place=zone.first), _("Places %(first)s–%(last)s", **dict(zone))
        places = "" if not zone.first else one if zone.first == zone.last else several
        return _("%(places)s, or by play-off", places=places) if places and zone.play_off else places

    def zone_in_brief(self, zone: Zone, columns: int = 1) -> str:
        """Heads one of so many columns on a phone with a zone's name, or its places if a word is too long."""
        name = self.zone_name(zone)
        fits = max(map(len, name.split()), default=0) <= (10 if columns <= 4 else 9)
        return name if fits or zone.play_off else self.zone_places(zone)

    def _date(self, when: date, skeleton: str) -> str:
        return _format_date(self.local_day(when), skeleton, self.locale)


# A site shows the same few days and times thousands of times.
@lru_cache(maxsize=4096)
def _format_date(day: date, skeleton: str, locale: Locale) -> str:
    return dates.format_date(day, locale.datetime_skeletons.get(skeleton, skeleton), locale)


@lru_cache(maxsize=256)
def _format_time(clock: time, locale: Locale) -> str:
    return dates.format_time(clock, "short", locale=locale)


wording_in = cache(Wording)


def wording(settings: Settings, national: bool = False) -> Wording:
    return wording_in(settings.language, settings.timezone, settings.templates_dir, national)
