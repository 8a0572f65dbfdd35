"""A stand-in for Wikipedia's API that keeps every revision, and articles written in its markup."""

import json
from collections import Counter
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit

from pitchcast.domain.match import Status, clubs_of
from tests.support.feed_server import FeedServer

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class Wikipedia(FeedServer):
    """Answers as of `now`, so a whole season's edits can be made in advance."""

    def __init__(self, *folders):
        super().__init__(*folders)
        self.revisions, self.redirects, self.now, self.lagging = {}, {}, datetime.now(UTC), False
        self._edits = 0

    def edit(self, title, text, at=LONG_AGO):
        self._edits += 1
        self.revisions.setdefault(title, []).append((at, self._edits, text))

    def queries(self):
        return [dict(parse_qsl(urlsplit(r.path).query)) for r in self.requests if "api.php" in r.path]

    def content(self, target):
        if not target.startswith("/w/api.php"):
            return super().content(target)
        if self.lagging:
            return (
                b'{"error": {"code": "maxlag", "info": "Waiting for a database server: 7 seconds lagged."}}'
            )
        query = dict(parse_qsl(urlsplit(target).query))
        titles = query["titles"].split("|")
        assert len(titles) <= (1 if "rvstart" in query else 50)
        moves = [{"from": title, "to": self.redirects[title]} for title in titles if title in self.redirects]
        pages = [self._page(title, query) for title in sorted({self.redirects.get(t, t) for t in titles})]
        return json.dumps({"batchcomplete": True, "query": {"redirects": moves, "pages": pages}}).encode()

    def _page(self, title, query):
        until = datetime.fromisoformat(query["rvstart"]) if "rvstart" in query else self.now
        if not (made := [each for each in self.revisions.get(title, ()) if each[0] <= until]):
            return {"title": title, "missing": True}
        at, number, text = max(made)
        revision = {"revid": number}
        if "content" in query["rvprop"]:
            revision |= {"timestamp": f"{at:%Y-%m-%dT%H:%M:%SZ}", "slots": {"main": {"content": text}}}
        return {"title": title, "revisions": [revision]}


def _names(clubs, letter):
    """Codes differ between a grid and a table, as they do in real articles."""
    codes = {club: f"{letter}{number}" for number, club in enumerate(sorted(clubs), 1)}
    lines = [f"|team{code[1:]}={code} |name_{code}=[[{club} FC|{club}]]" for club, code in codes.items()]
    return codes, lines


def grid(matches):
    codes, lines = _names(clubs_of(matches), "G")
    met, cells = Counter(), {}
    for match in matches:
        met[match.pairing] += 1
        cells[met[match.pairing], match.home, match.away] = match
    legs = max(met.values())
    for leg, home, away in ((n + 1, h, a) for n in range(legs) for h in codes for a in codes if h != a):
        name, match = (
            f"match{leg if legs > 1 else ''}_{codes[home]}_{codes[away]}",
            cells.get((leg, home, away)),
        )
        lines.append(f"|{name}={'–'.join(map(str, match.score or ())) if match else 'null'}")
        if match and match.status is Status.AWARDED:
            lines.append(f"|{name}_note=The match was awarded.")
    return "\n".join(["{{#invoke:Sports results|main", *lines, "}}"])


def table(matches, adjustments=None, more=""):
    codes, lines = _names(clubs_of(matches), "T")
    for club, code in codes.items():
        own = [(m if m.home == club else m.turned()).score for m in matches if m.score and club in m.pairing]
        wins, draws, losses = (sum(score.outcome == outcome for score in own) for outcome in range(3))
        scored, conceded = sum(score.home for score in own), sum(score.away for score in own)
        lines.append(
            f"|win_{code}={wins}|draw_{code}={draws}|loss_{code}={losses}|gf_{code}={scored}|ga_{code}={conceded}"
        )
    lines += (f"|adjust_points_{codes[club]}={points}" for club, points in (adjustments or {}).items())
    return "\n".join(["{{#invoke:Sports table|main|style=WDL", *lines, more, "}}"])


def league_article(matches, **options):
    return f"==League table==\n{table(matches, **options)}\n==Results==\n{grid(matches)}\n"


def box(match):
    final = match.extra_time or match.score
    minutes = [
        [10] * early + [100] * (all_ - early)
        for early, all_ in zip(match.score or (), final or (), strict=True)
    ]
    fields = {
        "date": f"{{{{Start date|{match.kickoff:%Y|%m|%d}|df=y}}}}",
        "time": f"{match.kickoff:%H:%M} [[UTC]]",
        "team1": f"[[{match.home} FC|{match.home}]] (1)",
        "score": "–".join(map(str, final or ())) or "v",
        "aet": "yes" if match.extra_time else "",
        "penaltyscore": "–".join(map(str, match.shootout or ())),
        "team2": f"'''[[{match.away} FC|{match.away}]] (2)'''",
    }
    fields |= {f"goals{n}": "".join(f"{{{{goal|{m}}}}}" for m in each) for n, each in enumerate(minutes, 1)}
    return "{{Football box collapsible\n" + "".join(f"|{k}={v}\n" for k, v in fields.items()) + "}}\n"


def cup_article(matches):
    rounds = dict.fromkeys(match.round for match in matches)
    return "".join(f"=={name}==\n" + "".join(box(m) for m in matches if m.round == name) for name in rounds)
