"""Links a knockout's matches into ties, and lays out the bracket of one whose clubs come from no table.

The record lays it out to name each match's round, and the simulator to play the rounds that are left.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from pitchcast.domain.format import RoundRules
from pitchcast.domain.match import Match, Status
from pitchcast.domain.rounds import PLAY_OFF_ROUND, SIZE_BY_TITLE, TITLE_BY_SIZE, numbered_round

_LUCKY_LOSERS = 0.05  # of ties: if more losers than this play on, it is not a knockout
_LARGEST_NAMED_BY_SIZE = 16

Ties = list["KnockoutTie"]


@dataclass(eq=False)
class KnockoutTie:
    """A tie is the matches that settle which of two clubs goes through. `home` hosts the first."""

    home: str
    away: str
    matches: list[Match] = field(default_factory=list)
    before: dict[str, "KnockoutTie"] = field(default_factory=dict)  # by club: the tie that it came from
    after: dict[str, "KnockoutTie"] = field(default_factory=dict)  # by club: the tie that it went on to
    better: str | None = None  # the club that was placed higher in the table before the knockout
    walkover: str | None = None  # the club whose rival has withdrawn, before the tie or since

    @property
    def clubs(self) -> tuple[str, str]:
        return self.home, self.away

    @property
    def round(self) -> str:
        return self.matches[0].round

    @property
    def pending(self) -> list[Match]:
        return [match for match in self.matches if match.pending]

    @property
    def begun(self) -> bool:
        return any(match.decided for match in self.matches)

    @property
    def lead(self) -> int:
        """This is the number of goals by which `home` is ahead, over the matches so far."""
        scores = ((match, match.extra_time or match.score) for match in self.matches)
        return sum(self.side(match) * (score.home - score.away) for match, score in scores if score)

    def side(self, match: Match) -> int:
        return self.side_of(match.home)

    def side_of(self, club: str | None) -> int:
        return (club == self.home) - (club == self.away)

    def winner(self, rules: RoundRules | None = None) -> str | None:
        """Returns the winner. Playing on outranks the score, as it tells of shoot-outs and expulsions too."""
        if len(self.after) == 1:
            return next(iter(self.after))
        last = self.matches[-1]
        if self.walkover and last.status is Status.AWARDED and self.won_by(last) == self.walkover:
            return self.walkover  # whatever the first leg's score
        return self.winner_by_scores(rules) or self.walkover

    def winner_by_scores(self, rules: RoundRules | None = None) -> str | None:
        if rules and rules.best_of > 1:
            won = [self.won_by(match) for match in self.matches]
            return next((club for club in self.clubs if won.count(club) == 2 or won[2:] == [club]), None)
        if any(match.undecided for match in self.matches) or len(self.matches) < (rules.legs if rules else 1):
            return None
        last = self.matches[-1]
        if last.shootout or not self.lead:
            return self.better if rules and rules.better_goes_through else after_level(last)
        return self.home if self.lead > 0 else self.away

    def won_by(self, match: Match) -> str | None:
        """Returns the winner of one match taken alone, as a game of a series is."""
        score = match.extra_time or match.score
        return score and (match.home, after_level(match), match.away)[score.outcome]


def after_level(match: Match) -> str | None:
    """Returns the club that won a level match, if a shoot-out or the source says which."""
    if match.shootout:
        return (match.home, None, match.away)[match.shootout.outcome]
    return {"home": match.home, "away": match.away}.get(match.winner)


def linked(matches: Iterable[Match], withdrawn: Collection[str] = ()) -> list[KnockoutTie]:
    """Gathers matches, given in playing order, into their ties, and links each tie to its clubs' next."""
    ties: dict[int, KnockoutTie] = {}
    latest: dict[str, KnockoutTie] = {}
    for match in (match for match in matches if match.tie):
        if match.tie not in ties:
            tie = ties[match.tie] = KnockoutTie(match.home, match.away)
            if len(staying := set(tie.clubs).difference(withdrawn)) == 1:
                (tie.walkover,) = staying
            for club in tie.clubs:
                if club in latest:
                    tie.before[club], latest[club].after[club] = latest[club], tie
                latest[club] = tie
        ties[match.tie].matches.append(match)
    return list(ties.values())


@dataclass(frozen=True)
class BracketRound:
    rules: RoundRules
    ties: Ties  # those that are known
    entrants: list[str]  # the named clubs that start here
    waiting: list[str]  # certain to be in this round, and in none of its known ties
    unnamed: int  # entrants that nothing names yet
    closed: bool  # no more ties will come, so a club without one has dropped out
    undrawn: int  # places in the round outside its known ties

    @property
    def size(self) -> int:
        return 2 * len(self.ties) + self.undrawn

    def winner(self, tie: KnockoutTie) -> str | None:
        return tie.winner(self.rules)


def bracket_of(ties: Ties, declared: Sequence[RoundRules], tiers: Mapping[str, int]) -> list[BracketRound]:
    """Lays out every round to the final: the declared ones if the ties fit them, or else as the ties show.

    `tiers` has the division of each club in a known league. If losers play on, there is no bracket.
    """
    if not ties or sum(len(tie.after) == 2 for tie in ties) > _LUCKY_LOSERS * len(ties):
        return []
    names = list(dict.fromkeys(tie.round for tie in ties))
    by_name = {tie: names.index(tie.round) for tie in ties}
    # Names are no guide if some ties have none, or a club would not move forward from one to the next.
    if "" in names or any(by_name[later] <= by_name[tie] for tie in ties for later in tie.after.values()):
        by_name = {}
    rounds = _in_rounds(by_name or _rounds_from_who_plays_again(ties))
    bracket = _as_declared(rounds, declared, tiers)
    if declared and by_name and not bracket:  # a source may have one round under two names
        bracket = _as_declared(_in_rounds(_rounds_from_who_plays_again(ties)), declared, tiers)
    return bracket or _filled(rounds, _inferred_rules(rounds), tiers)


def _in_rounds(order: dict[KnockoutTie, int]) -> list[Ties]:
    return [[tie for tie in order if order[tie] == index] for index in sorted(set(order.values()))]


def _rounds_from_who_plays_again(ties: Ties) -> dict[KnockoutTie, int]:
    # A round has begun, at the latest, when a winner from the round before plays again.
    depth: dict[KnockoutTie, int] = {}
    for tie in ties:
        depth[tie] = max((depth[earlier] + 1 for earlier in tie.before.values()), default=0)
    under_way = dict(zip(ties, accumulate(depth.values(), max), strict=True))

    # Late entrants may open a round sooner, and a postponed tie lags behind its own. So a tie belongs
    # just before its winner's next, unless that would put it ahead of those played after it: a bye.
    order: dict[KnockoutTie, int] = {}
    following = max(depth.values())
    for tie in reversed(ties):
        if tie.after:
            latest = min(order[later] for later in tie.after.values()) - 1
        else:
            alongside = [each for each in ties if under_way[each] == under_way[tie]]
            latest = under_way[tie] + _opens_next_round(alongside, depth[tie] < under_way[tie])
        order[tie] = min(latest, max(following, under_way[tie]))
        if order[tie] >= under_way[tie]:
            following = order[tie]
    return {tie: order[tie] for tie in ties}


def _opens_next_round(alongside: Ties, has_late_entrants: bool) -> bool:
    """Says whether a tie that leads nowhere yet is of the round after those played `alongside` it."""
    play_on = [bool(tie.after) for tie in alongside]
    if play_on != sorted(play_on, reverse=True) or not play_on[0]:
        return False
    # In a first round every club is new, so only its size can tell.
    first_round = not any(tie.before for tie in alongside)
    too_long = len(play_on).bit_count() > 1 and 3 * sum(play_on) >= 2 * len(play_on)
    return has_late_entrants or (first_round and too_long)


def _filled(rounds: list[Ties], rules: Sequence[RoundRules], tiers: Mapping[str, int]) -> list[BracketRound]:
    """Puts the known rounds under their rules, and counts who is still to be drawn in every round."""
    seen = {club for ties in rounds for tie in ties for club in tie.clubs}
    bracket: list[BracketRound] = []
    through: list[str] = []
    unsettled = 0
    for index, round_rules in enumerate(rules):
        ties = rounds[index] if index < len(rounds) else []
        new = [club for tie in ties for club in tie.clubs if club not in tie.before]
        expected = [club for club in dict.fromkeys(round_rules.clubs) if club not in seen]
        from_leagues = sorted(
            {club for club in tiers if tiers[club] in round_rules.tiers} - seen - {*expected}
        )
        if len(new) + len(expected) + len(from_leagues) <= round_rules.entrants:
            expected += from_leagues
        unnamed = max(round_rules.entrants - len(new) - len(expected), 0)
        next_begun = any(tie.begun for later in rounds[index + 1 :] for tie in later)
        # A full round in which a few newcomers stand for as many winners: they were replaced, or respelled.
        replaced = 0 < len(through) <= min(len(new), len(ties) - 1) and len(ties).bit_count() == 1
        if closed := next_begun or (replaced and not unsettled and not expected):
            through, expected, unnamed, unsettled = [], [], 0, 0
        seen.update(expected)
        undrawn = len(through) + len(expected) + unnamed + unsettled
        bracket.append(
            BracketRound(round_rules, ties, new + expected, through + expected, unnamed, closed, undrawn)
        )
        winners = [tie.winner(round_rules) for tie in ties if not tie.after]
        through = [winner for winner in winners if winner]
        unsettled = len(winners) - len(through) + (undrawn + 1) // 2
    return bracket


def _as_declared(
    rounds: list[Ties], rules: Sequence[RoundRules], tiers: Mapping[str, int]
) -> list[BracketRound]:
    """Finds the declared round at which the known ones begin, by their sizes and then by their names."""
    sizes = list(accumulate((each.entrants for each in rules), lambda size, new: (size + 1) // 2 + new))
    options = []
    for start in range(len(rules) - len(rounds) + 1):
        opening = rules[start].model_copy(update={"entrants": sizes[start]})
        bracket = _filled(rounds, [opening, *rules[start + 1 :]], tiers)
        if 2 * len(rounds[0]) <= sizes[start] and bracket[-1].size == 2:
            known = [(ties[0].round, len(ties)) for ties in rounds]
            lacking = [abs(size // 2 - count) for (_, count), size in zip(known, sizes[start:], strict=False)]
            named = sum(name == own.name for (name, _), own in zip(known, rules[start:], strict=False))
            options.append(((any(lacking[:-1]), -named, sum(lacking), start), bracket))
    return min(options)[1] if options else []


def _inferred_rules(rounds: list[Ties]) -> list[RoundRules]:
    """Works out the rules from the matches. Where the numbers do not halve to one, more clubs must enter."""
    rules = [_rules_shown_by(ties) for ties in rounds]
    last = _filled(rounds, rules, {})[-1]
    missing = SIZE_BY_TITLE.get(last.ties[0].round, 0) - last.size
    missing = missing if missing > 1 else 0  # one empty place is a bye
    rules[-1] = rules[-1].model_copy(update={"entrants": rules[-1].entrants + missing})
    left = (last.size + missing + 1) // 2
    to_come = (left - 1).bit_length()
    for index in range(to_come):
        legs = rules[-1].legs if index < to_come - 1 else 1
        rules.append(RoundRules(name="", entrants=0 if index else 2**to_come - left, legs=legs))
    rules[-1] = rules[-1].model_copy(update={"neutral": rules[-1].legs == 1})
    names = _names(rounds, [each.entrants for each in rules])
    return [each.model_copy(update={"name": name}) for each, name in zip(rules, names, strict=True)]


def _rules_shown_by(ties: Ties) -> RoundRules:
    repeated = [tie.matches[0] for tie in ties if len(tie.matches) > 1]
    all_drawn = all(match.score and match.score.outcome == 1 for match in repeated)
    two_legs = 2 * len(repeated) > len(ties) and not all_drawn
    return RoundRules.model_construct(
        name="",
        entrants=sum(2 - len(tie.before) for tie in ties),
        legs=2 if two_legs else 1,
        replay=bool(repeated) and not two_legs,
    )


def _names(rounds: list[Ties], entrants: list[int]) -> list[str]:
    """Names the last four rounds by their size. Earlier ones keep the source's name, or else get a number."""
    numbers = (ties[0].matches[0].round_number for ties in rounds)
    first = next((number - index for index, number in enumerate(numbers) if number), 1)
    names: list[str] = []
    for index in range(len(entrants)):
        size = 2 ** (len(entrants) - index)
        given = rounds[index][0].round if index < len(rounds) else ""
        last_in = not any(entrants[index + 1 :])
        by_size = size <= _LARGEST_NAMED_BY_SIZE or not SIZE_BY_TITLE.keys().isdisjoint([given, *names[-1:]])
        if last_in and by_size and given != PLAY_OFF_ROUND:
            given = TITLE_BY_SIZE.get(size, "")
        elif given in SIZE_BY_TITLE or given in names:
            given = ""
        names.append(given or numbered_round(max(first + index, 0)))
    return names
