"""Results straight from files, with no config: the files themselves say which competitions they hold."""

from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path

from pitchcast.config.presets.catalog import load_division, load_preset, with_names_of
from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import clubs_of
from pitchcast.domain.models import Kind
from pitchcast.domain.record import Record
from pitchcast.domain.round_names import read_round
from pitchcast.domain.source import Feed, FileLayout
from pitchcast.domain.text import Spellings, fold, words
from pitchcast.record.identity.ids import rank_of
from pitchcast.record.merge import merge_feeds
from pitchcast.sources.competitions import (
    feeds_for,
    has_results,
    is_called_a_cup,
    is_cup,
    known_division,
    named_by,
    part_of,
)
from pitchcast.sources.details import with_saved_details
from pitchcast.sources.http.fetcher import download
from pitchcast.sources.read import read_file

Group = tuple[Competition, list[Feed]]


def results_from_files(
    paths: Iterable[Path | str], preset: str | None = None, kind: Kind | None = None
) -> list[Record]:
    return merge_files(read_files(paths), preset, kind)


def read_files(paths: Iterable[Path | str], layout: FileLayout | None = None) -> list[list[Feed]]:
    """Reads each file or web address once."""
    given = sorted(set(map(str, paths)))
    return with_saved_details([(download if "://" in path else read_file)(path, layout) for path in given])


def merge_files(
    given: Iterable[Sequence[Feed]], preset: str | None, kind: Kind | None, aliases: Spellings | None = None
) -> list[Record]:
    """Sorts the files' feeds into competitions and merges each. Leagues come first, by country and tier."""
    wanted = load_preset(preset, or_division=True) if preset else None
    files = [list(file) for file in given if file]
    groups = _under_preset(wanted, files) if wanted else _by_competition(_chosen_feeds(files), kind)
    if kind and len(groups) == 1 and not wanted and (kind == "cup" or not groups[0][0].division):
        groups = [(groups[0][0].model_copy(update={"kind": kind}), groups[0][1])]
    groups.sort(key=lambda group: rank_of(group[0]))

    merged: list[Record] = []
    for competition, feeds in groups:
        if aliases:
            aliased = competition.model_copy(update={"aliases": aliases})
            competition = with_names_of(competition.country, aliased)
        if competition.kind == "cup" and not any(match.home_country for match in feeds[0].matches):
            competition = _beside_leagues(competition, merged)
        above = [club for results in merged for club in results.clubs.values()]
        merged.append(merge_feeds(competition, feeds, above=above))
    return sorted(
        merged, key=lambda r: (r.competition.kind == "cup", r.competition.country, r.competition.tier)
    )


def _chosen_feeds(files: list[list[Feed]]) -> list[Feed]:
    """Drops the leagues that are only in a list of many leagues' fixtures, if another file is given."""
    feeds = [feed for file in files for feed in file if feed.matches]
    if not feeds:
        raise _no_matches(files)
    lists = [feed for file in files if len(file) > 1 and not any(map(has_results, file)) for feed in file]
    others = [feed for feed in feeds if not any(feed is listed for listed in lists)]
    named = set(map(named_by, others))
    return others + [feed for feed in lists if not others or named_by(feed) in named]


def _under_preset(preset: Competition, files: list[list[Feed]]) -> list[Group]:
    """Separates the preset's own feeds from those of other competitions, which only inform it."""
    chosen, beside = list[Feed](), list[Feed]()
    for file in files:
        others = [feed for feed in file if _is_another(feed, preset) and (len(files) > 1 or _lists_all(feed))]
        beside += others if has_results(file[0]) or len(file) == 1 else ()
        chosen += feeds_for(preset, [feed for feed in file if not any(feed is other for other in others)])
    tournaments = [source.code for source in preset.sources if source.type == "international-results"]
    chosen += (part for code in tournaments for feed in beside if code and (part := part_of(feed, code)))
    # Another division's file in place of this season's is a mistake, and not a neighbour.
    last = max((match.day for feed in chosen for match in feed.matches if match.day), default=date.min)
    for feed in (feed for feed in beside if not chosen or preset.kind == "league"):
        if min(match.day or date.min for match in feed.matches) > last:
            feeds_for(preset, [feed])
    if not chosen:
        raise _no_matches(files, f" of {preset.name}")
    return [(preset, chosen), *_by_competition(beside, None)]


def _is_another(feed: Feed, preset: Competition) -> bool:
    if key := feed.matches and known_division(feed):
        return key != preset.division
    return preset.kind == "cup" and _is_round_robin(feed) and not named_by(feed)


def _lists_all(feed: Feed) -> bool:
    return feed.provider == "international-results"


def _by_competition(feeds: list[Feed], kind: Kind | None) -> list[Group]:
    groups: dict[str, Group] = {}
    unnamed: dict[tuple[Kind, str], list[Feed]] = {}
    for feed in feeds:
        if key := named_by(feed):
            groups.setdefault(key, (_competition_of(feed), []))[1].append(feed)
        else:
            forced = kind == "cup" and not _is_round_robin(feed)
            # Asking for the league among several files does not put the cup's ties in its table.
            may_be_cup = kind != "league" or (is_called_a_cup(feed) and not all(map(is_cup, feeds)))
            cup = forced or (may_be_cup and is_cup(feed))
            label = fold(feed.code) if feed.provider == "own" else ""
            unnamed.setdefault(("cup" if cup else "league", label), []).append(feed)

    for (own_kind, label), own in sorted(unnamed.items(), reverse=True):
        hosts = [group for group in groups.values() if group[0].kind == own_kind]
        several = any(other != label and other for other_kind, other in unnamed if other_kind == own_kind)
        if hosts and not (label and (several or not _shares_clubs(own, hosts[0]))):
            _host_for(own, hosts)[1].extend(own)
        else:
            for part in _separate_leagues(own):
                competition = _new_competition(part[0], own_kind, groups.values())
                groups[f"own {competition.key}"] = competition, part
    return list(groups.values())


def _separate_leagues(feeds: list[Feed]) -> list[list[Feed]]:
    """Unnamed files are one league, unless they are whole leagues with few clubs in common."""
    if len(feeds) == 1:
        return [feeds]
    leagues: list[tuple[set[str], list[Feed]]] = []
    for feed in sorted(feeds, key=lambda feed: (not _is_round_robin(feed), feed.matches[0].day or date.max)):
        clubs = set(map(fold, clubs_of(feed.matches)))
        known, league = max(leagues, key=lambda league: len(league[0] & clubs), default=(set[str](), []))
        apart = feed.provider == "own" and _is_round_robin(feed) and 3 * len(known & clubs) <= len(clubs)
        if league and not apart:
            known |= clubs
            league.append(feed)
        else:
            leagues.append((clubs, [feed]))
    return [league for _, league in leagues]


def _host_for(own: list[Feed], hosts: list[Group]) -> Group:
    fitting = hosts if len(hosts) == 1 else [host for host in hosts if _shares_clubs(own, host)]
    if len(fitting) != 1:
        names = " and ".join(competition.name for competition, _ in hosts)
        raise InputError(
            f"{own[0].origin}: could belong to any of {names}. "
            "Pick one with --competition NAME, or add a `league` column that says which."
        )
    return fitting[0]


def _shares_clubs(own: list[Feed], host: Group) -> bool:
    """Tells whether most of the clubs in the user's files play in the host's latest season."""
    competition, feeds = host
    shown = {fold(name): fold(club) for club, others in competition.aliases.items() for name in others}
    latest = max(match.season for feed in feeds for match in feed.matches)
    theirs, ours = (
        {shown.get(fold(club), fold(club)) for match in matches for club in match.pairing}
        for matches in (
            (match for feed in feeds for match in feed.matches if match.season == latest),
            (match for feed in own for match in feed.matches),
        )
    )
    return 2 * len(ours & theirs) > len(ours)


def _competition_of(feed: Feed) -> Competition:
    if key := known_division(feed):
        return load_division(key)
    country, _, name = feed.code.rpartition("/")
    several_stages = any(read_round(match.round).clubs for match in feed.matches if not match.playoff)
    competition = _new_competition(feed, "cup" if several_stages or is_cup(feed) else "league", ())
    return with_names_of(country, competition.model_copy(update={"name": name}))


def _new_competition(feed: Feed, kind: Kind, others: Iterable[Group]) -> Competition:
    name = feed.code or Path(feed.origin.partition("?")[0]).stem
    key = "-".join(word for word in words(name) if word.isascii() and word.isalnum()) or kind
    taken = [competition.key for competition, _ in others]
    return Competition(key=f"{key}-{len(taken)}" if key in taken else key, name=name, kind=kind)


def _beside_leagues(cup: Competition, others: Sequence[Record]) -> Competition:
    """Gives a cup of no known country the country of its leagues, and their names for the clubs."""
    leagues = [results for results in others if results.competition.kind == "league"]
    zones = {(c.country, c.timezone) for league in leagues if (c := league.competition).country}
    if len(zones) == 1 and not (cup.country or cup.division):
        ((country, zone),) = zones
        cup = with_names_of(country, cup.model_copy(update={"timezone": zone}))
    listed = {fold(name) for club, others in cup.aliases.items() for name in (club, *others)}
    unlisted = {
        club.name: tuple(sorted(club.names))
        for league in leagues
        if not cup.country or league.competition.country in ("", cup.country)
        for club in league.clubs.values()
        if listed.isdisjoint(map(fold, club.names))
    }
    return cup.model_copy(update={"aliases": unlisted | cup.aliases})


def _is_round_robin(feed: Feed) -> bool:
    clubs = clubs_of(feed.matches)
    return len(feed.matches) > 2 * len(clubs) and not is_cup(feed)


def _no_matches(files: list[list[Feed]], which: str = "") -> InputError:
    return InputError(f"{', '.join(file[0].origin for file in files) or 'No file given'}: no matches{which}")
