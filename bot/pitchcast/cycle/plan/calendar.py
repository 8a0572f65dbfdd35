"""A competition's rounds as they stand today: those announced, and those that the other matches make."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from pitchcast.domain.match import Match, Status, last_end
from pitchcast.domain.rounds import Round, cluster_rounds, round_name
from pitchcast.record.matching.versions import stand_in

# A match without a result is taken as postponed this long after it should have ended. That later matches
# have theirs proves nothing, since a feed may be days late with one.
_PATIENCE = timedelta(days=4)


def unannounced_rounds(matches: Sequence[Match], announced: Sequence[Round]) -> list[list[Match]]:
    near = defaultdict(list)
    for round_ in announced:
        for day in round_.days_in_reach():
            near[day].append(round_)
    free = (m for m in matches if m.day and not any(round_.holds(m) for round_ in near[m.day]))
    return cluster_rounds(free)


def new_round(competition: str, cluster: Sequence[Match], now: datetime, since: datetime) -> Round:
    """Makes a round of these matches. `since` is when the service began to follow the competition."""
    days = [match.day for match in cluster if match.day]
    return Round(
        competition=competition,
        season=cluster[0].season,
        first_day=min(days),
        last_day=max(days),
        name=round_name(cluster),
        matches=tuple(match.as_fixture() for match in cluster),
        previewed_at=now,
        history=all(match.starts <= since for match in cluster if match.starts)
        and any(m.when for m in cluster),
    )


def inherited_rounds(
    competition: str, told: Iterable[Round], announced: Sequence[Round], matches: Sequence[Match]
) -> Iterator[Round]:
    """Yields the rounds that readers know but the store does not, as after a restore or a new key."""
    taken = list(announced)
    for round_ in told:
        if any(other.first_day == round_.first_day for other in taken):
            continue
        own = [match for match in matches if round_.holds(match) and round_.lists(match)]
        if own and not any(other.holds(match) and other.lists(match) for match in own for other in taken):
            update: dict[str, object] = {"competition": competition, "review_forecast": None}
            update["first_key"] = round_.first_key or round_.competition
            if not round_.reviewed_at:
                update["matches"] = rescheduled(round_, matches)
            taken.append(round_.model_copy(update=update))
            yield taken[-1]


def as_it_stands(round_: Round, matches: Sequence[Match], announced: Sequence[Round]) -> tuple[Match, ...]:
    """Returns the round's matches as they are today, and after them any that have joined it."""
    held = {
        match.key: match
        for match in matches
        if match.season == round_.season and round_.holds(match)
        if round_.lists(match) or not any(other.holds(match) and other.lists(match) for other in announced)
    }
    listed_keys, known_keys = {match.key for match in round_.matches}, {match.key for match in matches}
    standing = []
    for listed in round_.matches:
        match = held.pop(listed.key, None)
        unlisted = (other for other in held.values() if other.key not in listed_keys)
        if listed.key not in known_keys and (renamed := stand_in(listed, unlisted)):
            match = held.pop(renamed.key)._replace(home=listed.home, away=listed.away, id=listed.key)
        standing.append(match or listed.as_fixture()._replace(status=Status.POSTPONED))
    return tuple(match.without_statistics() for match in (*standing, *held.values()))


def rescheduled(round_: Round, matches: Sequence[Match]) -> tuple[Match, ...]:
    """Returns the round's announced fixtures, with the times that they now have."""
    return tuple(
        listed._replace(day=match.day, kickoff=match.kickoff, status=match.as_fixture().status)
        for listed, match in zip(round_.matches, as_it_stands(round_, matches, ()), strict=False)
    )


def season_start(matches: Sequence[Match]) -> datetime | None:
    """Returns a season's first kick-off, or None once it has a result."""
    kickoffs = [m.starts for m in matches if m.starts and m.pending and m.status is not Status.POSTPONED]
    return None if any(match.decided for match in matches) else min(kickoffs, default=None)


def is_over(round_matches: Sequence[Match], now: datetime) -> bool:
    """Tells whether a round can be reviewed. A postponed match does not hold it back, marked or not."""
    if not any(match.decided for match in round_matches):
        return False
    return all(now > match.ends + _PATIENCE for match in round_matches if match.awaited and match.ends)


def expects_results(matches: Sequence[Match], now: datetime) -> bool:
    """Tells whether a late result is worth a preview's wait: it is recent, or the feed has gone quiet."""
    newest = last_end(matches)
    late = [m.ends for m in matches if m.awaited and m.when and m.ends and m.ends <= now]
    is_quiet = sum(not newest or ends > newest for ends in late) > 1
    return is_quiet or any(now - ends <= _PATIENCE for ends in late)
