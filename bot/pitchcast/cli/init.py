"""`pitchcast init`: a short, commented config.yaml."""

import sys
from pathlib import Path

import click
from jinja2 import Environment, FileSystemLoader

from pitchcast.cli.options import config_option
from pitchcast.cli.pages import write_workflow
from pitchcast.config.presets.catalog import keyed_sources, load_preset
from pitchcast.config.secrets import has_key
from pitchcast.domain.errors import InputError
from pitchcast.resources import TEMPLATES_DIR
from pitchcast.sources.registry import PROVIDERS, credits_for


@click.command()
@click.argument("presets", metavar="[PRESET]...", nargs=-1)
@click.option(
    "--publish/--private",
    default=None,
    help="Use only sources whose terms allow publishing, or all. Without a terminal to ask on: private.",
)
@click.option("--pages", is_flag=True, help="Add a workflow that publishes the site on GitHub Pages.")
@config_option
def init(presets: tuple[str, ...], publish: bool | None, pages: bool, config_path: Path) -> None:
    """Write a config for the named competitions. The default is premier-league."""
    if presets or not (pages and config_path.exists()):
        _write_config(presets, pages or publish, pages, config_path)
    if pages:
        write_workflow(config_path)


def _write_config(presets: tuple[str, ...], publish: bool | None, keyless: bool, config_path: Path) -> None:
    competitions = {preset.key: preset for preset in map(load_preset, presets or ["premier-league"])}
    if publish is None and sys.stdin.isatty() and not config_path.exists():
        publish = click.confirm("Will the forecasts be published? Answer no for private use", default=True)
    sources = {
        key: [
            source
            for source in (*preset.sources, *(() if keyless else keyed_sources(key)))
            if not publish or PROVIDERS[source.type].open_terms
        ]
        for key, preset in competitions.items()
    }
    credits = credits_for(source.type for each in sources.values() for source in each)
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES_DIR), trim_blocks=True, keep_trailing_newline=True
    )
    text = templates.get_template("config.yaml.jinja").render(
        competitions=list(competitions.values()),
        sources=sources,
        publish=publish,
        credits=credits,
        paid_key=has_key("api-football"),
    )
    config_path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with config_path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(f"{config_path} already exists, and was left as it is.") from None
    use = "for publishing" if publish else "for private use (for publishing, see --publish)"
    click.echo(f"Wrote {config_path} {use}. Try it with `pitchcast run --dry-run`.")
    for credit in credits:
        click.echo(f"\n{credit.name}\n  {credit.terms}\n  {credit.lateness}")
    for name in sorted({source.type for each in sources.values() for source in each}) if publish else ():
        if (key := PROVIDERS[name].key) and not has_key(name):
            click.echo(f"\nFirst get a key from {PROVIDERS[name].credit.link} and set {key.variable}.")
    click.echo("\n`pitchcast doctor` says what these sources lack, and how late results will be.")
