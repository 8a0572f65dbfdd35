"""Sums up a simulated knockout: each club's chance of each round, the bracket, and its surprises.

A seat is one side of a tie, such as a place in the table or an earlier tie's winner. A club's depth is the
last round that it is in, and the winner's is one more than the final's.
"""

from collections.abc import Sequence

import numpy as np

from pitchcast.domain.bracket import KnockoutTie
from pitchcast.domain.format import Seat
from pitchcast.domain.outlook import CupMatch, CupRound, CupRow, Disagreement, Side, Tie, unproved
from pitchcast.models.posterior import Posterior
from pitchcast.simulate.endings import Endings
from pitchcast.simulate.knockout.bracket import KnockoutRound

_DISAGREEMENTS_EACH_WAY = 3


def median_strengths(posterior: Posterior) -> dict[str, float]:
    medians = np.median(posterior.attack + posterior.defence, axis=0)
    return dict(zip(posterior.clubs, medians.tolist(), strict=True))


def cup_rows(endings: Endings, strength: dict[str, float]) -> list[CupRow]:
    """Returns each club's chances in the knockout for the title. Those who got furthest come first."""
    plan = endings.plan
    cup = plan.deciding["champion"]
    names = [each.rules.name for each in plan.knockouts[cup].rounds]
    table = plan.stages.table.name if plan.stages.table and plan.stages.table.name else "Group stage"
    rows = {}
    for club, name in enumerate(plan.roster.clubs):
        certain, furthest = endings.proofs.span(club, cup)
        if name and (furthest >= 0 or (plan.league and name in plan.league.clubs)):
            *reach, win = (endings.chance(club, plan.reaching(depth)) for depth in range(len(names) + 1))
            reached = [table, *names, names[-1]][certain + 1]
            row = CupRow(
                team=name, reach=dict(zip(names, reach, strict=True)), win=win, reached=reached, out=not win
            )
            rows[-certain, row.out, -win, -strength.get(name, 0), name] = row
    return [rows[key] for key in sorted(rows)]


def cup_rounds(endings: Endings, number: int) -> tuple[CupRound, ...]:
    """Returns the rounds of a knockout, each with its known ties and what is known of the others."""
    knockout = endings.plan.knockouts[number]
    won = endings.depths[number] == len(knockout.rounds)
    rounds = []
    before: list[int] = []  # the numbers of the ties of the round before, as `Side.after` counts them
    for each in knockout.rounds:
        known, undrawn = [at for at in knockout.ties if at in each.draws], {}
        for first, draw in each.draws.items():
            pots = draw.pots if len(draw.seats) > 2 else [(seat,) for seat in draw.seats]
            for tie in range(len(draw.seats) // 2 * (first not in known)):
                one, other = (_side(pot, tie, endings, number, before) for pot in (pots[0], pots[-1]))
                undrawn[first + tie] = one, other
        rounds.append(
            CupRound(
                name=each.rules.name,
                ties=tuple(_tie(knockout.ties[at], each) for at in known),
                legs=each.rules.legs,
                best_of=each.rules.best_of,
                undrawn=tuple(undrawn.values()),
                unnamed=len(each.unnamed),
                unnamed_win=unproved(won[each.unnamed].sum() / endings.seasons) if each.unnamed else 0,
            )
        )
        before = [*known, *undrawn]
    return tuple(rounds)


def _side(pot: Sequence[Seat], tie: int, endings: Endings, number: int, before: list[int]) -> Side:
    """Describes one side of the `tie`th pairing from a pot. A pot of more than two is too vague to show."""
    if len(pot) > 2:
        return Side()
    plan, seat, knockout = endings.plan, pot[tie], endings.plan.knockouts[number]
    holders = [endings.proofs.holder(number, each) for each in pot]
    clubs = tuple("" if club is None else plan.roster.clubs[club] for club in holders)
    if seat.kind == "winner" and seat.number in before:
        drawn = [knockout.ties[each.number] for each in pot if each.number in knockout.ties]
        # Either of two drawn ties may lead here, so the side names everyone who is still in them.
        if len(drawn) == 2:
            still_in = ([club] if club else each.clubs for club, each in zip(clubs, drawn, strict=True))
            clubs = tuple(club for each in still_in for club in each)
        return Side(clubs=clubs if all(clubs) else (), after=before.index(seat.number))
    if all(clubs) or not plan.league or seat.kind not in ("place", "best"):
        return Side(clubs=clubs if all(clubs) else ())
    groups = {list(plan.league.groups)[each.group] if each.kind == "place" else "" for each in pot}
    places = sorted({each.place(knockout.stage) + 1 for each in pot})
    return Side(places=tuple(places), group=groups.pop() if len(groups) == 1 else "")


def _tie(tie: KnockoutTie, each: KnockoutRound) -> Tie:
    matches = tuple(
        CupMatch(
            key=match.key,
            day=match.day,
            round=each.rules.name,
            home=match.home,
            away=match.away,
            score=match.score,
            extra_time=match.extra_time,
            shootout=match.shootout,
        )
        for match in tie.matches
    )
    return Tie(home=tie.home, away=tie.away, matches=matches, winner=tie.winner(each.rules))


def disagreements(
    rows: Sequence[CupRow], rounds: Sequence[CupRound], strength: dict[str, float]
) -> tuple[Disagreement, ...]:
    """Returns the clubs whose rank by strength is furthest from their rank by how far they got.

    Clubs that got equally far share a run of ranks, and only the distance from that run counts.
    """
    played: dict[str, list[CupMatch]] = {}
    for match in (match for each in rounds for tie in each.ties for match in tie.matches if match.score):
        for club in {match.home, match.away} & strength.keys():
            played.setdefault(club, []).append(match)
    ranked = [row for row in rows if row.team in played]
    by_model = sorted((row.team for row in ranked), key=lambda club: -strength[club])
    runs: dict[str | None, list[int]] = {}
    for rank, row in enumerate(sorted(ranked, key=lambda row: row.out), start=1):
        runs.setdefault(row.reached if row.out else None, []).append(rank)

    gaps = {}
    for row in ranked:
        run, rank = runs[row.reached if row.out else None], by_model.index(row.team) + 1
        found = Disagreement(
            team=row.team, model_rank=rank, bracket_rank=run[0], matches=tuple(played[row.team])
        )
        gaps[found] = rank - min(max(rank, run[0]), run[-1])
    order = sorted(gaps, key=gaps.__getitem__)
    underrated = [found for found in order[:_DISAGREEMENTS_EACH_WAY] if gaps[found] < 0]
    overrated = [found for found in order[-_DISAGREEMENTS_EACH_WAY:] if gaps[found] > 0]
    return tuple(sorted(underrated + overrated, key=lambda found: -abs(gaps[found])))
