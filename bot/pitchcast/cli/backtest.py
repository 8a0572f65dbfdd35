"""`pitchcast backtest`: score a model on past seasons."""

import logging
from pathlib import Path
from typing import Any

import click

import pitchcast
from pitchcast.cli.options import OUTPUT, check_outputs, file_options, load_files, seasons_option, seed_option
from pitchcast.domain.inputs import ALL_SIGNALS
from pitchcast.report.tables.exports import safe_csv

_DIGITS = 6

log = logging.getLogger(__name__)


@click.command()
@click.argument("files", nargs=-1, required=True)
@click.option("--from", "start", required=True, metavar="DATE", help="The first day to score.")
@click.option("--to", "end", required=True, metavar="DATE", help="The last day to score.")
@click.option(
    "--model", metavar="LIST", help="As in `predict`. Several, such as form,mine.stan, are compared."
)
@click.option(
    "--signals",
    default=",".join(ALL_SIGNALS),
    show_default=True,
    metavar="LIST",
    help="What the form model may learn from.",
)
@seasons_option
@click.option(
    "--against", metavar="FILE", help="Score these forecasts too: date,home,away,p_home,p_draw,p_away."
)
@file_options
@seed_option
@click.option("--out", type=OUTPUT, metavar="CSV", help="Write every match's forecast here.")
@click.option("--summary", type=OUTPUT, metavar="CSV", help="Write the table of scores here.")
@click.option("--chart", type=OUTPUT, metavar="FILE", help="Write the calibration chart here: .svg or .png.")
@click.option("--jobs", type=int, help="Refits at a time. Default: one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the refits on this Dask cluster.")
@click.option("--resume/--no-resume", default=True, help="Reuse the refits of an earlier, identical run.")
def backtest(
    files: tuple[str, ...],
    out: Path | None,
    summary: Path | None,
    chart: Path | None,
    **options: Any,
) -> None:
    """Score a model on past seasons.

    It is refitted every Tuesday and Friday on the matches before that day, and forecasts those up to the
    next refit. Give a few seasons before --from too, for it to learn from.
    """
    check_outputs((*files, options["against"] or ""), chart, out, summary)
    results = load_files(files, options)
    done = pitchcast.backtest(results, skip_refused=True, **options)
    click.echo(done)
    if out:
        yardsticks = done.matches.filter(regex="^(base|market)_")
        out.write_text(safe_csv(done.matches.round(dict.fromkeys(yardsticks, _DIGITS))), "utf-8")
    if summary:
        summary.write_text(safe_csv(done.summary.round(_DIGITS)), "utf-8")
    if chart and done.charts:
        done.charts["calibration"].save(chart)
    elif chart:
        log.warning("%s was not written: there are too few matches for a calibration chart.", chart)
    done.raise_refusals()
