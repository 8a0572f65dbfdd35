"""Makes a Forecast say what its record lacks, and claim no more than that record can prove."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.outlook import SeasonRow, unproved
from pitchcast.domain.record import MissingMatch

_Key = TypeVar("_Key")


def marked(forecast: Forecast, inputs: Inputs) -> Forecast:
    """Returns the Forecast with the wholeness of these inputs. Its numbers stay as they are."""
    fields = dict(inputs.wholeness)
    if inputs.play_offs_overdue and not forecast.fixtures and (ties := tuple(_open_play_offs(forecast))):
        fields |= {"record": "holes", "missing": inputs.wholeness.missing + ties}
    return forecast.model_copy(update=fields)


def without_false_proofs(forecast: Forecast) -> Forecast:
    """Keeps chances off 0 and 1 where the table proves nothing, so that none is told as settled."""
    if forecast.may_settle:
        return forecast
    rows = tuple(_unproved(row, in_a_cup=bool(forecast.cup)) for row in forecast.season)
    return forecast.model_copy(update={"season": rows, "deciders": ()})


def _unproved(row: SeasonRow, in_a_cup: bool) -> SeasonRow:
    def each(chances: Mapping[_Key, float]) -> dict[_Key, float]:
        return {key: unproved(chance) for key, chance in chances.items()}

    return row.model_copy(
        update={
            "zones": each(row.zones),
            "rank_probabilities": tuple(map(unproved, row.rank_probabilities)),
            "outcomes": row.outcomes if in_a_cup else each(row.outcomes),  # its own results prove a knockout
        }
    )


def _open_play_offs(forecast: Forecast) -> Iterator[MissingMatch]:
    """Yields the ties of each undecided play-off's first round that has no winner."""
    title = [] if any(row.win == 1 for row in forecast.cup) else [forecast.cup_rounds]
    for rounds in (*title, *(each.rounds for each in forecast.open_play_offs)):
        for each in rounds:
            pairs = [(tie.home, tie.away) for tie in each.ties if not tie.winner]
            for sides in each.undrawn:
                home, away = (side.clubs[0] if len(side.clubs) == 1 else "" for side in sides)
                pairs.append((home, away))
            yield from (MissingMatch(round=each.name, home=home, away=away) for home, away in pairs)
            if pairs:
                break
