"""Works out the matches that a table has left, and whether its season has a shape that can be simulated."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from statistics import median

from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, Status
from pitchcast.domain.outlook import Misfit, NoOutlook
from pitchcast.domain.stages import Stages, linked_clubs

MOST_MATCHES, MOST_CLUBS = 1500, 128  # keep a simulation's memory in bounds
_FEW = 2  # matches of one club
_ODD_SHARE = 0.1  # of pairs: fewer than this are stray matches, not a format
UNEVEN = "There is no season forecast, because the league splits or its clubs do not all meet equally often."
UNCONFIRMED = "There is no season forecast, because the format of this league is not known."


def unlisted(
    clubs: Sequence[str], meetings: int, listed: Sequence[Match], before: Sequence[Match] = ()
) -> list[Match]:
    """Returns the meetings of a round robin that no feed lists yet. `before` are an earlier stage's matches.

    They have no date. Where either club may be the host, the ground is neutral.
    """
    met = Counter(frozenset(match.pairing) for match in listed)
    hosted = Counter(match.pairing for match in (*before, *listed))
    season, matches = (before or listed)[0].season, []
    for pair in combinations(clubs, 2):
        for left in range(meetings - met[frozenset(pair)], 0, -1):
            either = left == 1 and hosted[pair] == hosted[pair[::-1]]
            way = min(pair, pair[::-1], key=hosted.__getitem__)
            hosted[way] += 1
            matches.append(Match(*way, season=season, neutral=either, meeting=hosted[way]))
    return matches


def filled_up(
    clubs: Sequence[str], each: int, listed: Sequence[Match], wanted: Sequence[Match]
) -> list[Match]:
    """Returns matches that bring every club to `each`: those `wanted`, then against clubs seldom met."""
    short = Counter(dict.fromkeys(clubs, each)) - _appearances(listed)
    matches = []
    for match in wanted:
        if min(short[match.home], short[match.away]) > 0:
            matches.append(match)
            short -= Counter(match.pairing)
    met = Counter(frozenset(match.pairing) for match in (*listed, *matches))
    while len(short) > 1:
        (club, _), (neediest, need), *_ = short.most_common()
        # The last matches must not all be left to one club.
        rivals = [neediest] if 2 * need > short.total() - 2 else [rival for rival in short if rival != club]
        rival = min(rivals, key=lambda rival: (met[frozenset((club, rival))], -short[rival]))
        met[frozenset((club, rival))] += 1
        matches.append(Match(club, rival, season=listed[0].season, neutral=True, meeting=-len(matches)))
        short -= Counter((club, rival))
    return matches


def checked_meetings(inputs: Inputs, stages: Stages) -> int:
    """Returns how often each pair meets, or 0 where a list says who meets whom. It may raise NoOutlook."""
    assert stages.table
    table, matches = stages.table, stages.opening
    earlier: dict[str, list[Match]] = {}
    for match in inputs.matches:
        if match.season < inputs.season:
            earlier.setdefault(match.season, []).append(match)
    seasons = [earlier[season] for season in sorted(earlier, reverse=True)] or [[]]
    if not matches:
        raise NoOutlook("There is no season forecast until the season's fixtures are known.")
    _check_not_abandoned(inputs)
    if inputs.rules.splits and not stages.split:
        raise NoOutlook(
            "There is no season forecast, because the league splits into groups during the season."
        )
    meetings = table.meetings or (
        0 if table.matches else _usual_meetings(matches, seasons, inputs.from_provider)
    )
    _check_club_list(stages, inputs.rules.clubs, seasons[0])
    if has_undeclared_groups(inputs, stages):
        raise NoOutlook(UNEVEN)
    clubs = len(_appearances(matches))
    if clubs > MOST_CLUBS or clubs * table.matches_each(clubs, meetings) > 2 * MOST_MATCHES:
        raise NoOutlook(
            f"There is no season forecast for a league of more than {MOST_MATCHES:,} matches "
            f"or {MOST_CLUBS} clubs."
        )
    return meetings


def has_undeclared_groups(inputs: Inputs, stages: Stages) -> bool:
    """Tells whether the clubs of what should be one table fall into sets that never meet."""
    if inputs.rules.clubs or not (stages.table and stages.opening) or stages.table.group_names[1:]:
        return False
    well_begun = median(_appearances(stages.opening).values()) > _FEW + 1
    return well_begun and len(linked_clubs(match.pairing for match in stages.opening)) > 1


def _appearances(matches: Sequence[Match]) -> Counter[str]:
    return Counter(club for match in matches for club in match.pairing)


def _regulars(matches: Sequence[Match]) -> list[str]:
    """Returns the clubs, without any that only look in for a match or two."""
    appearances = _appearances(matches)
    usual = median(appearances.values()) if matches else 0
    return sorted(club for club, count in appearances.items() if count > _FEW or usual < 4 * _FEW)


def _pair_counts(matches: Sequence[Match]) -> Counter[int]:
    """Counts the pairs of clubs that meet never, once, twice and so on."""
    met = Counter(frozenset(match.pairing) for match in matches)
    clubs = set(_regulars(matches))
    counts = Counter(count for pair, count in met.items() if pair <= clubs)
    return counts + Counter({0: len(clubs) * (len(clubs) - 1) // 2 - counts.total()})


def _usual_meetings(matches: Sequence[Match], seasons: list[list[Match]], from_provider: bool) -> int:
    """Infers how often pairs meet from earlier `seasons`, the latest first.

    A provider's league needs such a season to go by, whereas a user's own file is taken to be a double round
    robin.
    """
    usual = [
        {count for count, pairs in counts.items() if pairs > _ODD_SHARE * counts.total()}
        for counts in map(_pair_counts, seasons[:2])
    ]
    this_season = _pair_counts(matches)
    meetings = max(2, *usual[0], *(this_season if len(this_season) == 1 else ()), 0)
    # A season cut short has pairs that met once and twice. Wider gaps mean a split, or groups.
    was_uneven = len(usual[0]) > 1 and (max(usual[0]) > 2 or usual[0] >= {0, 2})
    if was_uneven or max(this_season, default=0) > meetings:
        raise NoOutlook(UNEVEN)
    if from_provider and {meetings} not in usual:
        raise NoOutlook(UNCONFIRMED)
    return meetings


def _check_not_abandoned(inputs: Inputs) -> None:
    matches, last_day = inputs.season_matches, inputs.rules.abandoned_after
    cancelled = [match for match in matches if match.status is Status.CANCELLED]
    by_rule = last_day and any(match.decided and match.day and match.day >= last_day for match in matches)
    by_feed = len(cancelled) >= len(inputs.season_clubs) and not any(match.pending for match in matches)
    # One club's withdrawal cancels many matches too, but it is in all of them.
    if by_rule or (by_feed and max(_appearances(cancelled).values()) < len(cancelled)):
        raise NoOutlook("There is no season forecast, because the season was abandoned.")


def _check_club_list(stages: Stages, expected: int | None, last_season: Sequence[Match]) -> None:
    appearances = _appearances(stages.opening)
    found = len(appearances)
    # Once all have played a few times, a short list is the whole of a smaller league.
    if min(appearances.values()) <= _FEW:
        whole = expected or (len(_regulars(last_season)) if max(appearances.values()) <= _FEW else 0)
        if found < whole:
            raise NoOutlook(f"There is no season forecast yet: only {found} of the {whole} clubs are known.")
    any_size = not stages.split and all(stage.decides != "champion" for stage in stages.knockouts)
    if expected and (found > expected or (found < expected and not any_size)):
        raise Misfit(f"they name {found} clubs and the rules {expected}")
    strays = sorted(set(appearances) - set(_regulars(stages.opening)))
    if strays and not expected:
        raise Misfit(f"{strays[0]} has far fewer matches than the other clubs")
