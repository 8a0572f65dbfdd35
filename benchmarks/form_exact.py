"""The form model's Kalman filter against exact sampling of the same model, on half-seasons of goals alone."""

from collections.abc import Sequence
from itertools import permutations
from pathlib import Path

import numpy as np

from benchmarks.park_leagues import park_league
from benchmarks.real_leagues import league
from benchmarks.tuning import changed
from pitchcast.domain.match import Match
from pitchcast.models.form.filter import LeagueFilter
from pitchcast.models.form.seasons import seasons_of
from pitchcast.models.form.settings import tuned
from pitchcast.models.form.state import EffectRows
from pitchcast.models.gate import diagnose
from pitchcast.models.posterior import Floats
from pitchcast.models.prices import outcome_chances
from pitchcast.models.programs import executable
from pitchcast.models.sampler import Effort, sample

_OUTPUTS = ("strength_now", "style_now", "home_now", "level_now")


def every_pairing(strength: Floats, style: Floats, home: Floats, level: Floats) -> Floats:
    """Return the chances of every club's match with every other, averaged over the draws."""
    return np.array(
        [
            outcome_chances(
                strength[:, h] - strength[:, a] + home, level + (style[:, h] + style[:, a]) / 2, 0
            ).mean(1)
            for h, a in permutations(range(strength.shape[1]), 2)
        ]
    )


def compare(name: str, matches: Sequence[Match]) -> None:
    # Easing off is an offset worked out from the table, and no part of the inference, so it is left out.
    off = {"stakes.loss": 0.0, "stakes.loss_by_strength": 0.0, "components.effort.late": 0.0}
    settings, [season] = changed(tuned(), off), seasons_of(matches[: len(matches) // 2], ("goals",))
    steps, parts, goals = season.steps, settings.components.values(), season.signals.goals.astype(int)
    data = {
        "n_clubs": len(season.clubs),
        "n_steps": len(steps),
        "n_matches": len(goals),
        "n_components": len(parts),
        "day": [step.day for step in steps],
        "step": [number for number, step in enumerate(steps, 1) for _ in step.matches],
        "host": np.concatenate([step.hosts for step in steps]) + 1,
        "visitor": np.concatenate([step.visitors for step in steps]) + 1,
        "host_goals": goals[:, 0],
        "goals": goals.sum(axis=1),
        "sd": [[part.sd * (part.effect == effect) for part in parts] for effect in EffectRows._fields],
        "memory": [min(part.memory, 1e12) for part in parts],
        "usual_home": settings.home,
        "usual_level": settings.level,
        **settings.counts["goals"].model_dump(include={"slope", "weight"}),
    }
    run = sample(
        executable(Path(__file__).with_suffix(".stan")), data, Effort(warmup=300, draws=750), 1, 3600, 1
    )
    exact = [run.draws[output] for output in _OUTPUTS]

    state = LeagueFilter(settings).through(season).state
    states = np.random.default_rng(1).multivariate_normal(state.mean, state.covariance, 8000)
    strength, style, _, home, level = (states @ rows.T for rows in state.effects)
    ours, theirs = (each - each.mean(axis=1, keepdims=True) for each in (strength, exact[0]))
    apart = np.abs(every_pairing(strength, style, home[:, 0], level[:, 0]) - every_pairing(*exact))
    errors = (ours.mean(axis=0) - theirs.mean(axis=0)) / theirs.std(axis=0)
    found, _ = diagnose(run, dict(zip(_OUTPUTS, exact, strict=True)), 1)
    print(
        f"{name}: strengths differ by {np.sqrt(np.mean(errors**2)):.2f} posterior sd "
        f"(at most {np.abs(errors).max():.2f}); "
        f"ratio of sds {np.mean(ours.std(axis=0) / theirs.std(axis=0)):.2f}; chances differ by "
        f"{100 * apart.mean():.1f} points (at most {100 * apart.max():.1f}). R-hat {found.max_rhat:.3f}.",
        flush=True,
    )


if __name__ == "__main__":
    for code, year in (("E0", "2018-19"), ("D1", "2018-19"), ("NOR", "2018")):
        compare(code, [match for match in league(code).matches if match.season == year and not match.playoff])
    compare("A park league", park_league(0)[0])
