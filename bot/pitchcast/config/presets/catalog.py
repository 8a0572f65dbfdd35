"""Competitions, clubs and countries as data. Each file is read when it is first needed."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError
from pitchcast.domain.rules import RuleBook
from pitchcast.domain.source import Source
from pitchcast.domain.text import fold, nearest

_FOLDER = Path(__file__).parent
_RENAMED = {"superliga": "danish-superliga", "european-championship": "euro"}  # stores keep the old keys


def preset_keys() -> list[str]:
    return sorted(path.parent.name for path in _FOLDER.glob("*/competition.yaml"))


def load_preset(key: str, or_division: bool = False) -> Competition:
    """Finds a preset by its key, or by another name for the competition, such as EPL."""
    keys = {
        fold(known): known for known in (*preset_keys(), *(_read("divisions.yaml") if or_division else ()))
    }
    wanted = fold(key) if fold(key) in keys else fold(division_key(key) or "")
    if wanted not in keys:
        raise InputError(
            f"There is no preset {key!r}. {nearest(key, keys.values())} All: {', '.join(keys.values())}."
        )
    return load_division(keys[wanted])


def name_in(language: str, preset: Competition) -> str:
    return str(_read("names.yaml").get(language, {}).get(preset.key, preset.name))


@cache
def nations_in(language: str) -> dict[str, str]:
    """Maps each nation's English name to its name in this language, where the two differ."""
    if language == "en":
        return {}
    from babel import Locale  # slow, and an idle cycle seldom needs it

    codes = {name: code for code, name in Locale("en").territories.items()}
    territories, own = Locale.parse(language).territories, _read("names.yaml").get(language, {})
    names = {}
    unlisted = dict.fromkeys([*codes, *(name for name in own if not name.islower())], ())
    for nation, others in (unlisted | club_names("nations")).items():
        code = next((codes[name] for name in (nation, *others) if name in codes), None)
        names[nation] = own.get(nation) or territories.get(code, nation)
    return {nation: name for nation, name in names.items() if name != nation}


def division_key(code: str) -> str | None:
    """Finds the key of the known competition that a provider's code or a file's title names."""
    return _keys_by_code().get(fold(code))


@cache
def load_division(key: str) -> Competition:
    """Loads a preset, or a competition of which only the name and the country are known."""
    key = _RENAMED.get(key, key)
    fields = _read(f"{key}/competition.yaml") or _read("divisions.yaml")[key]
    listed = {"aliases": club_names(fields["country"]), "rules": _read(f"{key}/rules.yaml")}
    return Competition.model_validate({"key": key, "division": key, **listed, **fields})


def keyed_sources(key: str) -> list[Source]:
    return [Source(type=type_, code=str(code)) for type_, code in _read("keyed.yaml").get(key, {}).items()]


def format_of(key: str) -> RuleBook:
    """Gives the rules that hold without the preset. For a plain league, that is only its meetings."""
    book = load_division(key).rules
    seasons = [book, *map(book.for_season, book.until)]
    plain = not any(rules.repeats or any(s.decides == "champion" for s in rules.stages) for rules in seasons)
    if plain and key in preset_keys():
        return RuleBook(meetings=book.meetings)
    return book.model_copy(update={"deductions": ()})


def club_names(country: str) -> dict[str, tuple[str, ...]]:
    """One list serves all of a country's competitions, so a club has the same name in each."""
    names = _read(f"clubs/{fold(country)}.yaml") or _read("clubs/elsewhere.yaml").get(country, {})
    return {shown: tuple(others) for shown, others in names.items()}


@cache
def listed_names() -> dict[str, tuple[str, ...]]:
    """Gathers the clubs of every country's list."""
    return {club: others for country in listed_countries() for club, others in club_names(country).items()}


def nicknames(club: str) -> list[str]:
    return list(_read("nicknames.yaml").get(club, ()))


def listed_countries() -> list[str]:
    own = {country_name(country_code(path.stem)) for path in _FOLDER.glob("clubs/*.yaml")}
    return sorted(own.union(_read("clubs/elsewhere.yaml")) - {""})


def with_names_of(country: str, competition: Competition) -> Competition:
    named = _with_names(club_names(country), competition)
    return named.model_copy(update={"country": country}) if country else named


def with_nations_in(language: str, competition: Competition) -> Competition:
    """Nations keep their English names while the record is made, so that language changes nothing in it."""
    local = nations_in(language)
    names = {name: (*others, local.get(name, name)) for name, others in club_names("nations").items()}
    translations = {name: local[name] for name in local.keys() - competition.aliases.keys()}
    return _with_names(names, competition).model_copy(
        update={"translations": dict(sorted(translations.items()))}
    )


def _with_names(listed: dict[str, tuple[str, ...]], competition: Competition) -> Competition:
    """Adds listed names to the aliases. An alias that is there already takes over the clubs it names."""
    taken = {fold(name): club for club, others in competition.aliases.items() for name in (club, *others)}
    aliases: dict[str, tuple[str, ...]] = {}
    for club, others in (*listed.items(), *competition.aliases.items()):
        names = (club, *others)
        owner = next((taken[fold(name)] for name in names if fold(name) in taken), club)
        shown = club if club in competition.aliases else owner
        aliases[shown] = (*aliases.pop(shown, ()), *(name for name in names if name != shown))
    return competition.model_copy(update={"aliases": aliases})


@cache
def _keys_by_code() -> dict[str, str]:
    listed = {fold(code): key for key, codes in _read("codes.yaml").items() for code in codes}
    return listed | {
        fold(f"{s.type}/{s.code}"): key for key in _read("keyed.yaml") for s in keyed_sources(key)
    }


@cache
def _read(name: str) -> dict[str, Any]:
    path = _FOLDER / name
    return (yaml.load(path.read_bytes(), yaml.CSafeLoader) or {}) if path.is_file() else {}


def country_code(text: str) -> str:
    """Gives FIFA's code for `GER`, `de`, `DEU` or `Germany`, and nothing for any other text."""
    return _country_codes().get(text.casefold(), "")


def country_name(code: str) -> str:
    return str(_read("countries.yaml").get(code, [code])[0])


@cache
def _country_codes() -> dict[str, str]:
    countries = _read("countries.yaml")
    return {name.casefold(): code for code, names in countries.items() for name in (code, *names)}
