"""Charts for those who check the model: its sampler, its assumptions and its record."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean

from pitchcast.domain.forecast import Checks, Forecast, PredictiveCheck, Trace
from pitchcast.forecasting.backtest.scoring import calibration_bands
from pitchcast.report.charts.chart import Chart, Key, series_colour
from pitchcast.report.charts.labels import Box, shorten
from pitchcast.report.charts.panel import WIDTH, Axis, Plot, chance_axis, number_axis
from pitchcast.report.text.parameters import label
from pitchcast.report.text.wording import Wording

_FEWEST_IN_A_BAND = 10
_Z_90 = NormalDist().inv_cdf(0.95)


def traces(forecast: Forecast, words: Wording) -> Chart | None:
    if not forecast.checks.traces:
        return None
    _ = words.gettext
    chains = range(len(forecast.checks.traces[0].chains))
    keys = [Key(_("Chain %(number)s", number=chain + 1), series_colour(chain), "line") for chain in chains]
    caption = _(
        "Each chain is a separate run of the sampler, drawn from its first draw to its last. "
        "In a sound fit the chains cover the same ground and none of them drifts."
    )
    if forecast.spec.pooled:
        caption += " " + _("These are of the fit of all clubs, whose scale is not this competition's own.")
    return Chart(words, _("Trace plots"), caption, (_trace(t, words) for t in forecast.checks.traces), keys)


def predictive(forecast: Forecast, words: Wording) -> dict[str, Chart]:
    """Returns those of the predictive checks that the model has, by name."""
    _, checks = words.gettext, forecast.checks
    before = _(
        "Goals in a match, as the model imagines them before it has seen any result. "
        "The ranges should be wide, and should hold nearly all the dots."
    )
    after = _(
        "Goals in a match, when the model plays this season's matches again. "
        "About nine dots in ten should be inside their ranges."
    )
    lead = _(
        "The same for the host's lead in goals. Zero is a draw, and the two ends include all beyond them."
    )
    every = (
        ("prior_check", checks.prior, _("Prior predictive check"), before),
        ("posterior_check", checks.posterior, _("Posterior predictive check"), after),
        ("margins_check", checks.margins, _("Draws and margins"), lead),
    )
    return {
        name: _check(check, checks, words, title, caption) for name, check, title, caption in every if check
    }


def calibration(forecasts: Iterable[tuple[Sequence[float], int]], words: Wording) -> Chart | None:
    """Each forecast is a match's three chances and its `Score.outcome`. With too few there is no chart."""
    listed = list(forecasts)
    every_band = calibration_bands([chances for chances, _ in listed], [outcome for _, outcome in listed])
    bands = [band for band in every_band if band.forecasts >= _FEWEST_IN_A_BAND]
    if len(bands) < 2:
        return None
    _ = words.gettext
    said_axis = chance_axis(1, words, _("The chance that we gave"))
    plot = Plot(said_axis, chance_axis(1, words, _("How often it happened")), 340, right=18)
    plot.curve((0, 1), (0, 1), "thin dashed quiet")
    for band in bands:
        said, happened = band.mean_chance, band.observed_rate
        tip = _(
            "We said about %(said)s %(count)s times, and it happened %(happened)s of the time.",
            said=words.percent(said),
            count=words.number(band.forecasts),
            happened=words.percent(happened),
        )
        plot.curve((said, said), _wilson_interval(happened, band.forecasts), "series-1")
        plot.dot(plot.at(said, happened), "series-1", plot.describe(tip), radius=4.5)
    keys = [
        Key(_("Similar forecasts"), "series-1"),
        Key(_("90% interval"), "series-1", "line"),
        Key(_("Perfect"), "thin dashed quiet", "line"),
    ]
    caption = _(
        "What we give a 30% chance should happen three times in ten, which puts the dots on the diagonal. "
        "Home wins, draws and away wins are all counted."
    )
    if len(bands) < len(every_band):
        caption += " " + _("Groups of fewer than %(count)s forecasts are left out.", count=_FEWEST_IN_A_BAND)
    return Chart(words, _("Calibration"), caption, [plot], keys)


def _wilson_interval(share: float, count: int) -> tuple[float, float]:
    pull = _Z_90**2 / count
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (share + pull / 2 - half) / (1 + pull), (share + pull / 2 + half) / (1 + pull)


def _trace(trace: Trace, words: Wording) -> Plot:
    name = label(trace.parameter, words) + (f" ({trace.club})" if trace.club else "")
    draws = [draw for chain in trace.chains for draw in chain]
    values = number_axis(draws, words.number, shorten(name, WIDTH - 30), ticks=5)
    plot = Plot(Axis(0, len(trace.chains[0]) - 1, {}), values, 130, right=2)
    means = words.listing(words.number(fmean(chain), 2) for chain in trace.chains)
    plot.describe(words.gettext("%(parameter)s: the chains average %(means)s.", parameter=name, means=means))
    for index, chain in enumerate(trace.chains):
        plot.curve(range(len(chain)), chain, f"chain {series_colour(index)}")
    return plot


def _check(check: PredictiveCheck, checks: Checks, words: Wording, title: str, caption: str) -> Chart:
    _ = words.gettext
    labels, counted = [*map(str, check.goals[:-1]), f"{check.goals[-1]}+"], _("Goals in a match")
    if check is checks.margins:
        labels, counted = [words.signed(lead) for lead in check.goals], _("The host's lead")
    # The ticks sit off zero, which would be drawn as an origin.
    goals = Axis(0.5, len(labels) + 0.5, dict(enumerate(labels, 1)), counted)
    # One scale for both checks, or the prior's ranges would look no wider than the posterior's.
    highest = max(*(checks.prior or check).q95, *checks.posterior.q95, *check.q95, *(check.observed or ()))
    plot = Plot(goals, chance_axis(highest, words, _("Share of matches")), 270, right=2)
    for x, (low, middle, high) in enumerate(zip(check.q05, check.q50, check.q95, strict=True), 1):
        ends = {"low": words.percent(low), "high": words.percent(high)}
        tip = _("Goals: %(goals)s. Expected in %(low)s to %(high)s of matches.", goals=goals.ticks[x], **ends)
        plot.rectangle(
            Box(*plot.at(x - 0.3, high), *plot.at(x + 0.3, low)), "band series-1", plot.describe(tip)
        )
        plot.curve((x - 0.3, x + 0.3), (middle, middle), "series-1")
        if check.observed:
            seen = _("Seen in %(share)s.", share=words.percent(check.observed[x - 1]))
            plot.dot(plot.at(x, check.observed[x - 1]), "ink", plot.describe(seen), radius=4)
    keys = [Key(_("Median"), "series-1", "line"), Key(_("90% interval"), "band series-1", "block")]
    happened = [Key(_("What happened"), "ink")] if check.observed else []
    return Chart(words, title, caption, [plot], [*keys, *happened])
