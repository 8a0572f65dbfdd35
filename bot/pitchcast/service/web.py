"""The site, /healthz and /metrics over HTTP."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, Metric
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from pitchcast.config.load import Config
from pitchcast.publish.approval import OPEN_STATES, open_posts
from pitchcast.report.addresses import NOT_FOUND
from pitchcast.service.status import OVERDUE
from pitchcast.service.waking import Schedule
from pitchcast.store import forecasts, problems
from pitchcast.store.database import STORE_FAILURES, Database, open_database
from pitchcast.store.state import load_state


def web_app(config: Config, schedule: Schedule) -> Starlette:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Metrics(config, schedule))

    def health(request: Request) -> Response:
        """Fails only when cycles do not complete, since a feed that is down is no reason to restart."""
        healthy = not schedule.crashes and datetime.now(UTC) - schedule.next_cycle() < OVERDUE
        try:
            with open_database(config.database) as db:
                last_cycle, wrong = load_state(db).last_cycle, problems.load_problems(db)
        except STORE_FAILURES:
            return JSONResponse({"healthy": False}, status_code=503)
        body = {
            "healthy": healthy,
            "last_cycle": last_cycle and last_cycle.isoformat(),
            "problems": len(wrong),
        }
        return JSONResponse(body, status_code=200 if healthy else 503)

    def metrics(request: Request) -> Response:
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    site = _SiteFiles(directory=config.settings.site.dir, html=True, check_dir=False)
    return Starlette(routes=[Route("/healthz", health), Route("/metrics", metrics), Mount("/", site)])


class _SiteFiles(StaticFiles):
    async def check_config(self) -> None:
        """A folder that is missing is not found, until the next cycle draws it again."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        # The operator's .git may be in the folder, and so may pages that are still being drawn.
        hidden = any(part.startswith(".") and part not in (".", ".well-known") for part in path.split("/"))
        try:
            response = None if hidden else await super().get_response(path, scope)
        except HTTPException as error:
            if error.status_code != 404:
                raise
            response = None
        if not response or response.status_code == 404:
            response = self._not_found(depth=scope["path"].count("/") - 1)
        response.headers["Cache-Control"] = "no-cache"
        return response

    def _not_found(self, depth: int) -> Response:
        """The page's links start from the site's root, wherever the missing address was."""
        try:
            page = Path(self.directory or "", NOT_FOUND).read_bytes()
        except OSError:
            return PlainTextResponse("There is no site yet. The first cycle to finish will draw it.", 404)
        return HTMLResponse(page.replace(b"<head>", b'<head><base href="./%s">' % (b"../" * depth), 1), 404)


@dataclass(frozen=True, eq=False)
class _Metrics(Collector):
    config: Config
    schedule: Schedule

    def collect(self) -> Iterator[Metric]:
        yield CounterMetricFamily(
            "pitchcast_cycles", "Cycles since the service started.", self.schedule.cycles
        )
        yield Gauge("pitchcast_crashed_cycles", "Unfinished cycles in a row.", self.schedule.crashes)
        with open_database(self.config.database) as db:
            yield from self._stored(db)

    def _stored(self, db: Database) -> Iterator[Metric]:
        yield Gauge("pitchcast_problems", "Open problems.", len(problems.load_problems(db)))
        if last := load_state(db).last_cycle:
            yield Gauge(
                "pitchcast_last_cycle_timestamp_seconds", "Start of the last whole cycle.", last.timestamp()
            )
        each = partial(Gauge, labels=["competition"])
        made = each("pitchcast_forecast_timestamp_seconds", "When the latest forecast was made.")
        outdated = each("pitchcast_forecast_out_of_date", "1 when the forecast is out of date.")
        for key in (competition.key for competition in self.config.competitions):
            if entry := forecasts.latest_entry(db, key):
                made.add_metric([key], entry.made_at.timestamp())
                outdated.add_metric([key], problems.is_out_of_date(db, key))
        posts = Gauge("pitchcast_open_posts", "Posts that have not gone out.", labels=["state"])
        states = [post.state for post in open_posts(db, datetime.now(UTC))]
        for state in OPEN_STATES:
            posts.add_metric([state], states.count(state))
        yield from (made, outdated, posts)
