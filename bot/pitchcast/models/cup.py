"""The cup model fits one knockout tournament, with an attack and a defence for each club."""

import numpy as np

from pitchcast.domain.inputs import Inputs
from pitchcast.models.attempts import PreparedModel
from pitchcast.models.posterior import Floats, Posterior
from pitchcast.models.sampler import Draws, Effort
from pitchcast.models.tally import MatchArrays, forecast_clubs


def prepare(inputs: Inputs) -> PreparedModel:
    clubs = forecast_clubs(inputs)
    played = [match for match in inputs.season_matches if match.played]

    def read(draws: Draws) -> Posterior:
        return Posterior(
            clubs,
            draws["intercept"],
            attack=draws["attack_std"][:, None] * draws["unit_attack"],
            defence=draws["defence_std"][:, None] * draws["unit_defence"],
            home=np.zeros_like(draws["unit_attack"]),
            parameters={name: draws[name] for name in ("attack_std", "defence_std")},
        )

    def prior(rng: np.random.Generator, count: int) -> Posterior:
        def summing_to_zero() -> Floats:
            units = rng.normal(size=(count, len(clubs)))
            return np.asarray(units - units.mean(axis=1, keepdims=True))

        return read(
            {
                "intercept": rng.normal(1, 0.4, count),
                "attack_std": rng.random(count),
                "defence_std": rng.random(count),
                "unit_attack": summing_to_zero(),
                "unit_defence": summing_to_zero(),
            }
        )

    data = MatchArrays.of(played, clubs).rows()
    return PreparedModel(data, played, read, prior, Effort(warmup=300, draws=1500, adapt_delta=0.9))
