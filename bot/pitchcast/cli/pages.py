"""`pitchcast init --pages`: a GitHub workflow that rebuilds the site and publishes it on GitHub Pages."""

import json
import re
import shlex
import shutil
import subprocess
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import unquote, urlsplit

import click
from jinja2 import Template

from pitchcast.config.load import load_config
from pitchcast.cycle.public_store import for_public_store
from pitchcast.domain.errors import InputError
from pitchcast.resources import TEMPLATES_DIR

_WORKFLOW = Path(".github/workflows/pitchcast.yml")


def write_workflow(config_path: Path) -> None:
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
    """The repository and commit that this copy came from, or nothing if GitHub could not fetch them."""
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
