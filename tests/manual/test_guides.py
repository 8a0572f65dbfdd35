"""Each guide, followed as written. The Python one runs from a wheel, in tests/api."""

import os
import re
import subprocess
import sys
import time
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
import yaml

from pitchcast.domain.invented_league import INVENTED_CLUBS, simulate_league
from pitchcast.domain.match import visible_at
from tests.support.fake_telegram import ADMIN, CHANNEL, TOKEN, FakeTelegram
from tests.support.feed_files import openfootball_json
from tests.support.manual import INSTALL, blocks
from tests.support.merging import fixtures
from tests.support.operator import eventually
from tests.support.site_links import broken_pages
from tests.support.wikipedia import Wikipedia, league_article

pytestmark = pytest.mark.slow

BOT_API = "https://api.telegram.org/bot"
SET_THE_CLOCK = "import time, time_machine\ntime_machine.travel(time.time() + {}).start()\n"
SHELL = {
    "env": os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"},
    "text": True,
    "shell": True,
}


def typed(commands, folder):
    done = subprocess.run(f"set -e\n{commands}", cwd=folder, capture_output=True, **SHELL)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_league_is_forecast_from_a_spreadsheet(tmp_path):
    install, make_folder, predict, run, pages = blocks("guide-spreadsheet.md", "sh")
    assert install == INSTALL
    folder = Path(typed(make_folder + "pwd", tmp_path).strip())
    (folder / "results.csv").write_text(*blocks("guide-spreadsheet.md", "csv"))

    printed = typed(predict, folder)
    assert re.search(r"Ashcombe v Gullhaven +\d+%.*Title.*Harrowmere v Gullhaven +\d+%", printed, re.DOTALL)
    assert (folder / "chances.png").read_bytes().startswith(b"\x89PNG")

    (folder / "config.yaml").write_text(*blocks("guide-spreadsheet.md", "yaml"))
    typed(run, folder)
    front = (folder / "site/index.html").read_text("utf-8")
    assert all(words in front for words in ("Park League", "Relegation", "Dunmarrow"))
    assert broken_pages(folder / "site") == []

    typed(pages, folder)
    added = typed("git ls-files", folder).split()
    assert added == [
        ".github/workflows/pitchcast.yml",
        ".gitignore",
        "chances.png",
        "config.yaml",
        "results.csv",
    ]


def test_a_channel_goes_from_nothing_to_its_first_post(tmp_path):
    install, init, load_keys, find_id, check, _in_docker, serve = blocks("guide-channel.md", "sh")
    assert (install, BOT_API in find_id) == (INSTALL, True)
    now = datetime(2025, 8, 29, 12, tzinfo=UTC)  # the day before the third round
    (tmp_path / "sitecustomize.py").write_text(SET_THE_CLOCK.format(now.timestamp() - time.time()))
    load_keys += f"export PYTHONPATH={tmp_path}\n"
    matches = simulate_league(date(2025, 8, 16), clubs=INVENTED_CLUBS[:20])

    with FakeTelegram() as telegram, Wikipedia() as feeds:
        feeds.now = now
        feeds.files["/2025-26/en.1.json"] = openfootball_json(fixtures(matches))
        feeds.edit("2025–26 Premier League", league_article(visible_at(matches, now)))
        typed(init, tmp_path)
        keys = "".join(blocks("guide-channel.md", "ini"))
        (tmp_path / ".env").write_text(keys.replace("123456:your-token", TOKEN))
        assert '"ok": true' in typed(load_keys + find_id.replace(BOT_API, telegram.base_url), tmp_path)

        chats = "".join(blocks("guide-channel.md", "yaml")).replace("@your_channel", CHANNEL)
        config = yaml.safe_load((tmp_path / "config.yaml").read_text() + chats.replace("123456", ADMIN))
        config["telegram"]["base_url"] = telegram.base_url
        for source in config["competitions"][0]["sources"]:
            source["base_url"] = feeds.url
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))

        checked = typed(load_keys + check, tmp_path)
        assert "Round 3" in checked
        assert "2025–26 Premier League: 20 clubs, 20 results, 360 matches to come" in checked
        assert "Add `contact:" in checked
        assert telegram.texts(CHANNEL) == []
        with subprocess.Popen(f"{load_keys}PITCHCAST_PORT=0 exec {serve}", cwd=tmp_path, **SHELL) as service:
            try:
                eventually(lambda: "Round 3" in "".join(telegram.texts(CHANNEL)))
            finally:
                service.terminate()
    assert (tmp_path / "site/index.html").exists()
