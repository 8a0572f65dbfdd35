"""`pitchcast doctor`: check everything that a cycle needs, and publish nothing."""

import os
import shutil
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import click

from pitchcast.cli.options import config_option
from pitchcast.config.load import Config, load_config
from pitchcast.config.presets.catalog import keyed_sources
from pitchcast.config.secrets import redact
from pitchcast.config.settings import Settings
from pitchcast.cycle.ingest import ingest
from pitchcast.cycle.plan import gaps
from pitchcast.cycle.pool import for_ratings_only
from pitchcast.cycle.site import site_folder
from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError, PitchcastError, raise_together
from pitchcast.domain.invented_league import simulated_results
from pitchcast.domain.match import clubs_of
from pitchcast.domain.models import StanFile
from pitchcast.domain.source import SEASONS_SEEN, Source
from pitchcast.forecasting.build import build_forecast
from pitchcast.forecasting.inputs import inputs_at
from pitchcast.models.cmdstan import cmdstan_version
from pitchcast.models.fit import fit
from pitchcast.models.programs import compile_all, executable
from pitchcast.publish.channel import opening_post
from pitchcast.publish.checks import Finding, check_chats, checked, send_test_posts
from pitchcast.publish.queueing import Post
from pitchcast.sources.collect import collect
from pitchcast.sources.http.fetcher import Fetcher
from pitchcast.sources.provider import Agenda
from pitchcast.sources.reading import account
from pitchcast.sources.registry import PROVIDERS, credits_for, marks_extra_time, reach_of
from pitchcast.store.database import Database, open_copy
from pitchcast.store.results import load_snapshots
from pitchcast.store.state import load_state


@click.command()
@config_option
@click.option("--send-test", is_flag=True, help="Send a post to each admin chat, and edit it.")
def doctor(config_path: Path, send_test: bool) -> None:
    """Check the config, the folders, CmdStan, the feeds and the chats. Readers are sent nothing."""
    failed = 0
    for finding in _findings(load_config(config_path), config_path, send_test):
        mark = click.style("ok    ", fg="green") if finding.ok else click.style("FAILED", fg="red")
        click.echo(redact(f"{mark} {finding.subject}: {finding.detail}"))
        failed += not finding.ok
    if failed:
        raise PitchcastError(f"{failed} of the checks failed.")


def _findings(config: Config, config_path: Path, send_test: bool) -> Iterator[Finding]:
    yield Finding("Config", True, f"{config_path} is valid.")
    used = (*config.competitions, *for_ratings_only(config, live=True))
    if any(source.type == "wikipedia" for each in used for source in each.sources):
        ask = "Wikipedia asks for a way to reach you. Add `contact: you@example.org` to the config."
        yield Finding("Contact", True, config.settings.contact or ask)
    yield checked("CmdStan", _trial_fit)
    for model in {each.model for each in config.competitions if isinstance(each.model, StanFile)}:
        yield checked(model.name, partial(_compiles, model))
    with open_copy(config.database) as db:  # which refuses one that is damaged
        yield checked("Store", partial(_store, config, db))
        yield checked("Site", partial(_site, config, db))
        fetcher = Fetcher(config.downloads, contact=config.settings.contact)
        for competition in config.competitions:
            yield checked(competition.name, partial(_feeds, db, competition, fetcher))
            yield from _articles(competition, fetcher)
        for provider, balance in fetcher.balances.items():
            if balance:
                yield Finding(f"Quota of {provider}", True, fetcher.warnings[provider] or balance)
        for credit in credits_for(source.type for competition in used for source in competition.sources):
            yield Finding(f"Terms of {credit.name}", True, credit.terms)
        yield from check_chats(db, config.settings)
        if send_test:
            yield from send_test_posts(db, config.settings, _invented_post(config.settings))


def _compiles(model: StanFile) -> str:
    executable(model)
    return "It compiles."


def _trial_fit() -> str:
    compile_all()
    fit(inputs_at(simulated_results(), datetime.now(UTC)))
    return f"Version {cmdstan_version()}. The models are compiled, and a trial fit passed the gate."


def _invented_post(settings: Settings) -> Post:
    """Makes a predicted table of the simulated league, so that the test needs no feed and no cycle."""
    results = simulated_results()
    midway = results.matches[len(results.matches) // 2].starts or datetime.now(UTC)
    unlinked = settings.model_copy(update={"site": settings.site.model_copy(update={"base_url": None})})
    return opening_post(build_forecast(inputs_at(results, midway), midway), "test", midway, midway, unlinked)


def _store(config: Config, db: Database) -> str:
    _require_writable(config.settings.data_dir)
    if load_state(db).mode == "rehearsal":
        return f"{config.database} is sound. It holds a rehearsal, so going live needs a new data_dir."
    return f"{config.database} is sound." if config.database.exists() else "The first cycle will create it."


def _site(config: Config, db: Database) -> str:
    site = config.settings.site
    site_folder(db, config.settings)
    _require_writable(site.dir)
    if site.upload and not (shutil.which(site.upload[0]) or shutil.which(site.dir / site.upload[0])):
        raise InputError(f"The upload command {site.upload[0]} was not found.")
    return f"{site.dir} can be written."


def _feeds(db: Database, competition: Competition, fetcher: Fetcher) -> str:
    now = datetime.now(UTC)
    ingested = ingest(db, competition, fetcher, now)
    raise_together(list(ingested.failures.values()))
    inputs = inputs_at(ingested.results, now)
    feeds = [word.feed for word in load_snapshots(db, competition.key).values()]
    reach = reach_of(source.type for source in competition.sources)
    lacks = gaps.record_troubles(inputs, inputs.wholeness, now, reach)
    found = lacks or gaps.fixture_troubles(inputs, now, competition.national, short_notice=True)
    has_no_past = (
        inputs.from_provider and inputs.kind == "league" and inputs.matches[0].season == inputs.season
    )
    sentences = [
        *account([ingested.results], (feed for feed in feeds if feed.provider in ("own", "icalendar"))),
        *(gap.message for gap in found.values()),
        *[gaps.ASK_FOR_MEETINGS] * inputs.wholeness.format_assumed,
        *gaps.missing_history(inputs, SEASONS_SEEN),
        *["No source has an earlier season, so the first forecasts have little to go on."] * has_no_past,
        _lateness([source for source, season in ingested.offers if not season or season >= inputs.season]),
        *_unused_feed(competition),
        *ingested.notices,
    ]
    text = "\n         ".join(sentence[0].upper() + sentence[1:] for sentence in sentences)
    # An operator knows what their own file holds.
    if found.keys() - {gaps.NO_KICKOFF} and not all(source.path for source in competition.sources):
        raise PitchcastError(text)
    return text


def _articles(competition: Competition, fetcher: Fetcher) -> Iterator[Finding]:
    """Says what was read in each of Wikipedia's articles, since a title may not lead where it should."""
    for source in (each for each in competition.sources if each.type == "wikipedia" and not each.path):
        documents = [d for d in collect(source, Agenda(competition, datetime.now(UTC)), fetcher) if d.digest]
        if not documents:
            yield Finding("Article", True, f"None was found for {competition.name}. Check its `code`.")
        for feed in (feed for document in documents for feed in document.feeds()):
            results = sum(match.decided for match in feed.matches)
            clubs = len(clubs_of(m for m in feed.matches if not m.playoff))
            read = [f"{clubs} clubs", f"{results} results", f"{len(feed.matches) - results} matches to come"]
            read += ["a table to check them by"] * bool(feed.standings)
            read += (f"{each.points:+} points for {each.club}" for each in feed.adjustments)
            yield Finding("Article", True, f"{'; '.join(feed.articles)}: {', '.join(read)}.")


def _unused_feed(competition: Competition) -> Iterator[str]:
    """Suggests a keyed provider: the free one for a league, and one that marks extra time for a cup."""
    offered = [source.type for source in keyed_sources(competition.division)]
    fitting = [name for name in offered if marks_extra_time(name) or competition.kind == "league"]
    unused = not any(source.type in fitting for source in competition.sources)
    if unused and fitting and (key := PROVIDERS[fitting[0]].key):
        listed = f"If the config lists `sources`, add {{type: {fitting[0]}}} too."
        yield f"For results on the same day, set {key.variable}. {listed}"


def _lateness(sources: Sequence[Source]) -> str:
    """Says how late the results are from the quickest of these sources."""
    providers = [PROVIDERS[source.type] for source in sources if source.type in PROVIDERS and not source.path]
    if timed := sorted((p.hours_late, p.credit) for p in providers if p.hours_late is not None):
        return f"The quickest source of results is {timed[0][1].name}. {timed[0][1].lateness}"
    return "Results come only as your own file or address gets them."


def _require_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not os.access(nearest, os.W_OK):
        raise PitchcastError(f"{nearest} cannot be written by this user.")
