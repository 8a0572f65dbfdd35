"""Writes each club's strength in a pool, and each match's edge and pace, as sums of the state's terms.

A match's *edge* is the log of the host's goal rate over the visitor's, and its *pace* is the mean of the two
log rates. A league's club stands at its division's level plus its standing there. An *outsider*, which is a
club in no known league, stands at its country's level plus that of those who enter its cup where it does.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, partial
from statistics import fmean
from typing import NamedTuple

from pitchcast.domain.inputs import Division, Signal
from pitchcast.domain.match import Match
from pitchcast.domain.record import Club
from pitchcast.models.form.settings import tuned as tuned_form
from pitchcast.models.pool.easing import easing
from pitchcast.models.pool.leagues import Leagues
from pitchcast.models.pool.settings import COEFFICIENTS, PoolSettings, Term
from pitchcast.models.pool.terms import Row, Terms, WeightedRows, total

DEPARTURE = "departure"  # the kind of the terms that Stan samples
_SUMMER = 100  # days for which a club's last standing in a league holds in full
_SMALL_COEFFICIENT = 5  # added to each, since the smallest say little
_TIERS_FOR_ENTERING_LATER = 0.5
_USUAL_COEFFICIENT = 50
_QUARTER = 13  # weeks
_FADED = 0.1


class CupEntry(NamedTuple):
    """This is the round in which a club joined a season's cups."""

    cup: Division
    round: str
    later: int  # how many rounds brought in clubs before this one
    day: int
    visiting: bool


class ClubRows(NamedTuple):
    strength: Row
    style: Row
    ground: Row
    group: str  # the division, or the outsiders, that it is one of


class Design:
    """Makes rows, which are weighted sums of the state's terms, and adds each term as it is first needed."""

    def __init__(
        self, settings: PoolSettings, members: Sequence[Division], signals: tuple[Signal, ...]
    ) -> None:
        self.national = any(member.national for member in members)
        self.football, self.levels = settings.nations if self.national else settings.clubs, settings.levels
        self.edges, self.paces, self.groups = Terms(), Terms(), dict[str, Row]()
        self._departure = partial(self.edges, DEPARTURE)
        # Most matches need rows that an earlier one did.
        self._outsider, self.ground = cache(self._find_outsider), cache(self._find_ground)
        self.leagues = Leagues([member for member in members if member.is_league], signals)
        self._sharing = Counter((each.country, each.tier) for each in members if each.is_league)
        self._entries: dict[str, dict[str, CupEntry]] = defaultdict(dict)  # by club and season
        self._eased: dict[tuple[str, str], float] = {}  # what that adds to a match's edge
        for cup in members:
            if not (cup.is_league or self.national):
                self._note_entries(cup)
                for match, club, loss in easing(cup.matches):
                    self._eased[cup.key, match.key] = loss if club == match.home else -loss

    def match(self, cup: Division, match: Match, day: int) -> tuple[WeightedRows, WeightedRows]:
        """Returns the parts of a match's edge, and those of its pace."""
        host, visitor = (self.club(cup.club(name), match.season, day) for name in (match.home, match.away))
        home, level = self.ground(cup.name, cup.abroad, day)
        at_home, gaps = float(not match.neutral), self.gaps(cup)
        eased = {0: self._eased.get((cup.key, match.key), 0)}
        grounds = (at_home, home), (at_home, host.ground)
        return (
            ((gaps, host.strength), (-gaps, visitor.strength), (1, eased), *grounds),
            ((1, level), (0.5, host.style), (0.5, visitor.style)),
        )

    def gaps(self, cup: Division) -> float:
        return self.levels.gaps_at_home if not (cup.abroad or self.national) else 1.0

    def _find_ground(self, cup: str, abroad: bool, day: int) -> tuple[Row, Row]:
        """Returns the rows of a cup's home edge, which moves with the leagues', and of its level of goals."""
        whose, football, usual = "national teams" if self.national else cup, self.football, tuned_form()
        home, level, in_leagues = football.home, football.level, self.leagues.home(day)
        if not (abroad or self.national):  # with no long journeys, and line-ups that leave the game more open
            home, level = Term(mean=usual.home, sd=home.sd), self.levels.level_at_home
        change = 0 if in_leagues is None else in_leagues - usual.home
        edge = total((1, self._departure(f"home edge of {whose}", home)), (change, {0: 1}))
        return edge, self.paces("level", whose, level)

    def club(self, club: Club, season: str, day: int) -> ClubRows:
        """Returns a club's rows on a day. Once it has left the known leagues, it fades into an outsider."""
        levels, standing = self.levels, self.leagues.standing(club.id, day)
        kept = math.exp(-max(day - standing.day - _SUMMER, 0) / levels.stale_days) if standing else 0
        if not standing or kept < _FADED:
            return self._outsider(club, season, 1, 1)
        sd = math.sqrt(levels.member.sd**2 + standing.variance)
        strength = total(
            (kept, self.level(standing.league)),
            (kept * standing.strength, self._departure("standing in cups", levels.carried)),
            (sd, self.edges("member", club.id, Term(sd=1, memory=levels.member.memory))),
        )
        by_league = levels.level_carried * (standing.level - tuned_form().level)
        style = {0: kept * (levels.style_carried * standing.style + by_league)}
        if kept == 1:
            return ClubRows(strength, style, {}, standing.league.name)
        outside = self._outsider(club, season, 1 - kept, math.sqrt(1 - kept**2), standing.league.name)
        both = total((1, strength), (1, outside.strength)), total((1, style), (1, outside.style))
        return ClubRows(*both, {}, standing.league.name)

    def level(self, league: Division) -> Row:
        """Returns the row of the strength of a league's average club."""
        if league.name not in self.groups:
            alike = Term(sd=self.levels.guess_sd * (self._sharing[league.country, league.tier] > 1))
            own = self._departure(league.name, alike)
            self.groups[league.name] = total((1, self._tier(league.country, league.tier)), (1, own))
        return self.groups[league.name]

    def weekly_drift(self) -> tuple[float, float]:
        """Returns the weekly standard deviations of a usual club's strength and style, over a quarter."""
        football, in_leagues = self.football, tuned_form().components.values()

        def of(effect: str, *own: Term) -> float:
            terms = own if self.national else [t for t in in_leagues if t.effect == effect and t.rated]
            moved = sum(term.sd**2 * (1 - math.exp(-2 * 7 * _QUARTER / term.memory)) for term in terms)
            return round(math.sqrt(moved / _QUARTER), 4)

        return of("strength", football.outsider, football.outsider_form), of("style", football.style)

    def _find_outsider(
        self, club: Club, season: str, share: float, own_share: float, last: str = ""
    ) -> ClubRows:
        """Returns an outsider's rows, with `share` of its group's level and `own_share` of its own terms.

        `last` names a league that the club has left, which is its group unless a cup says otherwise.
        """
        football, entries = self.football, self._entries[club.id]
        group, level, spread = last, self.groups.get(last, {}), 1.0
        if entry := entries.get(season) or (None if last or not entries else entries[max(entries)]):
            group, level, spread = (
                self._at_home(entry) if not entry.cup.abroad else self._abroad(club, entry.cup)
            )
        own = self.edges("outsider", club.id, football.outsider)
        form = self.edges("form", club.id, football.outsider_form)
        return ClubRows(
            total((share, level), (own_share * spread, own), (own_share, form)),
            total((own_share, self.paces("style", club.id, football.style))),
            self.edges("ground", club.id, football.ground),
            group,
        )

    def _abroad(self, club: Club, cup: Division) -> tuple[str, Row, float]:
        """Returns the name, the level and the spread of an outsider's group in a cup between countries."""
        levels, group = self.levels, f"{cup.name}'s clubs from {club.country or 'abroad'}"
        entrant = self._departure(f"entrants of {cup.name}", levels.entrant)
        lower = {0: -levels.entrant_by_tier * (cup.tier - 1)}
        self.groups[group] = total((1, self._tier(club.country, 1)), (1, entrant), (1, lower))
        points = COEFFICIENTS.get(club.country, _USUAL_COEFFICIENT)
        return group, self.groups[group], 1 + levels.spread_by_coefficient * points

    def _at_home(self, entry: CupEntry) -> tuple[str, Row, float]:
        """Returns the name, the level and the spread of an outsider's group in a country's own cup.

        Its tier is one that the rules name for its first round, or else is guessed from how late it enters.
        """
        levels, cup = self.levels, entry.cup
        rounds = [each for each in cup.rules.rounds if each.name == entry.round]
        known = self.leagues.tiers(cup.country, entry.day)
        missing = {tier for each in rounds for tier in each.tiers} - known
        guess = max(known, default=1) + levels.tiers_below - _TIERS_FOR_ENTERING_LATER * entry.later
        tier, sure = fmean(missing) if missing else max(guess, 1), len(missing) == 1 and entry.later > 0
        group = f"other clubs from {entry.round or 'the first round'} of {cup.name}"
        own = self._departure(group, Term(sd=levels.tier_sd if sure else levels.guess_sd))
        level = self.groups[group] = total((1, self._tier(cup.country, tier)), (1, own))
        if any(each.hosts_from_tier for each in rounds):
            seeded = self._departure(f"visitors in {cup.name}", levels.seeded)
            level = total((1, level), (0.5 if entry.visiting else -0.5, seeded))
        return group, level, levels.spread_in_tier if sure else levels.spread_of_amateurs

    def _tier(self, country: str, tier: float) -> Row:
        levels, name = self.levels, country or "a country not known"
        prior = levels.other_country
        if points := COEFFICIENTS.get(country):
            share = (points + _SMALL_COEFFICIENT) / (max(COEFFICIENTS.values()) + _SMALL_COEFFICIENT)
            prior = Term(mean=levels.by_coefficient * math.log(share), sd=levels.country.sd)
        steps = (
            (-min(tier - upper, 1), self._departure(f"step from tier {upper} of {name}", levels.step))
            for upper in range(1, math.ceil(tier))
        )
        form = self.edges("country", country, levels.country_form)
        return total((1, self._departure(name, prior)), (1, form), *steps)

    def _note_entries(self, cup: Division) -> None:
        """Notes where each club entered each season's cups. An entry abroad outranks one at home."""
        waves: dict[str, list[str]] = defaultdict(list)
        for match in cup.matches:
            for name in (match.home, match.away):
                entries, day = self._entries[cup.club(name).id], match.day.toordinal() if match.day else 0
                old = entries.get(match.season)
                if not old or (not cup.abroad, day) < (not old.cup.abroad, old.day):
                    rounds = waves[match.season]
                    rounds += [match.round] * (match.round not in rounds)
                    entries[match.season] = CupEntry(
                        cup, match.round, rounds.index(match.round), day, name == match.away
                    )
