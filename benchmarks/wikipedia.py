"""A real season from a first start in its middle to its end, on Wikipedia alone and a fake clock.

    python -m benchmarks.wikipedia [eliteserien | scottish-premiership | fa-cup]

The stand-in's articles have each score 110 to 135 minutes after kick-off. Some have a live score before
that, a vandal strikes each week and is undone within the hour, and late in the season the results move to
another page and are absent for three hours. The service is woken when it asks to be.
"""

import os
import random
import re
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest import mock

from pitchcast.api.files import results_from_files
from pitchcast.domain.match import Phase, Score, Status
from pitchcast.store import forecasts
from pitchcast.store.database import open_database
from tests.support.fake_telegram import CHANNEL, FakeTelegram
from tests.support.same_day import SameDay
from tests.support.wikipedia import Wikipedia, cup_article, grid, table

SEASONS = {  # the article, the file of true results and dates, and the first start
    "eliteserien": ("2025 Eliteserien", "football-data-co-uk/new/NOR.csv", "2025-08-01"),
    "scottish-premiership": (
        "2024–25 Scottish Premiership",
        "football-data-co-uk/mmz4281/2425/SC0.csv",
        "2025-04-10",
    ),
    "fa-cup": ("2024–25 FA Cup", "openfootball/txt/england/2024-25/facup.txt", "2025-02-26"),
}


def article(matches, cup):
    """Gives the table and the results. A later stage appears once the one before it is over."""
    if cup:
        open_round = next((match.round for match in matches if not match.decided), None)
        return "", cup_article([match for match in matches if match.decided or match.round == open_round])
    opening, split = ([m for m in matches if m.phase is phase] for phase in (Phase.TABLE, Phase.SPLIT))
    halves = {}
    for match in split if all(match.decided for match in opening) else ():
        half = frozenset(club for m in split if match.home in m.pairing for club in m.pairing)
        halves.setdefault(half, []).append(match)
    return table(matches), "\n".join(map(grid, [opening, *halves.values()]))


def edit_all_season(wiki, title, truth, start, cup, rng):
    """Returns when each true score was entered."""
    entered = {
        m.key: m.kickoff + timedelta(minutes=rng.uniform(110, 135) + 40 * bool(m.extra_time)) for m in truth
    }
    later = [match for match in truth if match.kickoff > start]
    wrong = [(m, m.kickoff + timedelta(minutes=40), entered[m.key]) for m in later[::5]]  # live scores
    for week in range((later[-1].kickoff - start).days // 7):
        at = start + timedelta(weeks=week, hours=rng.uniform(1, 160))
        wrong.append((rng.choice(truth), at, at + timedelta(minutes=50)))
    moved = later[2 * len(later) // 3].kickoff - timedelta(days=2)
    back = moved + timedelta(hours=3)
    times = {start - timedelta(minutes=20), start - timedelta(days=1), moved, back}
    for at in sorted(times | {entered[m.key] for m in later} | {t for _, *span in wrong for t in span}):
        false = {match.key for match, first, last in wrong if first <= at < last}
        shown = [m if entered[m.key] <= at else m.as_fixture() for m in truth]
        shown = [
            m.as_fixture()._replace(status=Status.FINISHED, score=Score(9, 8)) if m.key in false else m
            for m in shown
        ]
        standings, results = article(shown, cup)
        wiki.edit(
            title,
            standings + "\n" + (results if at < moved else f"{{{{:{title} results}}}}" * (at >= back)),
            at,
        )
        if at >= back:
            wiki.edit(f"{title} results", results, at)
    return entered


def main(preset="eliteserien"):
    title, file, start = SEASONS[preset]
    start = datetime.fromisoformat(start).replace(hour=12, tzinfo=UTC)
    (results,) = results_from_files([Path(os.environ["PITCHCAST_TEST_DATA"]) / file], preset)
    cup, season = results.competition.kind == "cup", title.split()[0].replace("–", "-")
    truth = [
        m.without_statistics() for m in results.matches if m.season == season and m.decided and not m.playoff
    ]
    folder = Path(tempfile.mkdtemp(prefix="pitchcast-wikipedia-"))
    print(f"Running in {folder}", flush=True)
    with Wikipedia() as wiki, FakeTelegram() as telegram:
        for earlier in sorted({m.season for m in results.matches if m.season < season})[-4:]:
            played = [m for m in results.matches if m.season == earlier and not m.playoff]
            wiki.edit(
                title.replace(title.split()[0], earlier.replace("-", "–")), "\n".join(article(played, cup))
            )
        entered = edit_all_season(wiki, title, truth, start, cup, random.Random(1))
        entry = f"{{preset: {preset}, ratings_from: [], sources: [{{type: wikipedia, base_url: URL}}]}}"
        service = SameDay(folder, wiki, telegram, entry, results.competition.timezone)
        began = time.monotonic()
        errors = service.run(start)
        known = {(m.pairing, m.result) for m in service.matches() if m.season == season and m.decided}
        right = known == {(m.pairing, m.result) for m in truth if m.kickoff < start}
        print(
            f"First start: {time.monotonic() - began:.0f} s, {len(wiki.requests)} requests. Right: {right}.",
            flush=True,
        )
        mock.patch("pitchcast.cycle.publisher.publish_site").start()  # the posts are what is judged
        mock.patch.multiple("pitchcast.simulate.outlook.whole", SEASONS=4000, CUPS=4000).start()
        errors += service.run(start + timedelta(minutes=10), truth[-1].kickoff + timedelta(days=2))

        def counts_at(match):
            (true,) = [m for m in truth if (m.pairing, m.meeting) == (match.pairing, match.meeting)]
            after_full_time = max(entered[true.key], true.ends) + timedelta(minutes=30)
            return after_full_time if cup else entered[true.key] + timedelta(hours=2)

        delays = sorted(service.review_delays(counts_at).values())
        (folder / "posts.txt").write_text("\n\n----\n\n".join(telegram.texts(CHANNEL)))
        false_posts = sum(bool(re.search("9.8|[Cc]orrected", text)) for text in telegram.texts(CHANNEL))
        print(f"{len(delays)} reviews, at most {delays[-1]:.0f} minutes after the last score counted.")
        print(
            f"{service.cycles} cycles, {len(errors)} errors, {false_posts} false or corrected posts.",
            *service.alerts(),
            sep="\n",
        )
    true_results = {(m.pairing, m.result) for m in truth}
    with open_database(service.config.database) as db:
        seen = [
            forecasts.load_inputs(db, each.id).season_matches
            for each in forecasts.season_entries(db, service.key, season)
        ]
    false = sum(any(m.decided and (m.pairing, m.result) not in true_results for m in each) for each in seen)
    print(
        f"{len(seen)} forecasts, {false} with a false result.",
        f"The last has {sum(m.decided for m in seen[-1])} of {len(truth)} results.",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
