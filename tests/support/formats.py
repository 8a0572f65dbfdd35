"""A whole edition of any format, played match by match, with what came of it."""

import random
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from itertools import count

import numpy as np

from pitchcast.domain.format import Seat, Stage, draws_of
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.invented_league import INVENTED_CLUBS
from pitchcast.domain.match import Match, Score, Status
from pitchcast.domain.rules import Rules
from pitchcast.simulate.hindsight import as_known
from pitchcast.simulate.outlook.season import standings
from pitchcast.simulate.plan import plan_of
from tests.support.cups import played_cup
from tests.support.leagues import in_format, inputs_of

NAMES = [*INVENTED_CLUBS, *(f"Real {name}" for name in INVENTED_CLUBS)]
SPLIT_LEAGUE = """{clubs: 4, zones: {Title: 1, Relegation play-off: 4}, stages: [
    {split: {Upper: 1-2, Lower: 3-4}, meetings: 1, halved: 1-4},
    {name: Play-off, decides: relegated, rounds: [{name: Play-off, ties: [4 v guest], legs: 2}]}]}"""
TOURNAMENT = """{clubs: 8, stages: [
    {groups: 2, meetings: 1},
    {decides: champion, rounds: [{name: Semi-finals, ties: [1A v 2B, 1B v 2A]}, {name: Final}]}]}"""


@dataclass
class Edition:
    """Without `marked`, no match says which stage, group or round it is of."""

    rules: Rules
    kind: str = "league"
    season: str = "2024-25"
    day: date = date(2024, 8, 3)
    seed: int = 1
    marked: bool = False
    days_a_round: int = 7
    matches: list = field(default_factory=list)
    groups: list = field(default_factory=list)  # each one's standings, in final order
    entered: dict = field(default_factory=dict)  # by what a knockout decides: its clubs
    winners: dict = field(default_factory=dict)  # likewise
    stage_starts: list = field(default_factory=list)  # the first day of the table, the split and each round

    def __post_init__(self):
        self.random, self.goals = random.Random(self.seed), np.random.default_rng(self.seed)
        self.quality, self.guests = (
            {},
            (f"{town} Guests" for town in ("Overmoor", "Quayside", "Upton", "Zell")),
        )
        stages = {stage.kind: stage for stage in self.rules.stages}
        self.table = stages.get("table", Stage())
        self._table()
        if split := stages.get("split"):
            (order,) = self._standings()
            parts = {name: [row.team for row in order[a - 1 : b]] for name, (a, b) in split.split.items()}
            self._round_robins(parts, split.meetings or 2)
        self.groups = self._standings()
        for stage in self.rules.stages:
            if stage.from_table:
                self._knockout(stage)

    def inputs(self, matches=None):
        model = "classic" if self.kind == "league" else "cup"
        matches = in_format(self.matches if matches is None else matches, self.rules, self.kind)
        known = {"kind": self.kind, "season": self.season, "rules": self.rules}
        return Inputs.model_construct(competition="test", name="Test", model=model, matches=matches, **known)

    def _table(self):
        table, clubs = self.table, self.rules.clubs
        if isinstance(table.groups, dict):
            groups = {name: list(members) for name, members in table.groups.items()}
        else:
            groups = {name: NAMES[:clubs][at :: table.groups] for at, name in enumerate(table.group_names)}
        if table.matches and not table.meetings:
            self._rounds([[(pair, "") for pair in pairs] for pairs in _circle(groups[""])[: table.matches]])
            return
        self._round_robins(groups, table.meetings or self.rules.meetings or 2)
        if table.matches:
            one, other = groups.values()
            across = table.matches - table.meetings * (len(one) - 1)
            shifted = (zip(one, other[at:] + other[:at], strict=True) for at in range(across))
            self._rounds(
                [[(pair[:: (-1) ** at], "") for pair in pairs] for at, pairs in enumerate(shifted)], new=False
            )

    def _round_robins(self, groups, meetings):
        rounds = {}
        for name, clubs in groups.items():
            laps = [
                [pair[:: (-1) ** lap] for pair in pairs]
                for lap in range(meetings)
                for pairs in _circle(clubs)
            ]
            for number, pairs in enumerate(laps):
                rounds.setdefault(number, []).extend((pair, name) for pair in pairs)
        self._rounds(rounds.values())

    def _rounds(self, rounds, new=True):
        self.stage_starts += [self.day] * new
        for number, pairs in enumerate(rounds, 1):
            for pair, group in pairs:
                lettered = f"Group {group}" if len(group) == 1 else ""
                self._play(*pair, round=f"Matchday {number}", group=lettered)
            self.day += timedelta(self.days_a_round)

    def _standings(self):
        league = plan_of(self.inputs()).league
        rows = standings(league)
        return [[row for club, row in rows.items() if club in group] for group in league.groups.values()]

    def _knockout(self, stage):
        seats = {
            Seat("place", place, group): row.team
            for group, rows in enumerate(self.groups)
            for place, row in enumerate(rows)
        }
        rounds = draws_of(stage, self.table.group_names, self.rules.draw)
        seats |= self._thirds(
            stage, sum(seat.kind == "best" for draws in rounds for d in draws for seat in d.seats)
        )
        rows = [row for rows in self.groups for row in rows]
        seeds = [row.team for row in (sorted(rows, key=_record) if len(self.groups) > 1 else rows)]

        def rank(club):
            return seeds.index(club) if club in seeds else len(seeds)

        numbers, entered = count(), self.entered.setdefault(stage.decides, set())
        for rules, draws in zip(stage.rounds, rounds, strict=True):
            self.stage_starts.append(self.day)
            for draw in draws:
                pots = [[seats.get(seat) or next(self.guests) for seat in pot] for pot in draw.pots]
                entered.update(*pots)
                for pair in self._paired(pots, draw.kind, rank):
                    number, winner = next(numbers), self._tie(sorted(pair, key=rank), rules)
                    seats[Seat("winner", number)] = winner
                    seats[Seat("loser", number)] = next((club for club in pair if club != winner), None)
            self.day += timedelta(self.days_a_round * max(rules.legs + rules.replay, rules.best_of))
        self.winners[stage.decides] = winner
        self.matches.sort(key=lambda match: match.day)

    def _thirds(self, stage, places):
        if not places:
            return {}
        thirds = dict(
            zip(self.table.group_names, (rows[stage.best.place - 1] for rows in self.groups), strict=True)
        )
        through = sorted(thirds, key=lambda name: _record(thirds[name]))[:places]
        order = stage.best.slots.get("".join(sorted(through)), through)
        return {Seat("best", slot): thirds[name].team for slot, name in enumerate(order)}

    def _paired(self, pots, kind, rank):
        if len(pots) == 2:
            return list(zip(pots[0], self.random.sample(pots[1], len(pots[1])), strict=True))
        clubs = self.random.sample(pots[0], len(pots[0])) if kind == "open" else sorted(pots[0], key=rank)
        half, bye = divmod(len(clubs), 2)
        rest = clubs[bye + half :]
        rest = rest[::-1] if kind == "reseeded" else self.random.sample(rest, half)
        return [*zip(clubs[bye:], rest, strict=False), *[clubs[:1]] * bye]

    def _tie(self, pair, rules):
        """`pair` has the better placed first."""
        if len(pair) == 1:
            return pair[0]
        lead, wins = 0, []
        hosts = pair[::-1] if rules.legs == 2 else pair
        for game in range(max(rules.legs + rules.replay * (rules.legs == 1), rules.best_of)):
            home, away = hosts[:: (-1) ** game]
            match = self._play(
                home, away, game, round=rules.name, neutral=rules.neutral, playoff=self.kind == "league"
            )
            lead = lead * (rules.best_of == 1) + (match.score.home - match.score.away) * (
                1 if home == pair[0] else -1
            )
            if game + 1 < rules.legs or (rules.replay and rules.legs == 1 and not game and not lead):
                continue
            if not lead and not rules.better_goes_through:
                lead = self.random.choice([1, -1])
                self.matches[-1] = match._replace(
                    shootout=Score(*(5, 4)[:: lead if home == pair[0] else -lead])
                )
            wins.append(pair[lead < 0])
            if 2 * wins.count(wins[-1]) > rules.best_of:
                break
        return wins[-1]

    def _play(self, home, away, later=0, **marks):
        one, other = (self.quality.setdefault(club, self.random.gauss(0, 0.2)) for club in (home, away))
        score = Score(*self.goals.poisson(np.exp([0.4 + one - other, 0.2 + other - one])).tolist())
        day = self.day + timedelta(self.days_a_round * later)
        meeting = 1 + sum(match.pairing == (home, away) for match in self.matches)
        kickoff = datetime.combine(day, time(15), UTC)
        marks = marks if self.marked else {"playoff": "Guest" in home + away and self.kind == "league"}
        self.matches.append(
            Match(home, away, day, kickoff, self.season, Status.FINISHED, score, meeting=meeting, **marks)
        )
        return self.matches[-1]


def _record(row):
    return -row.points, row.goals_against - row.goals_for, -row.goals_for


def _circle(clubs):
    """The rounds of a single round robin."""
    ring, rounds = [*clubs, *[None] * (len(clubs) % 2)], []
    for number in range(len(ring) - 1):
        pairs = [(ring[at], ring[-1 - at])[:: (-1) ** number] for at in range(len(ring) // 2)]
        rounds.append([pair for pair in pairs if None not in pair])
        ring.insert(1, ring.pop())
    return rounds


def edition_of(preset, **settings):
    """A preset's edition of 2025-26, or of the nearest year, with invented results."""
    season = {"euro": "2024", "world-cup": "2026"}.get(
        preset.key, "2025" if preset.season_starts == 1 else "2025-26"
    )
    day = date(int(season[:4]), 1 if preset.season_starts == 1 else 8, 9)
    return Edition(preset.rules.for_season(season), preset.kind, season, day, **settings)


def opening_of(preset):
    """Its inputs before the first match."""
    if rounds := preset.rules.rounds:
        first_round = played_cup([rounds[0].entrants])[1][0]
        return inputs_of([match.as_fixture() for match in first_round], "cup", rounds=rounds)
    edition = edition_of(preset)
    return as_known(edition.inputs(match.as_fixture() for match in edition.matches))
