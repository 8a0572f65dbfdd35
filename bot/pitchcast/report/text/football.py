"""News and matches in football's words. The public functions return plain text, and are Jinja filters."""

from collections.abc import Iterable, Sequence

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.match import Status
from pitchcast.domain.outlook import CUP_WIN
from pitchcast.domain.rounds import THIRD_PLACE
from pitchcast.domain.rules import ZONE_OF
from pitchcast.report.facts.lines import MatchLine, score_text
from pitchcast.report.facts.news import SETTLED, News
from pitchcast.report.facts.races import is_one_table, table_is_final
from pitchcast.report.text.language import N_
from pitchcast.report.text.wording import Wording

# By the kind of news. `result` is such as "beat Molde 2–1", and `lead` such as "two points clear of Brann".
_SENTENCES = {
    "champions": N_("%(club)s are the %(season)s champions!"),
    "cup_winners": N_("%(club)s win the cup!"),
    "trophy_winners": N_("%(club)s take the trophy!"),
    "promoted": N_("%(clubs)s are promoted."),
    "relegated": N_("%(clubs)s are relegated."),
    "through": N_("%(clubs)s are through to the knockout rounds."),
    "out": N_("%(clubs)s are out."),
    "play_off": N_("%(clubs)s go into the %(zone)s."),
    "safe": N_("%(clubs)s stay up."),
    "zone": N_("%(clubs)s are sure to finish %(where)s."),
    "final_zone": N_("%(clubs)s finish %(where)s."),
    "final": N_("%(club)s beat %(other)s %(tie)s in the final."),
    "finalists": N_("%(club)s will meet %(other)s in the final."),
    "tie_upset": N_("%(club)s beat %(other)s %(tie)s, though we gave them only %(chance)s to win the tie."),
    **dict.fromkeys(("tie", "semi_final"), N_("%(club)s beat %(other)s %(tie)s.")),
    "knockout": N_("%(club)s knocked out %(other)s, winning %(tie)s."),
    "advanced": N_("Through to the next round: %(clubs)s."),
    "deducted": N_("%(club)s have had %(points)s deducted."),
    "restored": N_("%(club)s have had %(points)s restored."),
    "finished": N_("%(club)s end the season as champions, %(lead)s."),
    "leader": N_("%(club)s are the new leaders, %(lead)s."),
    "favourite": N_("%(club)s are the new favourites %(aim)s, at %(after)s."),
    "upset": N_("%(club)s %(result)s, a result that we gave only %(chance)s."),
    "gap_cut": N_("The lead has shrunk: %(club)s are now %(lead)s."),
    "gap_gone": N_("The lead is gone: %(club)s are now %(lead)s."),
    "unbeaten_ended": N_("%(club)s %(result)s, their first defeat in %(next)s matches."),
    "winless_ended": N_("%(club)s %(result)s, their first win in %(next)s matches."),
    "biggest_win": N_("%(club)s %(result)s, the biggest win of the season."),
    "wins_ended": N_("%(club)s %(result)s, which ended a run of %(count)s wins."),
    "wins": N_("%(club)s %(result)s, and have now won %(count)s in a row."),
    "defeats": N_("%(club)s %(result)s, and have now lost %(count)s in a row."),
    "most_goals": N_("%(club)s %(result)s, in the highest-scoring match of the season."),
    "swing": N_("We now give %(club)s %(after)s %(aim)s, up from %(before)s."),
    "slump": N_("We now give %(club)s %(after)s %(aim)s, down from %(before)s."),
    "swing_after": N_("%(club)s %(result)s, and we now give them %(after)s %(aim)s, up from %(before)s."),
    "slump_after": N_("%(club)s %(result)s, and we now give them %(after)s %(aim)s, down from %(before)s."),
    "gap_grown": N_("%(club)s are pulling away, %(lead)s."),
    "unbeaten": N_("%(club)s %(result)s, and are unbeaten in %(count)s matches."),
    "winless": N_("%(club)s %(result)s, and have gone %(count)s matches without a win."),
    "bottom": N_("%(club)s drop to the bottom of the table."),
    "top": N_("%(club)s are top, %(lead)s."),
    "result": N_("%(club)s %(result)s."),
    "to_come": N_("The match to watch this week is %(club)s against %(other)s."),
    # Why a chance moved.
    "helped": N_("Results elsewhere helped %(club)s."),
    "hurt": N_("Results elsewhere went against %(club)s."),
    "rivals_down": N_("%(club)s gain because we now think less of their rivals."),
    "rivals_up": N_("%(club)s lose ground because we now think more of their rivals."),
    "shots_up": N_("We think more of %(club)s, who outshot %(other)s %(shots)s."),
    "shots_down": N_("We think less of %(club)s, who were outshot %(shots)s by %(other)s."),
    "market_up": N_("The betting market thinks more of %(club)s than we did, and we have followed it."),
    "market_down": N_("The betting market thinks less of %(club)s than we did, and we have followed it."),
    "goals_up": N_("We think more of %(club)s after they %(result)s."),
    "goals_down": N_("We think less of %(club)s after they %(result)s."),
    # Who is better or worse than their results.
    "unlucky": N_("%(club)s %(result)s, despite outshooting them %(shots)s."),
    "underrated": N_(
        "%(club)s are better than their results: %(place)s in the table, but %(rank)s in our ratings."
    ),
    "overrated": N_(
        "%(club)s are worse than their results: %(place)s in the table, but %(rank)s in our ratings."
    ),
}
_STATUSES = {
    Status.POSTPONED: N_("postponed"),
    Status.CANCELLED: N_("cancelled"),
    Status.ABANDONED: N_("abandoned"),
    Status.AWARDED: N_("awarded"),
}


def told(news: Iterable[News], forecast: Forecast, words: Wording) -> list[str]:
    """Returns a sentence for each piece of news. One that has the subject of the last starts with "They"."""
    said, last = [], ""
    for each in news:
        text, subject = sentence(each, forecast, words), f"{each.clubs[0]} "
        is_subject = text.startswith(subject) and not (each.kind in SETTLED and each.clubs[1:])
        said.append(
            text.replace(subject, words.gettext("They") + " ", 1) if is_subject and subject == last else text
        )
        # After "Viking will meet Brann" or "Brann, who have a game in hand", it could mean either club.
        is_clear = each.kind != "finalists" and not _games_in_hand(each)
        last = subject if is_subject and is_clear else ""
    return said


def sentence(news: News, forecast: Forecast, words: Wording) -> str:
    words = words.about(forecast.national)
    club, line, figures, size = news.clubs[0], news.line, news.figures, int(news.size)
    values = {
        "club": club,
        "season": forecast.season_name,
        "clubs": words.listing(news.clubs),
        "other": line.opponent(club) if line else news.clubs[-1],
        **_aim(news, forecast, words),
        "count": words.spelled(size),
        "next": words.spelled(size + 1),
        "points": words.ngettext("a point", "%(count)s points", size, count=words.spelled(size)),
        "lead": _lead(news, words),
    }
    if line and line.scoreline:
        values |= {"result": _result(line, club, words), "tie": _tie_score(line, words)}
        if line.upset and line.chances and line.match.score:  # rounded as it was beside the other two
            given = words.percents(line.chances)[line.match.score.outcome]
            values["chance"] = words.percent(line.upset) if line.through else given
    if len(figures) == 2:
        values |= dict(zip(("before", "after"), map(words.percent, figures), strict=True))
        values |= {"place": words.ordinal(int(figures[0])), "rank": words.ordinal(int(figures[1]))}
        values["shots"] = f"{max(figures):.0f}–{min(figures):.0f}"
    return words.gettext(_SENTENCES[_variant(news, forecast)]) % values


def _variant(news: News, forecast: Forecast) -> str:
    """Returns the key of the news's sentence, which for a few kinds depends on the circumstances."""
    if news.kind == "champions" and forecast.cup:
        return "trophy_winners" if forecast.table else "cup_winners"
    if news.kind == "tie" and news.line and not news.line.ends_a_knockout:
        return "knockout"
    if news.kind == "gap_cut" and not news.size:
        return "gap_gone"
    if news.kind == "zone" and table_is_final(forecast):
        return "final_zone"
    if news.kind == "swing":
        return ("slump" if news.figures[1] < news.figures[0] else "swing") + "_after" * bool(news.line)
    return news.kind


def _aim(news: News, forecast: Forecast, words: Wording) -> dict[str, str]:
    """Returns what a zone's chance is of, as `aim`, and its places as `where`. A cup has no zone."""
    _, zone = words.gettext, news.zone
    if not zone or zone.key == CUP_WIN:
        return {"aim": _("to win the trophy")}
    count = zone.last - zone.first + 1
    if zone.last == 1:
        in_a_group = _("top of their groups") if news.clubs[1:] else _("top of their group")
        where = _("first") if is_one_table(forecast) else in_a_group
    elif count == 1:
        where = _("in %(first)s place")
    elif zone.first == 1 or zone.last == max(forecast.places.values()):
        where = _("in the top %(count)s") if zone.first == 1 else _("in the bottom %(count)s")
    else:
        where = _("between %(first)s and %(last)s place")
    where %= {
        "count": words.spelled(count),
        "first": words.ordinal(zone.first),
        "last": words.ordinal(zone.last),
    }
    named = {
        "relegation": _("to be relegated"),
        "promotion": _("to be promoted"),
        "title": _("to win the title"),
    }
    aim = named.get(ZONE_OF.get(zone.key, zone.key)) or _("to finish %(where)s", where=where)
    return {"aim": aim, "where": where, "zone": words.mid_sentence(words.zone_name(zone))}


def remarks(line: MatchLine, words: Wording, with_chance: bool = False) -> list[str]:
    """Returns what the score leaves unsaid: the first leg, extra time, penalties, and who went through."""
    _, match = words.gettext, line.match
    if match.winner == "neither":
        return [_("both sides forfeited")]
    said = [words.gettext(_STATUSES[match.status])] if match.status in _STATUSES else []
    if match.round == THIRD_PLACE:  # it is listed with the final
        said.append(words.round_name(THIRD_PLACE).lower())
    scores = (
        (_("after extra time, %(score)s at 90 minutes"), line.goals != match.score and match.score),
        (_("first leg %(score)s") if line.two_legs else _("%(score)s last time"), line.earlier_score),
        (_("%(score)s on aggregate"), line.aggregate),
        (_("%(score)s on penalties"), match.shootout),
    )
    said += (message % {"score": score_text(score)} for message, score in scores if score)
    if line.through and (said or line.through != line.winner):
        message = _("%(club)s win") if line.ends_a_knockout else _("%(club)s go through")
        said.append(message % {"club": line.through})
    if with_chance and line.tie_favourite and not match.decided:
        club, chance = line.tie_favourite
        said.append(_("%(club)s %(chance)s to win the tie", club=club, chance=words.percent(chance)))
    return said


def outcome_names(lines: Sequence[MatchLine], words: Wording) -> tuple[str, str, str]:
    """Returns the names of the three outcomes. On neutral ground nobody is at home."""
    _ = words.gettext
    if any(line.match.neutral for line in lines):
        return _("First team wins"), _("Draw"), _("Second team wins")
    return _("Home win"), _("Draw"), _("Away win")


def _result(line: MatchLine, club: str, words: Wording) -> str:
    _, away = words.gettext, club == line.away and not line.match.neutral
    verbs = {
        "W": _("won %(score)s away to %(other)s") if away else _("beat %(other)s %(score)s"),
        "D": _("drew %(score)s away to %(other)s") if away else _("drew %(score)s with %(other)s"),
        "L": _("lost %(score)s away to %(other)s") if away else _("lost %(score)s to %(other)s"),
    }
    score = score_text(sorted(line.goals or (), reverse=True))
    return verbs[line.result_for(club) or "D"] % {"score": score, "other": line.opponent(club)}


def _tie_score(line: MatchLine, words: Wording) -> str:
    """Returns how a tie was won, with the winner's goals first."""
    _, match = words.gettext, line.match
    ways = (
        (match.shootout, _("%(score)s on penalties")),
        (line.aggregate, _("%(score)s on aggregate")),
        (match.extra_time, _("%(score)s after extra time")),
    )
    goals, message = next(
        ((goals, way) for goals, way in ways if goals), (match.score or (0, 0), "%(score)s")
    )
    won, lost = goals[:: line.side(line.through or line.home)]
    return message % {"score": score_text((won, lost))} if won > lost else _("on the tie-break")


def _lead(news: News, words: Wording) -> str:
    gap, in_hand = int(news.size), _games_in_hand(news)
    clear = words.ngettext("a point clear of %(other)s", "%(count)s points clear of %(other)s", gap)
    lead = clear if gap else words.gettext("level on points with %(other)s")
    games = words.ngettext(", who have a game in hand", ", who have %(games)s games in hand", in_hand)
    values = {"other": news.clubs[-1], "count": words.spelled(gap), "games": words.spelled(in_hand)}
    return (lead + games * bool(in_hand)) % values


def _games_in_hand(news: News) -> int:
    return int(news.figures[0]) if len(news.figures) == 1 else 0
