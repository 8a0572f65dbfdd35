"""The configuration file: settings, and competitions laid over their presets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from pitchcast.config.presets.catalog import (
    keyed_sources,
    load_preset,
    name_in,
    with_names_of,
    with_nations_in,
)
from pitchcast.config.secrets import has_key
from pitchcast.config.settings import Settings
from pitchcast.config.yaml_text import ConfigText, Location, Model
from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError
from pitchcast.domain.models import MODELS, ModelChoice, StanFile, is_stan_file, spec_of
from pitchcast.domain.rules import ZONE_OF, Deduction
from pitchcast.domain.source import Source
from pitchcast.domain.text import fingerprint, words
from pitchcast.resources import STAN_DIR, stan_source

_RESERVED_KEYS = ("assets", "weeks", "healthz", "metrics")  # the site and the server use these addresses


@dataclass(frozen=True)
class Config:
    settings: Settings
    competitions: tuple[Competition, ...]
    for_ratings: tuple[Competition, ...] = ()  # what the cups bring in, and is not published
    own_sources: tuple[Source, ...] = ()  # those that the operator has chosen

    @property
    def database(self) -> Path:
        return self.settings.data_dir / "pitchcast.sqlite"

    @property
    def downloads(self) -> Path:
        return self.settings.data_dir / "downloads"

    def chosen(self, key: str | None) -> list[Competition]:
        """Returns the competition with this key, or all of them if there is no key."""
        if found := [each for each in self.competitions if key in (None, each.key)]:
            return found
        keys = ", ".join(each.key for each in self.competitions)
        raise InputError(f"There is no competition {key!r}. The keys are: {keys}.")

    def existing_database(self) -> Path:
        if not self.database.exists():
            raise InputError(f"Nothing is stored in {self.settings.data_dir} yet. `pitchcast run` starts it.")
        return self.database


class _File(Settings):
    competitions: tuple[dict[str, Any], ...] = Field(min_length=1)


class _CompetitionEntry(Competition):
    preset: str | None = None
    model: str | None = None
    seasons: int | None = Field(default=None, ge=1)  # that a Stan file is given
    deductions: tuple[Deduction, ...] = ()


def load_config(path: Path) -> Config:
    text = ConfigText(path)
    file = text.validate(_File, text.values)
    folder = path.absolute().parent
    competitions: dict[str, Competition] = {}
    for index, entry in enumerate(file.competitions):
        competition = _competition(text, entry, ("competitions", index), folder, file)
        if competition.key in competitions or competition.key in _RESERVED_KEYS:
            raise text.error(
                ("competitions", index), f"the address `{competition.key}` is taken. Set another `key` here."
            )
        competitions[competition.key] = competition
    for key in file.telegram.chats if file.telegram else ():
        if key not in competitions:
            advice = f"Use {', '.join(competitions)}."
            raise text.error(("telegram", "chats", key), f"no competition has the key `{key}`. {advice}")
    if text.has(("discord",)) and not file.discord:
        raise text.error(("discord",), "write `discord: {}` to post on Discord, or else remove the line.")
    published = tuple(competitions.values())
    brought_in, chosen = _brought_in(text, file, folder, published)
    own_sources = tuple(source for each in (*published, *chosen) for source in each.sources)
    return Config(_settings(text, file, folder), published, brought_in, own_sources)


def _brought_in(
    text: ConfigText, file: _File, folder: Path, published: Sequence[Competition]
) -> tuple[tuple[Competition, ...], list[Competition]]:
    """Returns the competitions that cups need for their ratings, and those that the operator listed."""
    by_key: dict[str, Competition] = {}
    chosen = []
    for index, cup in enumerate(published):
        written = file.competitions[index].get("ratings_from") or []
        pooled = spec_of(cup.model).pooled if cup.model else cup.kind == "cup"
        for place, wanted in enumerate(cup.ratings_from if pooled else ()):
            entry = {"preset": wanted} if isinstance(wanted, str) else wanted
            league = _competition(text, entry, ("competitions", index, "ratings_from", place), folder, file)
            if any(league.key in (each.key, each.division) for each in published):
                continue
            if wanted in written:
                by_key[league.key] = league
                chosen.append(league)
            by_key.setdefault(league.key, league)
    return tuple(by_key.values()), chosen


def _settings(text: ConfigText, file: _File, folder: Path) -> Settings:
    site = _with_paths_under(folder, file.site)
    settings = _narrowed(_with_paths_under(folder, file), Settings, site=site)
    if site.logo and not site.logo.is_file():
        raise text.error(("site", "logo"), f"there is no file {site.logo}.")
    if settings.templates_dir and not settings.templates_dir.is_dir():
        raise text.error(("templates_dir",), f"there is no folder {settings.templates_dir}.")
    if settings.data_dir.is_relative_to(site.dir):
        raise text.error(("site", "dir"), "the site folder is public, so `data_dir` may not be inside it.")
    return settings


def _competition(
    text: ConfigText, entry: dict[str, Any], at: Location, folder: Path, file: _File
) -> Competition:
    adds_aliases = "preset" in entry and "aliases" in entry
    if isinstance(entry.get("preset"), str):
        try:
            preset = load_preset(entry["preset"], or_division="ratings_from" in at)
        except InputError as error:
            raise text.error((*at, "preset"), str(error)) from None
        entry = _over_preset(preset, {"name": name_in(file.language, preset)} | entry, "ratings_from" in at)
    elif "name" in entry:
        entry = {"key": _key_for(str(entry["name"]))} | entry
    else:
        text.validate(_CompetitionEntry, {"key": "unnamed", "name": "unnamed"} | entry, at)
        raise text.error(at, "a competition needs a `preset`, or a `name` and `sources`.")

    valid = text.validate(_CompetitionEntry, entry, at)
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,59}", valid.key):
        raise text.error((*at, "key"), "`key` may hold only small letters, digits and hyphens.")
    if not valid.sources:
        raise text.error(at, f"{valid.name} needs `sources`, such as [{{type: file, path: results.csv}}].")
    _check_names_and_zones(text, valid, at)
    model = _model(text, valid, at, folder)
    kind = spec_of(model).kind if model and "kind" not in entry else valid.kind
    if model and spec_of(model).kind != kind:
        models = " or ".join(name for name, spec in MODELS.items() if spec.kind == kind)
        raise text.error((*at, "model"), f"the model of a {kind} is {models}.")
    competition = _narrowed(
        valid,
        Competition,
        timezone=valid.timezone if "timezone" in entry else file.timezone,
        kind=kind,
        model=model,
        rules=valid.rules.model_copy(update={"deductions": valid.rules.deductions + valid.deductions}),
        sources=tuple(_with_paths_under(folder, source) for source in valid.sources),
    )
    if competition.national:
        return with_nations_in(file.language, competition)
    return with_names_of(competition.country, competition) if adds_aliases else competition


def _model(text: ConfigText, valid: _CompetitionEntry, at: Location, folder: Path) -> ModelChoice | None:
    try:
        model = chosen_model(valid.model, valid.seasons, folder) if valid.model else None
    except InputError as error:
        raise text.error((*at, "model"), str(error)) from None
    if valid.seasons and not isinstance(model, StanFile):
        raise text.error((*at, "seasons"), "`seasons` is for a `model` that is a Stan file.")
    return model


def _check_names_and_zones(text: ConfigText, valid: _CompetitionEntry, at: Location) -> None:
    owners: dict[str, str] = {}
    for club, others in valid.aliases.items():
        for name in (club, *others):
            if owners.setdefault(name, club) != club:
                raise text.error(
                    (*at, "aliases", club), f"{name} is listed under both {owners[name]} and {club}."
                )
    keys = {zone.key.removesuffix("_playoff") for zone in valid.rules.zones}
    for stage in valid.rules.stages if text.has((*at, "rules", "stages")) else ():
        if (key := ZONE_OF.get(stage.decides or "")) and key not in keys:
            message = f"a play-off that decides who is {stage.decides} needs a zone named {key.title()}"
            raise text.error((*at, "rules", "stages"), f"{message}, or {key.title()} play-off.")
    clubs = valid.rules.clubs
    for zone in valid.rules.zones if text.has((*at, "rules", "zones")) else ():
        if clubs and zone.first > clubs:
            raise text.error(
                (*at, "rules", "zones"), f"{zone.name} starts at place {zone.first}, but `clubs` is {clubs}."
            )


def _over_preset(preset: Competition, entry: dict[str, Any], for_ratings: bool) -> dict[str, Any]:
    """Rules add to the preset's, and so does `ratings_from` unless it is empty. Other keys replace."""
    merged = dict(preset) | entry
    if isinstance(more := entry.get("ratings_from"), list) and more:
        merged["ratings_from"] = [*more, *preset.ratings_from]
    if isinstance(rules := entry.get("rules"), dict):
        merged["rules"] = preset.rules.overridden(rules)
    keyed = keyed_sources(preset.division)
    # A cup may bring in a dozen leagues for its ratings, which the credits of a free key would not cover.
    added = (s for s in keyed if has_key(s.type) and not (for_ratings and s.type == "the-odds-api"))
    merged["sources"] = entry.get("sources", (*preset.sources, *added))
    if isinstance(sources := entry.get("sources"), list):
        defaults: dict[str, Any] = {
            source.type: source.model_dump(exclude_unset=True)
            for source in reversed((*preset.sources, *keyed))
        }
        merged["sources"] = [
            defaults.get(str(source.get("type")), {}) | source if isinstance(source, dict) else source
            for source in sources
        ]
    return merged


def _key_for(name: str) -> str:
    plain = re.findall("[a-z0-9]+", " ".join(words(name)))
    digest = fingerprint(name, 4)
    return "-".join(plain)[:60] if re.search("[a-z]", "".join(plain)) else digest


def _narrowed(valid: BaseModel, model: type[Model], /, **changes: object) -> Model:
    """Copies the fields that `model` has, and keeps track of which of them the operator has set."""
    fields = {name: getattr(valid, name) for name in model.model_fields} | changes
    return model.model_construct(valid.model_fields_set & fields.keys(), **fields)


def _with_paths_under(folder: Path, valid: Model) -> Model:
    paths = {
        name: (folder / (path.expanduser() if path.is_relative_to("~") else path)).resolve()
        for name, path in valid
        if isinstance(path, Path)
    }
    return _narrowed(valid, type(valid), **paths)


def chosen_model(written: str, seasons: int | None = None, folder: Path = Path()) -> ModelChoice:
    """`seasons` is how many a Stan file is given, and a relative path starts from `folder`."""
    written = written.strip()
    if written.lower() in MODELS:
        return written.lower()
    if not is_stan_file(written):
        raise InputError(f"{written!r} is not a model. Choose from {','.join(MODELS)}, or name a .stan file.")
    path = folder / Path(written).expanduser()
    try:
        return StanFile(name=path.name, source=stan_source(path), seasons=seasons or 1)
    except OSError as error:
        raise InputError(
            f"{error.filename} cannot be read: {error.strerror}. There are examples to copy in "
            f"{STAN_DIR / 'examples'}."
        ) from None
    except RecursionError:
        raise InputError(f"{path} includes itself.") from None
