"""What pages and reports alike say of a season."""

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.seasons import UNDATED
from pitchcast.report.facts.races import table_is_final, tells_clubs_apart, winner
from pitchcast.report.facts.reviews import Tallies
from pitchcast.report.text.wording import Wording

_MOST_NAMED = 2  # of many missing results


def no_outlook_sentence(forecast: Forecast, words: Wording) -> str:
    """Says why there is no outlook. A reason with names or numbers in it is stored only in English."""
    reason = forecast.no_outlook_reason
    if reason and (words.language == "en" or words.gettext(reason) != reason):
        return words.gettext(reason)
    return words.gettext("There is no forecast of how this season will end.")


def unnamed_sentence(forecast: Forecast, words: Wording) -> str:
    """Says what share of a cup's chances belongs to clubs that have yet to enter."""
    clubs = sum(each.unnamed for each in forecast.cup_rounds)
    sentence = words.ngettext(
        "%(num)d club has yet to enter, and is not listed. Its chance of winning the cup is %(chance)s.",
        "%(num)d clubs have yet to enter, and are not listed. "
        "The chance that one of them wins the cup is %(chance)s.",
        clubs,
    )
    chance = words.percent(forecast.unnamed_win)
    return sentence % {"num": clubs, "chance": chance} if clubs else ""


def cup_only_sentence(forecast: Forecast, words: Wording) -> str:
    """Explains why a top club may have only even chances against a small one, which looks like a fault."""
    if forecast.spec.kind != "cup" or forecast.spec.pooled or winner(forecast):
        return ""
    return words.gettext(
        "This forecast knows only the cup's own results. "
        "A club that has yet to play counts as average, whatever its division."
    )


def all_alike_sentence(forecast: Forecast, words: Wording) -> str:
    if tells_clubs_apart(forecast):
        return ""
    return words.gettext("The model has no results to learn from yet, so it rates every club alike.")


def blind_spot_sentence(forecast: Forecast, words: Wording) -> str:
    """Says what the model cannot know, if a reader would otherwise be misled."""
    return cup_only_sentence(forecast, words) or all_alike_sentence(forecast, words)


def season_title(forecast: Forecast) -> str:
    return forecast.name if forecast.season_name == UNDATED else f"{forecast.name} {forecast.season_name}"


def winner_sentence(club: str | None, forecast: Forecast, words: Wording) -> str:
    _ = words.gettext
    in_a_knockout = _("%(club)s have won the trophy.") if forecast.season else _("%(club)s have won the cup.")
    sentence = in_a_knockout if forecast.cup else _("%(club)s are champions.")
    return sentence % {"club": club} if club else ""


def last_season_sentence(forecast: Forecast | None, club: str, words: Wording) -> str:
    """Says how a club left, if the last Forecast of its last season saw the end of it."""
    if not forecast:
        return ""
    _, facts = words.gettext, {"season": forecast.season_name}
    if cup := next((row for row in forecast.cup if row.team == club and row.out), None):
        return _("In %(season)s they got as far as: %(round)s.", round=words.round_name(cup.reached), **facts)
    row = next((row for row in forecast.season if row.team == club), None)
    if not (row and table_is_final(forecast)):
        return ""
    facts["place"] = words.ordinal(forecast.places[club])
    if row.outcomes.get("relegated") == 1:
        return _("They finished %(place)s in %(season)s, and were relegated.") % facts
    if row.outcomes.get("promoted") == 1:
        return _("They finished %(place)s in %(season)s, and were promoted.") % facts
    return _("They finished %(place)s in %(season)s.") % facts


def marked(heading: str, forecast: Forecast, words: Wording) -> str:
    """Adds a warning to the heading of a picture, which may be passed on without its caption."""
    return f"{heading} · {words.gettext('results missing')}" if forecast.record == "holes" else heading


def lacks_sentence(forecast: Forecast, words: Wording) -> str:
    """Says what the season's record is known to lack, if anything."""
    _, said = words.gettext, []
    if missing := forecast.missing:
        names = [f"{m.home} – {m.away}" if m.home and m.away else words.round_name(m.round) for m in missing]
        if len(names) > _MOST_NAMED + 1:
            names[_MOST_NAMED:] = [_("%(num)d more", num=len(names) - _MOST_NAMED)]
        sentence = words.ngettext(
            "Missing result: %(matches)s.", "Missing results: %(matches)s.", len(missing)
        )
        said.append(sentence % {"matches": words.listing(dict.fromkeys(names))})
    if days := words.listing(words.span(*stretch) for stretch in forecast.uncovered):
        said.append(_("Any matches of %(days)s are missing.", days=days))
    if clubs := words.listing(forecast.short_clubs):
        said.append(_("A match is missing for each of %(clubs)s.", clubs=clubs))
    if clubs := words.listing(forecast.contradicted):
        said.append(_("A result may be missing or wrong for %(clubs)s.", clubs=clubs))
    return " ".join(said)


def record_sentence(record: Tallies, words: Wording) -> str:
    """Says how often our likeliest outcome came about, and the bookmakers' if they priced every match."""
    _, said = words.gettext, []
    ours = (
        _("Our likeliest outcome came up in %(called)s of %(matches)s."),
        _("Our likeliest outcome came up in %(called)s of %(matches)s (reconstructed)."),
    )
    for sentence, tally in zip(ours, record, strict=True):
        if tally:
            market = _("The bookmakers' came up in %(market_called)s.") * (tally.market_called is not None)
            said.append(f"{sentence} {market}".strip() % tally._asdict())
    return " ".join(said)
