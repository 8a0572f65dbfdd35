"""A whole season from openfootball's history and The Odds API alone, on a fake clock.

    python -m benchmarks.same_day [premier-league | eliteserien] [--quick]

The stand-in has each result 110 to 135 minutes after kick-off, and one in 25 up to four hours after it.
`--quick` has one earlier season, no season forecast and no site. Every request, fit and post is made.
"""

import gc
import os
import random
import sys
import tempfile
from datetime import timedelta
from pathlib import Path
from unittest import mock

from pitchcast.api.files import results_from_files
from pitchcast.domain.match import closing_chances
from pitchcast.simulate.outlook.whole import outlook_of
from tests.support.fake_telegram import CHANNEL, FakeTelegram
from tests.support.keyed_feeds import OddsApi
from tests.support.merging import respelt
from tests.support.same_day import SameDay

SEASONS = {
    "premier-league": ("2024-25", "mmz4281/2425/E0.csv", "soccer_epl", "Europe/London"),
    "eliteserien": ("2024", "new/NOR.csv", "soccer_norway_eliteserien", "Europe/Oslo"),
}
FEED_NAMES = {
    "Brighton": "Brighton and Hove Albion",
    "Wolves": "Wolverhampton Wanderers",
    "Sarpsborg 08": "Sarpsborg FK",
    "Tromsø": "Tromso",
    "KFUM Oslo": "KFUM",
}


def leave_out_what_is_slow():
    def matches_only(inputs, *given):
        return outlook_of(inputs.model_copy(update={"late_start": True}), *given)

    mock.patch("pitchcast.forecasting.build.outlook_of", matches_only).start()
    mock.patch("pitchcast.forecasting.build._baseline", return_value=None).start()
    mock.patch("pitchcast.cycle.publisher.publish_site").start()


def main(preset="premier-league", quick=False):
    if quick:
        leave_out_what_is_slow()
    data = Path(os.environ["PITCHCAST_TEST_DATA"])
    season, file, sport, zone = SEASONS[preset]
    (results,) = results_from_files([data / "football-data-co-uk" / file])
    truth = [match for match in results.matches if match.season == season and not match.playoff]
    served = respelt(truth, FEED_NAMES)
    folder, rng = Path(tempfile.mkdtemp(prefix="pitchcast-same-day-")), random.Random(1)
    print(f"Running in {folder}", flush=True)
    oldest = str(int(season[:4]) - 1) if quick else ""
    with OddsApi({sport: served}) as server, FakeTelegram() as telegram:
        for root in (data / "openfootball/json", data / "openfootball/txt"):
            earlier = (
                path
                for path in root.rglob("*.*")
                if oldest <= path.relative_to(root).as_posix().removeprefix("europe/norway/") < season
            )
            server.files |= {f"/{path.relative_to(root)}": path.read_bytes() for path in earlier}
        for match in served:
            server.delays[match.pairing] = timedelta(
                minutes=rng.uniform(110, 240 if rng.random() < 0.04 else 135)
            )
        # Everton v Liverpool was called off on the morning of 7 December.
        storm = next((m for m in served if m.pairing == ("Everton", "Liverpool")), None)
        if storm:
            server.called_off[storm.pairing] = storm.kickoff.replace(2024, 12, 7, 12, 30)
        sources = "[{type: openfootball, base_url: URL}, {type: the-odds-api, base_url: URL}, "
        sources += "{type: file, path: opening.csv}]"
        (folder / "opening.csv").write_text(
            f"date,home,away,score\n{truth[0].day},{truth[0].home},{truth[0].away},\n"
        )
        service = SameDay(folder, server, telegram, f"{{preset: {preset}, sources: {sources}}}", zone)
        errors = service.run(truth[0].kickoff - timedelta(days=10), truth[-1].kickoff + timedelta(days=5))
        completed = {one.key: server.completed_at(other) for one, other in zip(truth, served, strict=True)}
        delays = sorted(service.review_delays(lambda match: completed[match.key]).values())
    stored = {match.key: match for match in service.matches() if match.season == season}
    right = [match for match in truth if stored[match.key].score == match.score]
    closing = [
        match
        for match in truth
        if closing_chances(stored[match.key].odds)
        == closing_chances(match.odds._replace(closing=True, market_average=True))
    ]
    print(f"cycles: {service.cycles}; posts: {len(telegram.texts(CHANNEL))}")
    print(f"results right: {len(right)} of {len(truth)}; with their closing prices: {len(closing)}")
    print(
        f"reviews: {len(delays)}; minutes late: median {delays[len(delays) // 2]:.0f}, most {delays[-1]:.0f}"
    )
    print(f"within 15 minutes: {sum(delay <= 15 for delay in delays)}")
    print(f"credits by month: {dict(server.spent)}")
    print(f"store: {service.config.database.stat().st_size / 1e6:.1f} MB")
    print(*errors, *service.alerts(), sep="\n")
    met = len(right) == len(stored) == len(truth) and delays[-1] <= 30 and max(server.spent.values()) <= 160
    sys.exit(not met or bool(errors or service.alerts()))


if __name__ == "__main__":
    gc.set_threshold(100_000)  # as the command does
    main(*(word for word in sys.argv[1:] if word != "--quick"), quick="--quick" in sys.argv)
