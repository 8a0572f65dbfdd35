"""Effective draws per second of the classic model, against the plain fit on the same matches."""

from statistics import median

from benchmarks.plain_fit import plain_fit, yardstick_inputs
from pitchcast.models.fit import fit

_SEEDS = range(1, 6)


def main() -> None:
    inputs = yardstick_inputs()
    fit(inputs)  # compiles it, if need be
    print(f"{inputs.name} {inputs.season}: smallest bulk ESS of the club effects, on two cores")
    ratios = []
    for seed in _SEEDS:
        plain, tuned = plain_fit(seed), fit(inputs.model_copy(update={"seed": seed}), cores=2)
        ess, seconds = tuned.diagnostics.min_ess_teams, tuned.timings["fit_seconds"]
        ratios.append(ess / seconds / (plain.min_ess_teams / plain.seconds))
        print(
            f"seed {seed}: plain {plain.min_ess_teams:,.0f} in {plain.seconds:.2f} s, "
            f"classic {ess:,.0f} in {seconds:.2f} s: {ratios[-1]:.1f} times"
        )
    print(f"Median: {median(ratios):.1f} times the plain fit's effective draws per second.")


if __name__ == "__main__":
    main()
