"""What must be true after a replay, judged mostly from what the subscribers and the operator received."""

import re
from collections import Counter
from datetime import timedelta

from pitchcast.domain.post import State
from pitchcast.store import archive, outbox
from pitchcast.store.database import open_database
from pitchcast.store.results import load_matches
from tests.support.fake_discord import ADMINS, READERS
from tests.support.fake_telegram import ADMIN, CHANNEL, TOKEN

_RESULTS_TAKE = timedelta(days=11)  # from a round's first match to its last result in a twice-weekly feed


def judge(replay):
    """Raises AssertionError, or returns the counts."""
    log = (replay.folder / "service.log").read_text()
    assert not any(secret in log for secret in (TOKEN, READERS, ADMINS))
    with open_database(replay.folder / "data/pitchcast.sqlite") as db:
        stored = {
            (m.season, m.home, m.away): m.score for m in load_matches(db, "eliteserien") if not m.playoff
        }
        rounds = archive.load_rounds(db, "eliteserien")
        unsent = outbox.messages_in(db, *(set(State) - {State.SENT}))
        mondays = [week.monday for week in archive.load_weeks(db)]
    alerts = "\n".join(replay.telegram.texts(ADMIN) + replay.discord.texts(ADMINS))
    assert replay.faults or not (unsent or alerts), (unsent, alerts)
    followed = [
        m
        for m in replay.scheduled
        if replay.start + timedelta(days=3) < m.starts < replay.end - _RESULTS_TAKE
    ]
    assert followed
    for match in followed:
        assert stored[match.season, match.home, match.away] == match.score, match
    assert {match.day + timedelta(days=7 - match.day.weekday()) for match in followed} <= set(mondays)
    for monday in mondays:
        assert all((replay.folder / f"site/weeks/{monday}.{form}").is_file() for form in ("md", "html"))

    counts = {"matches followed": len(followed), "rounds": len(rounds), "weekly reports": len(mondays)}
    # `status` lists a post of unknown fate until it is settled. Of one that expired, the admin chat is told.
    told = alerts + "\n".join(message.html for message in unsent if message.kind == "alert")
    chats = {"telegram": replay.telegram.chats[CHANNEL], "discord": replay.discord.chats[READERS]}
    for platform, posts in chats.items():
        own = [message for message in unsent if message.platform == platform]
        unknown = {message.key for message in own if message.state is State.UNKNOWN}
        without_id = unknown | {each.key for each in replay.unknown_before if each.platform == platform}
        missing = _missing_posts(posts, followed, rounds, without_id)
        assert not missing - unknown - {message.key for message in own if message.title in told}, platform
        counts |= {
            f"{platform} posts": len(posts),
            f"{platform} posts edited": sum(bool(post.earlier) for post in posts),
            f"{platform} posts that did not arrive, all known to the operator": len(missing),
        }
    return counts


def _missing_posts(posts, followed, rounds, without_id):
    """Checks that one chat has no post twice, and that each post is timely and true."""
    first_texts = Counter((post.earlier or [post.text])[0] for post in posts)
    assert max(first_texts.values()) == 1, first_texts.most_common(1)
    missing = set()
    for match in followed:
        (round_,) = [round_ for round_ in rounds if any(held.key == match.key for held in round_.matches)]
        for kind, arrived in _posts_on(match, posts).items():
            assert len(arrived) <= 1, (kind, match)
            if not arrived:
                missing.add(f"{kind}/eliteserien/{round_.id}")
            elif kind == "preview":
                assert arrived[0].at < round_.starts.timestamp(), match
            elif f"review/eliteserien/{round_.id}" not in without_id:  # or it cannot be corrected
                assert (
                    f"{match.home} {match.score.home}–{match.score.away} {match.away}" in arrived[0].text
                ), match
    return missing


def _posts_on(match, posts):
    home, away = re.escape(match.home), re.escape(match.away)
    near = [
        post for post in posts if abs(post.at - match.starts.timestamp()) < timedelta(days=20).total_seconds()
    ]
    lines = {
        "preview": rf"^\d\d:\d\d {home} – {away}$|^{home} – {away} \S+·\S+·\S+$",  # in full, or in brief
        "review": rf"^\S+ {home} (\d+–\d+|–) {away}( ·|:|$)",
    }
    found = {
        kind: [post for post in near if re.search(line, post.text, re.M)] for kind, line in lines.items()
    }
    return found | {"review": [post for post in found["review"] if post not in found["preview"]]}
