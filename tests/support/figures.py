"""Reads the figures off a site's pages, each beside the number that the downloads have for it."""

import csv
from collections import defaultdict
from typing import NamedTuple

from bs4 import BeautifulSoup

OUTCOMES = ("p_home", "p_draw", "p_away")
COLUMN_OF = {"Title": "p_title", "Relegation play-off": "p_relegation_playoff", "Trophy": "p_champion"}
COLUMN_OF |= {
    "Promotion": "p_promoted",
    "Relegation": "p_relegated",
    "Promotion play-off": "p_promotion_playoff",
}
COLUMN_OF |= {"Through": "p_qualifies", "Group winner": "p_group_winner"}


class Figure(NamedTuple):
    kind: str
    shown: str
    downloaded: float
    shared: bool = False  # one of several percentages that are rounded to add up to 100

    def agrees(self):
        text = self.shown.strip().replace("−", "-").replace("✓", "100").replace("–", "0").rstrip("%")
        if text in ("", "<1", ">99"):
            return self.downloaded > 99 if text == ">99" else self.downloaded < 1
        last_digit = 10 ** -len(text.partition(".")[2])
        return abs(float(text) - self.downloaded) <= last_digit * (1 if self.shared else 0.5) + 1e-9


def rows_of(file, *keys):
    """A download's rows, in lists by the values of these columns."""
    found = defaultdict(list)
    for row in csv.DictReader(file.read_text("utf-8-sig").splitlines()) if file.exists() else ():
        found[tuple(row[key] for key in keys)].append(row)
    return found


def page(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


def own_text(element):
    """Its words without the small print, and without the short form for phones."""
    return "".join(each for each in element.strings if not _is_aside(each.parent, element)).strip(" *\n")


def _is_aside(inner, outer):
    if inner is outer:
        return False
    return inner.name == "small" or "narrow" in inner.get("class", ()) or _is_aside(inner.parent, outer)


def body_rows(table):
    """Each row's name, and its cells by their headings."""
    headings = [own_text(cell) for cell in table.select("thead th")]
    for row in table.select("tbody tr"):
        yield own_text(row.th), dict(zip(headings, row.find_all(["th", "td"]), strict=True))


def percent(row, column):
    return 100 * float(row[column])


def zone_column(heading, row):
    column = COLUMN_OF[heading]
    return column if row.get(column) else {"p_relegated": "p_relegation", "p_promoted": "p_promotion"}[column]


class Crawl:
    """The figures of one competition's folder."""

    def __init__(self, folder):
        self.folder = folder
        self.table, self.places, self.cup, self.strengths = (
            {team: row for (team,), (row,) in rows_of(folder / f"{name}.csv", "team").items()}
            for name in ("table", "places", "cup", "strengths")
        )
        self.fixtures, self.scores, self.stakes, self.calls, self.pairings = (
            rows_of(folder / f"{name}.csv", "home", "away")
            for name in ("fixtures", "scores", "stakes", "track-record", "head-to-head")
        )
        self.movement = rows_of(folder / "movement.csv", "team", "zone")
        self.ranking = rows_of(folder.parent / "ranking.csv", "name")

    def figures(self):
        index, ratings = page(self.folder / "index.html"), page(self.folder / "ratings.html")
        yield from self._tables(index)
        yield from self._ratings(ratings)
        for each in (index, page(self.folder / "matches.html")):
            yield from self._cards(each)
        for file in (self.folder / "clubs").glob("*.html"):
            yield from self._club(page(file))
        for file in (self.folder / "matches").glob("*.html"):
            yield from self._match(page(file))

    def _tables(self, index):
        counts = {"P": "played", "W": "won", "D": "drawn", "L": "lost", "Pts": "points"}
        for table in index.select("table.standings:not(.reach)"):
            for club, cells in body_rows(table):
                row = self.table[club]
                for heading, cell in cells.items():
                    if heading in counts:
                        yield Figure("table", cell.text, float(row[counts[heading]]))
                    elif heading == "GD":
                        yield Figure("table", cell.text, int(row["goals_for"]) - int(row["goals_against"]))
                    elif heading == "Final pts":
                        yield Figure("final points", cell.text, float(row["expected_points"]))
                    elif "heat" in cell.get("class", ()):
                        yield Figure("zone", own_text(cell), percent(row, zone_column(heading, row)))
        for table in index.select("table.places"):
            for club, cells in body_rows(table):
                for place in filter(str.isdigit, cells):
                    yield Figure("place", cells[place].text, percent(self.places[club], f"p_{place}"))
        for table in index.select("table.reach"):
            for club, cells in body_rows(table):
                for heading in (
                    heading for heading, cell in cells.items() if "heat" in cell.get("class", ())
                ):
                    column = f"p_reach_{heading}" if f"p_reach_{heading}" in self.cup[club] else "p_win"
                    yield Figure("round", own_text(cells[heading]), percent(self.cup[club], column))

    def _ratings(self, ratings):
        for club, cells in body_rows(ratings.select_one("#ratings table")):
            for heading in ("Attack", "Defence", "Strength"):
                mean = float(self.strengths[club][f"{heading.lower()}_mean"])
                yield Figure("strength", cells[heading].text, mean)
        for row in ratings.select("#against tbody tr:not([hidden])"):
            (pairing,) = self.pairings[row.th.text, ratings.select_one("#opponent-name").text]
            yield from _bar("head to head", row.select_one(".bar"), pairing)

    def _cards(self, listing):
        for card in listing.select(".fixture:has(.bar)"):
            home, middle, away = (each.text for each in card.select(".sides > span"))
            yield from self._said(home, middle, away, card.select_one(".bar"))

    def _said(self, home, middle, away, bar):
        """The same two may meet again at the same ground, so the row that fits best is taken."""
        kind, rows = ("fixture", self.fixtures) if middle == "v" else ("graded", self.calls)
        options = [list(_bar(kind, bar, row)) for row in rows[home, away]]
        return max(options, key=lambda figures: sum(figure.agrees() for figure in figures))

    def _club(self, club_page):
        club = club_page.h1.text
        for card in club_page.select(".figures .card"):
            label, row = card.dt.text, self.table.get(club)
            if label == "Ranking":
                (ranked,) = self.ranking[(club,)]
                yield Figure("rank", own_text(card.dd)[:-2], int(ranked["rank"]))
            elif label in COLUMN_OF and row:
                yield Figure("card", own_text(card.dd), percent(row, zone_column(label, row)))
        for line in club_page.select("table.moves tbody tr"):
            zone = (
                zone_column(own_text(line.th), self.table[club]).removeprefix("p_").replace("champion", "win")
            )
            for row in self.movement[club, zone]:
                for cell, cause in zip(
                    line.select("td"), ("own_results", "other_results", "strengths"), strict=False
                ):
                    if line.time["datetime"] == row["since"]:
                        yield Figure("cause", cell.text, percent(row, cause))

    def _match(self, match_page):
        if not (bar := match_page.select_one(".bar.large")):
            return
        home, middle, away = (each.text for each in match_page.select("h1 > span"))
        yield from self._said(home, middle, away, bar)
        if middle != "v" or len(self.scores[home, away]) > 1:
            return
        for goals, row in enumerate(match_page.select("table.scores tbody tr")):
            for against, cell in enumerate(row.select("td")):
                yield Figure("score", cell.text, percent(self.scores[home, away][0], f"p_{goals}_{against}"))
        for row in match_page.select("table.stakes tbody tr"):
            swings = (swing for swing in self.stakes[home, away] if swing["team"] == own_text(row.th))
            shown = dict(zip(("if_home", "if_draw", "if_away"), row.select("td"), strict=True))
            options = [[Figure("stake", shown[c].text, percent(swing, c)) for c in shown] for swing in swings]
            yield from max(options, key=lambda figures: sum(figure.agrees() for figure in figures))


def _bar(kind, bar, row):
    for part, column in zip(bar.find_all("span"), OUTCOMES, strict=True):
        yield Figure(kind, part.text, percent(row, column), shared=True)
