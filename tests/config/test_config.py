import os
import re
import subprocess
import sys
from datetime import time
from pathlib import Path
from textwrap import indent

import pytest

from pitchcast.config.load import load_config
from pitchcast.config.presets.catalog import preset_keys
from pitchcast.domain.errors import InputError
from tests.support.operator import pitchcast

ELITESERIEN = "competitions:\n  - preset: eliteserien\n"
STAGES = f"{ELITESERIEN}    rules:\n      stages:\n        - "


@pytest.fixture
def load(tmp_path):
    def load_text(text, encoding="utf-8"):
        (tmp_path / "config.yaml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "config.yaml")

    return load_text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"timezon: UTC\n{ELITESERIEN}", "line 1: unknown key `timezon`. Did you mean `timezone`?"),
        (f"{ELITESERIEN}telegram:\n  chatid: 1\n", "line 4: unknown key `chatid`. Did you mean `chat_id`?"),
        (
            f"{ELITESERIEN}    zones: {{Title: 1}}\n",
            "line 3: unknown key `zones`. It may belong under `rules`.",
        ),
        (
            f"{ELITESERIEN}telegram: {{chat_id: 1, token: x}}\n",
            "read only from the environment: TELEGRAM_BOT",
        ),
        (
            f"{ELITESERIEN}    sources: a.csv\n",
            "write it like [{type: file, path: results.csv}] (got 'a.csv')",
        ),
        (
            f"{ELITESERIEN}    deductions: [{{club: A, points: 1, date: 1/2/25}}]\n",
            "write it like 2025-03-31",
        ),
        (f"{ELITESERIEN}    aliases: {{A: [X], B: [X]}}\n", "line 3: X is listed under both A and B."),
        (
            f"{ELITESERIEN}    rules: {{zones: {{Down: 18-20}}}}\n",
            "Down starts at place 18, but `clubs` is 16.",
        ),
        (f"{ELITESERIEN}    rules: {{seasons: {{24/25: {{}}}}}}\n", "`seasons`: '24/25' is not a season"),
        (f'data_dir: "C:\\Users"\n{ELITESERIEN}', "line 1: a backslash has a meaning between double quotes"),
        (f"{ELITESERIEN}    modle: form\n", "line 3: unknown key `modle`. Did you mean `model`?"),
        (
            f"{ELITESERIEN}    sources:\n      - {{type: file, pth: a}}\n",
            "line 4: unknown key `pth`. Did you mean `path`?",
        ),
        ("competitions:\n  - prest: eliteserien\n", "line 2: unknown key `prest`. Did you mean `preset`?"),
        (
            "competitions:\n  - preset: elitserien\n",
            "line 2: There is no preset 'elitserien'. Nearest: eliteserien",
        ),
        (f"timezone: Oslo\n{ELITESERIEN}", "line 1: `timezone`: 'Oslo' is not a time zone"),
        (f"language: en\nlanguage: nb\n{ELITESERIEN}", "line 2: `language` is already set above"),
        (f"{ELITESERIEN}telegram:\n  chat_id: @channel\n", "line 4: a value that starts with @ needs quotes"),
        (
            f"{ELITESERIEN}site:\n  colour: #ff0000\n",
            "line 4: YAML reads a value that starts with # as a comment",
        ),
        (f"{ELITESERIEN}site:\n\tdir: x\n", "line 4: YAML does not allow tabs"),
        (f"{ELITESERIEN}site: {{dir: .}}\n", "`data_dir` may not be inside it"),
        (f"{ELITESERIEN}    model: cup\n", "line 3: the model of a league is form or classic"),
        (f"{ELITESERIEN}    key: ../x\n", "line 3: `key` may hold only"),
        (f"{ELITESERIEN}  - preset: eliteserien\n", "line 3: the address `eliteserien` is taken"),
        ("competitions:\n  - name: Ours\n", "line 2: Ours needs `sources`"),
        ("language: en\n", "`competitions` is missing"),
        ("", "holds no settings"),
        ("a: &a [*a]\n", "not a YAML file"),
        pytest.param("a: " + "[" * 100_000, "not valid YAML", id="nested"),
        pytest.param("- " * 100_000, "not valid YAML", id="indented"),
        (f'data_dir: "D:\\data"\n{ELITESERIEN}', "line 1: a backslash has a meaning between double quotes"),
        (f"{STAGES}slpit: {{Top: 1-6}}\n", "line 5: unknown key `slpit`. Did you mean `split`?"),
        (f"{STAGES}groups: many\n", "line 5: `groups`: needs a number up to 26, or who is in each"),
        (f"{STAGES}split: {{Top: six}}\n", "line 5: `Top`: needs a place or a run of places"),
        (f"{STAGES}{{decides: promoted, rounds: [{{name: Final, ties: [3 v 4]}}]}}\n", "Promotion"),
    ],
)
def test_a_fault_is_named_with_its_line(load, text, message):
    with pytest.raises(InputError) as refusal:
        load(text)
    assert message in str(refusal.value)


def test_a_file_that_unfolds_without_end_is_refused(load):
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}' if n else 'x'] * 9)}]" for n in range(12)]
    with pytest.raises(InputError, match="the limit"):
        load("\n".join(levels))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_values_mean_what_was_typed_in_any_usual_encoding(load, encoding):
    text = f"language: no\nfocus_club: Bodø/Glimt\nquiet_hours: {{start: 22:30, end: 7:00}}\n{ELITESERIEN}"
    settings = load(text.replace("\n", "\r\n"), encoding).settings
    assert (settings.language, settings.focus_club) == ("nb", "Bodø/Glimt")
    assert (settings.quiet_hours.start, settings.quiet_hours.end) == (time(22, 30), time(7))


def test_a_competition_is_laid_over_its_preset(load, tmp_path):
    (competition,) = load(
        f"""{ELITESERIEN}
    aliases: {{Glimt: [Bodø/Glimt]}}
    rules: {{zones: {{Europe: 1-3}}}}
    deductions: [{{club: Molde, points: 2, date: 2026-05-01}}]
    sources: [{{type: football-data-co-uk, base_url: "http://127.0.0.1:1"}}, {{type: file, path: extra.csv}}]
"""
    ).competitions
    assert "Bodø/Glimt" in competition.aliases["Glimt"] and "Tromsø" in competition.aliases
    rules = competition.rules.for_season("2026")
    assert (rules.clubs, [zone.name for zone in rules.zones], rules.deductions[-1].club) == (
        16,
        ["Europe"],
        "Molde",
    )
    assert (competition.sources[0].code, competition.sources[1].path) == ("NOR", tmp_path / "extra.csv")


def test_the_manuals_formats_load(load):
    manual = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    own = "competitions:\n  - name: Ours\n    sources: [{type: file, path: a.csv}]\n"
    examples = [load(own + indent(text, "    ")) for text in re.findall(r"```yaml\n(.*?)```", manual, re.S)]
    kinds = [
        [stage.kind for stage in each.competitions[0].rules.for_season("2026").stages] for each in examples
    ]
    assert kinds == [["split", "knockout"], ["knockout"], ["table", "knockout"]]


def test_a_preset_is_named_in_the_channels_language_unless_it_is_given_a_name(load):
    euro = "language: nb\ncompetitions:\n  - preset: euro\n"
    assert [load(text).competitions[0].name for text in (euro, f"{euro}    name: Ours\n")] == ["EM", "Ours"]


def test_init_writes_a_valid_config_for_every_preset_and_never_overwrites(tmp_path):
    done = pitchcast("init", *preset_keys(), cwd=tmp_path)
    assert "two downloads" in done.stdout
    assert [
        competition.key for competition in load_config(tmp_path / "config.yaml").competitions
    ] == preset_keys()
    written = (tmp_path / "config.yaml").read_text()
    assert pitchcast("init", cwd=tmp_path).returncode == 2
    assert (tmp_path / "config.yaml").read_text() == written


@pytest.mark.parametrize("flag", ["--publish", None])
def test_init_for_publishing_writes_only_sources_that_allow_it(tmp_path, flag):
    command = [sys.executable, "-m", "pitchcast", "init", *preset_keys(), *filter(None, [flag])]
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"yes\n")
    done = subprocess.run(command, cwd=tmp_path, stdin=terminal, capture_output=True, text=True, check=True)
    os.close(keyboard), os.close(terminal)
    assert ("Will the forecasts be published?" in done.stdout) == (not flag)
    types = {s.type for each in load_config(tmp_path / "config.yaml").competitions for s in each.sources}
    assert types == {
        "openfootball",
        "openligadb",
        "icalendar",
        "international-results",
        "the-odds-api",
        "wikipedia",
    }


def test_a_path_may_begin_with_a_tilde_that_is_nobodys_home(tmp_path):
    path = tmp_path / "config.yaml"
    path.write_text("competitions: [{name: Ours, sources: [{type: file, path: ~results.csv}]}]")
    assert load_config(path).competitions[0].sources[0].path == tmp_path / "~results.csv"


def test_a_merge_key_shares_settings_and_gives_way_to_those_beside_it(load):
    shared = "competitions:\n  - &first {preset: eliteserien, model: classic, tier: 2}\n"
    _, second = load(f"{shared}  - preset: allsvenskan\n    <<: [{{tier: 3}}, *first]\n").competitions
    assert (second.key, second.model, second.tier) == ("allsvenskan", "classic", 3)
    with pytest.raises(InputError, match="not a YAML file"):
        load("competitions:\n  - &self {<<: *self}\n")


def test_an_address_with_a_query_needs_no_quotes(load):
    config = load("competitions: [{name: Ours, sources: [{type: url, url: http://127.0.0.1/a?b=1#c}]}]")
    assert config.competitions[0].sources[0].url == "http://127.0.0.1/a?b=1#c"
