"""`pitchcast init`: a short, commented config.yaml, and a workflow that publishes on GitHub Pages."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import click
import yaml
from jinja2 import Environment, FileSystemLoader, Template

from pitchcast.cli.options import config_option
from pitchcast.config.load import load_config
from pitchcast.config.presets.catalog import division_key, keyed_sources, load_preset, preset_keys
from pitchcast.config.secrets import has_key
from pitchcast.cycle.admission import for_public_store
from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError, SourceUnavailable
from pitchcast.domain.seasons import SUMMER, crosses_new_year
from pitchcast.domain.source import Source
from pitchcast.resources import TEMPLATES_DIR
from pitchcast.sources.collect import fetch_for
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.sources.provider import Agenda
from pitchcast.sources.providers.wikipedia.api import PageReader
from pitchcast.sources.providers.wikipedia.article import blocks_of, split_title
from pitchcast.sources.providers.wikipedia.grids import has_cells, proposed_rules
from pitchcast.sources.registry import PROVIDERS, credits_for

_WORKFLOW = Path(".github/workflows/pitchcast.yml")


class Choice(NamedTuple):
    """A choice is one competition of the new config, with its sources."""

    competition: Competition
    sources: list[Source]
    proposed: dict[str, Any] | None = None  # the fields that were read from an article, without a preset


@click.command()
@click.argument("names", metavar="[PRESET | TITLE]...", nargs=-1)
@click.option(
    "--publish/--private",
    default=None,
    help="Use only sources whose terms allow publishing, or all. Without a terminal to ask on: private.",
)
@click.option("--pages", is_flag=True, help="Add a workflow that publishes the site on GitHub Pages.")
@click.option("--base-url", metavar="URL", help="Read an article from this mirror of Wikipedia.")
@config_option
def init(
    names: tuple[str, ...], publish: bool | None, pages: bool, base_url: str | None, config_path: Path
) -> None:
    """Write a config for the named competitions. The default is premier-league.

    For one that has no preset, give the title of a season's article on English Wikipedia, such as
    "2026–27 Ekstraklasa".
    """
    if names or not (pages and config_path.exists()):
        if config_path.exists():
            raise InputError(f"{config_path} already exists, and was left as it is.")
        if publish is None and not pages and sys.stdin.isatty():
            publish = click.confirm(
                "Will the forecasts be published? Answer no for private use", default=True
            )
        publish = bool(pages or publish)
        chosen = (_choice(name, publish, pages, base_url) for name in names or ["premier-league"])
        _write_config(list({each.competition.name: each for each in chosen}.values()), publish, config_path)
    if pages:
        _write_workflow(config_path)


def _choice(name: str, publish: bool, keyless: bool, base_url: str | None) -> Choice:
    words, season = split_title(name)
    if season and division_key(words) not in preset_keys():
        return _from_article(name, base_url)
    preset = load_preset(words if season else name)
    free = [source for source in preset.sources if not publish or PROVIDERS[source.type].open_terms]
    keyed = [s for s in keyed_sources(preset.key) if not publish or PROVIDERS[s.type].open_terms]
    # A key is asked for only where nothing else would do.
    return Choice(preset, free + [s for s in keyed if not free or (has_key(s.type) and not keyless)])


def _from_article(title: str, base_url: str | None) -> Choice:
    title = re.sub(r"(?<=\d{4})[-/](?=\d\d)", "–", title.replace("_", " ").strip())
    name, season = split_title(title)
    code = re.sub(r"\d{4}(–\d+)?", "{season}", title, count=1)
    source = Source(type="wikipedia", code=code, base_url=base_url)
    agenda = Agenda(Competition(key="new", name=name), datetime.now(UTC))
    with tempfile.TemporaryDirectory() as folder:
        reader = PageReader(source, agenda, fetch_for(source, Fetcher(Path(folder)), agenda.now))
        pages = reader.read([title])
    if error := next((reply.error for reply in reader.replies if reply.error), None):
        raise SourceUnavailable(f"The article {title!r} could not be read. {error}")
    if title not in pages:
        raise InputError(
            f"English Wikipedia has no article {title!r}. Copy the title from the top of its page."
        )
    blocks = blocks_of([pages[title]], lambda other: pages[other].text if other in pages else "")
    if not any(block.kind == "box" or has_cells(block) for block in blocks):
        raise InputError(f"The article {title!r} has neither a grid of results nor match boxes to read.")
    rules = proposed_rules(blocks)
    fields = {"name": name, "season_starts": SUMMER if crosses_new_year(season) else 1}
    fields |= {"rules": rules} if rules else {"kind": "cup"}
    return Choice(Competition.model_validate({"key": "new", **fields}), [source], fields)


def _write_config(choices: list[Choice], publish: bool, config_path: Path) -> None:
    credits = credits_for(source.type for choice in choices for source in choice.sources)
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES_DIR), trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters["yaml"], templates.globals["keyed"] = _one_line, keyed_sources
    text = templates.get_template("config.yaml.jinja").render(
        choices=choices, publish=publish, credits=credits
    )
    config_path.parent.mkdir(parents=True, exist_ok=True)
    config_path.write_text(text, encoding="utf-8")
    use = "for publishing" if publish else "for private use (for publishing, see --publish)"
    click.echo(f"Wrote {config_path} {use}. Try it with `pitchcast run --dry-run`.")
    for credit in credits:
        click.echo(f"\n{credit.name}\n  {credit.terms}\n  {credit.lateness}")
    for choice in choices:
        if remarks := list(_what_it_lacks(choice)):
            click.echo("\n  ".join([f"\n{choice.competition.name}", *remarks]))
    click.echo("\n`pitchcast doctor` fetches these sources, and says what it found in them.")


def _one_line(value: object) -> str:
    text = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=1000)
    return text.strip()[1:-1]


def _what_it_lacks(choice: Choice) -> Iterator[str]:
    competition, types = choice.competition, {source.type for source in choice.sources}
    if choice.proposed:
        yield "Its format was read from the article. Check it in the config, and set `timezone`."
    for provider in (PROVIDERS[name] for name in sorted(types) if not has_key(name)):
        if provider.key:
            yield f"First get a key from {provider.credit.link} and set {provider.key.variable}."
    if all(PROVIDERS[name].reach for name in types):
        yield "No source has the season so far. Until you supply its results, you get only match forecasts."
    elif competition.kind == "league" and types <= {"wikipedia", "openfootball"}:
        unless = " unless openfootball has this season's fixtures" if "openfootball" in types else ""
        yield f"You get the table, chances, reviews and weekly reports, but no previews{unless}."
        priced = any(source.type == "the-odds-api" for source in keyed_sources(competition.division))
        yield "Previews need kick-off times: add the league's calendar, " + (
            "or The Odds API, whose key is free." if priced else "or a file of fixtures."
        )
    elif competition.kind == "cup" and choice.proposed:
        yield "Name its clubs' leagues under `ratings_from`, or it is forecast from its own results alone."


def _write_workflow(config_path: Path) -> None:
    """The config's folder becomes the repository, so everything that the config names must lie in it."""
    config, folder = for_public_store(load_config(config_path)), config_path.absolute().parent
    workflow = folder / _WORKFLOW
    if workflow.exists():
        raise InputError(f"{workflow} already exists, and was left as it is.")

    def inside(path: Path) -> str:
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"GitHub will not have {path}. Move it into {folder}, and change the config.")
        return path.resolve().relative_to(folder.resolve()).as_posix()

    settings = config.settings
    for path in (settings.site.logo, settings.templates_dir, *(each.path for each in config.own_sources)):
        if path:
            inside(path)
    site, data, store = map(inside, (settings.site.dir, settings.data_dir, config.database))
    origin = _installed_from()
    # GitHub uses double braces for its own expressions.
    template = (TEMPLATES_DIR / "pages-workflow.yml.jinja").read_text(encoding="utf-8")
    text = Template(template, variable_start_string="<%", variable_end_string="%>").render(
        config=shlex.quote(config_path.name), site=site, store=store, origin=origin
    )
    workflow.parent.mkdir(parents=True, exist_ok=True)
    workflow.write_text(f"{text}\n", encoding="utf-8")
    with (folder / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write(f"\n/{site}/\n/{data}/\n.env\n.venv/\n")
    click.echo(f"Wrote {workflow}, and told git to ignore this computer's store and site.")
    if not origin:
        click.echo("Set PITCHCAST_ORIGIN at its top to the https address of pitchcast's git repository.")
    click.echo("Push the folder to GitHub. There, under Settings and Pages, set Source to GitHub Actions.")


def _installed_from() -> str:
    """Names the repository and commit that this copy came from, if GitHub could fetch them."""
    installed = json.loads(distribution("pitchcast").read_text("direct_url.json") or "{}")
    address, commit = installed.get("url", ""), installed.get("vcs_info", {}).get("commit_id")
    if "dir_info" in installed and shutil.which("git"):
        clone = unquote(urlsplit(address).path)
        address, commit = _git(clone, "remote", "get-url", "origin"), _git(clone, "rev-parse", "@{upstream}")
    # A user name or token in the address must not reach the operator's repository.
    found = re.fullmatch(r"(?:https://(?:[^/]*@)?|(?:ssh://)?git@)([^/:]+)[/:](.+)", address)
    return f"https://{found[1]}/{found[2]}@{commit}" if found and commit else ""


def _git(folder: str, *arguments: str) -> str:
    return subprocess.run(["git", "-C", folder, *arguments], capture_output=True, text=True).stdout.strip()
