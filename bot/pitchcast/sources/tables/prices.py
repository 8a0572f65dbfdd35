"""Choosing one set of odds for each row of a table."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from statistics import fmean
from typing import NamedTuple

from pitchcast.domain.match import Odds
from pitchcast.sources.tables.table import TextTable
from pitchcast.sources.values import flag, measure

# Headings are football-data.co.uk's: a bookmaker's code, C for closing, then H, D or A.
_AVERAGES = ("avg", "bbav")
_SHARPEST = ("bfe", "ps", "p", "b365")
_NOT_PRICES = ("max", "maxc", "bbmx")  # the best price on each outcome is nobody's book
# The chances that a set of prices implies add up to a little over one, unless a price is wrong.
_LEAST_BOOK, _MOST_BOOK = 0.95, 1.35
_CLOSING = timedelta(hours=1)  # before kick-off, when the line-ups are known


class _Book(NamedTuple):
    places: tuple[int, ...]
    closing: bool = True
    average: bool = True


def read_odds(table: TextTable) -> list[Odds | None]:
    result_books = [*_own(table, "odds_home", "odds_draw", "odds_away"), *_bookmakers(table, ("h", "d", "a"))]
    total_books = [*_own(table, "odds_over", "odds_under"), *_bookmakers(table, (">25", "<25"))]

    for book in (*result_books, *total_books):
        table.columns |= {f"price {place}": place for place in book.places}

    # A user's own prices are the closing average, unless a column says otherwise.
    kinds = [
        table.read(lambda text: flag(text or "yes"), name, optional=True)
        for name in ("odds_closing", "odds_average")
    ]

    def odds(row: Sequence[str], closing: bool, average: bool) -> Odds | None:
        for book, (home, draw, away) in _sound_sets(row, result_books):
            over, under = next((prices for _, prices in _sound_sets(row, total_books)), (None, None))
            return Odds(home, draw, away, over, under, book.closing and closing, book.average and average)
        return None

    return list(map(odds, table.rows.values(), *kinds))


def sound_prices(written: Iterable[object]) -> list[float]:
    """Reads one price on each outcome, or gives none if any is missing or impossible."""
    prices = [measure(str(price)) or 0 for price in written]
    return (
        prices if min(prices) > 1 and _LEAST_BOOK <= sum(1 / price for price in prices) <= _MOST_BOOK else []
    )


def average_odds(
    results: Iterable[Sequence[object]], totals: Iterable[Sequence[object]], ahead: timedelta
) -> Odds | None:
    """Averages the bookmakers' prices on the result and on 2.5 goals, taken `ahead` of kick-off."""
    books, total_books = (list(filter(None, map(sound_prices, sets))) for sets in (results, totals))
    if not books:
        return None
    home, draw, away = (round(fmean(prices), 3) for prices in zip(*books, strict=True))
    over, under = [round(fmean(prices), 3) for prices in zip(*total_books, strict=True)] or (None, None)
    return Odds(home, draw, away, over, under, closing=ahead <= _CLOSING, market_average=len(books) > 1)


def _sound_sets(row: Sequence[str], books: list[_Book]) -> Iterator[tuple[_Book, list[float]]]:
    for book in books:
        if prices := sound_prices(row[place] for place in book.places):
            yield book, prices


def _own(table: TextTable, *columns: str) -> list[_Book]:
    has_all = all(name in table.columns for name in columns)
    return [_Book(tuple(table.columns[name] for name in columns))] if has_all else []


def _bookmakers(table: TextTable, outcomes: tuple[str, ...]) -> list[_Book]:
    """Ranks closing prices before earlier ones, and the market's average before a single bookmaker's."""
    ranked = []
    for code in (name.removesuffix(outcomes[0]) for name in table.places if name.endswith(outcomes[0])):
        if code in _NOT_PRICES or not all(code + outcome in table.places for outcome in outcomes):
            continue
        closing = code.endswith("c") and code != "vc"  # VC is a bookmaker
        bookmaker = code[:-1] if closing else code
        preference = (*_AVERAGES, *_SHARPEST, bookmaker).index(bookmaker)
        places = tuple(table.places[code + outcome] for outcome in outcomes)
        ranked.append((not closing, preference, code, _Book(places, closing, bookmaker in _AVERAGES)))
    return [book for *_, book in sorted(ranked)]
