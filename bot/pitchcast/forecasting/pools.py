"""Finds the competitions that bear on each other, and what a forecast may see of them at a moment."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import fmean

from pitchcast.config.presets.catalog import country_code, country_name
from pitchcast.domain.inputs import ALL_SIGNALS, Arrival, Division, Signal
from pitchcast.domain.match import Match, Phase, club_ids, visible_at
from pitchcast.domain.record import Record
from pitchcast.domain.rounds import FINAL
from pitchcast.domain.seasons import current_season, last_seasons, with_estimated_days

_SEASONS_OF_CLUBS, _YEARS_OF_NATIONS = 12, 20
_EDGE_FOR_LOG_ODDS = 0.55
_FEWEST_MATCHES = 8
_LATE_SHARE = 0.6  # of a season: by then the market has made up its mind
_HEAD_START = timedelta(days=60)  # by which a league that has not begun is already in its pool


def pools(records: Sequence[Record]) -> list[list[Record]]:
    """Competitions that share a club or a country are in one pool."""
    found: list[tuple[set[str], list[Record]]] = []
    for record in records:
        ties = {club.id for club in record.clubs.values()} | {_country(record)} - {""}
        joined = [pool for pool in found if not ties.isdisjoint(pool[0])]
        found = [pool for pool in found if ties.isdisjoint(pool[0])]
        members = [member for _, pool in joined for member in pool]
        found.append((ties.union(*(pool[0] for pool in joined)), [*members, record]))
    return [members for _, members in found]


def bearing_on(record: Record, others: Sequence[Record]) -> list[Record]:
    """Returns the rest of a cup's pool, or the divisions just above and below a league."""
    competition = record.competition
    others = [other for other in others if other.competition.key != competition.key]
    if competition.kind == "cup":
        return pools([*others, record])[-1][:-1]
    return [
        other
        for other in others
        if (other.competition.kind, _country(other)) == ("league", _country(record))
        and abs(other.competition.tier - competition.tier) == 1
    ]


def arrivals_at(
    record: Record,
    matches: Sequence[Match],
    others: Sequence[Record],
    now: datetime,
    signals: Sequence[Signal],
) -> tuple[Arrival, ...]:
    above: list[Match] = []
    below: list[Match] = []
    for other in bearing_on(record, others):
        side = above if other.competition.tier < record.competition.tier else below
        side += (match for match in other.matches if match.played and (match.ends or now) <= now)
    return tuple(arrivals(matches, above, below, prices="odds" in signals)) if above or below else ()


def matches_at(record: Record, now: datetime) -> list[Match]:
    """Returns the matches that a forecast made at `now` may see.

    A country's qualifying rounds are left out. Their long chains of wins among unknown amateurs would make
    the clubs that enter after them look far too strong.
    """
    proper = [m for m in record.matches if m.phase is not Phase.QUALIFYING or not record.competition.country]
    return visible_at(proper or record.matches, now)


def members_at(
    pool: Sequence[Record],
    now: datetime,
    signals: Sequence[Signal] = ALL_SIGNALS,
    subject: tuple[str, str] = ("", ""),
) -> tuple[Division, ...]:
    """Returns a pool's members as known at `now`. `subject` is the key and season of a cup to forecast."""
    members = []
    for record in sorted(pool, key=lambda record: record.competition.key):
        competition, matches = record.competition, matches_at(record, now)
        is_league = competition.kind == "league"
        if not matches or (is_league and all((m.starts or now) > now + _HEAD_START for m in matches)):
            continue
        season = subject[1] if competition.key == subject[0] else current_season(matches, now)
        seen = last_seasons(matches, season, _YEARS_OF_NATIONS if competition.national else _SEASONS_OF_CLUBS)
        # A cup of no known country is taken to be between countries only if something says so.
        countries = {club.country for club in record.clubs.values()} - {""}
        abroad = not (is_league or competition.country) and bool(competition.division or len(countries) > 1)
        members.append(
            Division.model_construct(
                name=competition.name,
                tier=competition.tier,
                matches=tuple(m for m in with_estimated_days(seen) if m.day)
                if is_league
                else on_their_grounds(record, seen),
                kind=competition.kind,
                key=competition.key,
                country=_country(record) or ("" if abroad else max(countries, default="")),
                abroad=abroad,
                national=competition.national,
                clubs=record.clubs,
                rules=competition.rules.for_season(season).under_names(record.spellings),
                arrivals=arrivals_at(record, seen, pool, now, signals) if is_league else (),
            )
        )
    return tuple(member for member in members if member.matches)


def on_their_grounds(record: Record, matches: Sequence[Match]) -> tuple[Match, ...]:
    """Marks a cup's neutral rounds, since feeds seldom say that a final is on neutral ground."""
    neutral = {FINAL, *(each.name for each in record.competition.rules.rounds if each.neutral)}
    return tuple(m._replace(neutral=True) if m.round in neutral and m.legs < 2 else m for m in matches)


def _country(record: Record) -> str:
    typed = record.competition.country
    return country_name(country_code(typed)) or typed.title()


def arrivals(
    matches: Sequence[Match], above: Sequence[Match], below: Sequence[Match], *, prices: bool = True
) -> Iterator[Arrival]:
    """Yields how each season's new clubs, and its play-offs' guests, did in the division above or below."""
    own, upper_seasons, lower_seasons = map(_by_season, (matches, above, below))
    members = {season: club_ids(listed) for season, listed in own.items()}

    def arrival(season: str, name: str, club: str, judged_by: str) -> Arrival | None:
        if standing := _standing(club, upper_seasons[judged_by], prices):
            return Arrival(season, name, "relegated", *standing)
        standing = _standing(club, lower_seasons[judged_by], prices)
        return standing and Arrival(season, name, "promoted", *standing)

    for last, season in pairwise(sorted(members)):
        for name, club in sorted(members[season].items()):
            if club in members[last].values():
                continue
            if found := arrival(season, name, club, last):
                yield found
            elif upper_seasons[last]:
                yield Arrival(season, name, "from_below", 0, None)
    for season, known in members.items():
        guests = club_ids(match for match in matches if match.playoff and match.season == season)
        for name in sorted(guests.keys() - known.keys()):
            if found := arrival(season, name, guests[name], season):
                yield found


def _by_season(matches: Sequence[Match]) -> dict[str, list[Match]]:
    seasons = defaultdict(list)
    for match in matches:
        if not match.playoff:
            seasons[match.season].append(match)
    return seasons


def _standing(club: str, season: Sequence[Match], prices: bool) -> tuple[float, float | None] | None:
    """Measures a club against its division's average, by its goals and by the prices of its matches."""
    own = [(m, 1 if m.home_id == club else -1) for m in season if club in (m.home_id, m.away_id)]
    if len(own) < _FEWEST_MATCHES:
        return None
    scored, conceded = map(sum, zip(*(m.score[::side] for m, side in own if m.score), strict=True))
    late = own[-round(_LATE_SHARE * len(own)) :]
    edges = [side * math.log(m.odds.away / m.odds.home) for m, side in late if m.odds and prices]
    by_prices = round(_EDGE_FOR_LOG_ODDS * fmean(edges), 3) if len(edges) >= _FEWEST_MATCHES else None
    return round(math.log((scored + 1) / (conceded + 1)), 3), by_prices
