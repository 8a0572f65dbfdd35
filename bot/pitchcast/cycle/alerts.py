"""Telling the operator of a problem, once when it starts and once when it clears."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from pitchcast.config.secrets import redact
from pitchcast.cycle.context import Context
from pitchcast.domain.errors import PitchcastError, Trouble, explained
from pitchcast.domain.post import State
from pitchcast.publish.notices import queue_alert
from pitchcast.store import outbox, problems
from pitchcast.store.database import transaction

log = logging.getLogger(__name__)


def report_troubles(
    cycle: Context, scope: str, troubles: Mapping[str, Trouble], unchecked: tuple[str, ...] = ()
) -> None:
    """Makes `troubles` the open problems of a scope, and tells the operator what has changed.

    An earlier problem that is not among them has cleared, unless its key begins with one of `unchecked`.
    Keys that differ only after a # are versions of one problem: a new one is told, and nothing is cleared.
    """
    heard = bool(cycle.settings.alerted)
    known = {problem.key: problem for problem in problems.load_problems(cycle.db, scope)}
    told = {key for key, problem in known.items() if problem.told}
    current = [
        problems.OpenProblem(
            *(scope, key, redact(trouble.message), known[key].since if key in known else cycle.now),
            outdates=trouble.outdates,
            told=heard or key in told,
        )
        for key, trouble in troubles.items()
    ]
    cleared = [
        problem for key, problem in known.items() if not (key in troubles or key.startswith(unchecked))
    ]
    changed = [problem for problem in current if problem != known.get(problem.key)]
    if not (changed or cleared):
        return
    with transaction(cycle.db):
        for problem in changed:
            problems.save_problem(cycle.db, problem)
        for problem in cleared:
            problems.delete_problem(cycle.db, problem)
        if heard:
            _alert(cycle, "Problem", [problem for problem in current if problem.key not in told])
            still_open = {key.partition("#")[0] for key in troubles}
            over = [old for old in cleared if old.told and old.key.partition("#")[0] not in still_open]
            _alert(cycle, "Cleared", [old._replace(message=_first_sentence(old.message)) for old in over])
    for problem in current:
        if problem.key not in known and troubles[problem.key].warns:
            log.warning("%s", problem.message)


@contextmanager
def contained(cycle: Context, part: str, failure: str, errors: list[PitchcastError]) -> Iterator[None]:
    """Reports a failure in its block and adds it to `errors`, so that the later steps still run."""
    troubles = {}
    try:
        yield
    except Exception as caught:
        error = explained(caught)
        errors.append(type(error)(f"{failure}. {error}"))
        troubles["failed"] = Trouble(str(errors[-1]))
    report_troubles(cycle, f":{part}", troubles)


def forget_what_is_not_configured(cycle: Context) -> None:
    """Clears the problems and unsent posts of a competition, chat or upload that has been removed."""
    for problem in problems.load_problems(cycle.db):
        of_the_service = problem.scope.startswith(":")
        if not (of_the_service or problem.scope in cycle.followed):
            report_troubles(cycle, problem.scope, {})
    if not cycle.settings.platforms:
        report_troubles(cycle, ":outbox", {})
    if not cycle.settings.site.upload:
        report_troubles(cycle, ":upload", {})
    for message in outbox.messages_in(cycle.db, State.HELD, State.WAITING):
        gone = message.competition and message.competition not in cycle.competitions
        # Forgotten where it can be, so that a competition that is put back gets its preview.
        if gone and not outbox.forget_unsent(cycle.db, message.key):
            outbox.mark(cycle.db, message, State.DROPPED)


def _first_sentence(message: str) -> str:
    """Shortens a problem that has cleared, since the advice after its first sentence no longer applies."""
    return re.split(r"(?:(?<=[a-z)]\.)|(?<=-\d\d\.))\s", message, maxsplit=1)[0]


def _alert(cycle: Context, heading: str, about: Sequence[problems.OpenProblem]) -> None:
    if about:
        first = about[0]
        key = f"{heading}/{first.scope}/{first.key}/{first.since.isoformat()}"
        text = "\n\n".join(f"{heading}: {problem.message}" for problem in about)
        queue_alert(cycle.db, cycle.settings.alerted, key, text, cycle.now)
