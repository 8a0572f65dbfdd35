import re
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.pofile import read_po

import pitchcast
from pitchcast.config.presets.catalog import load_division, load_preset, preset_keys
from pitchcast.domain.outlook import Assumption
from pitchcast.domain.round_names import TITLES, read_round
from pitchcast.resources import TEMPLATES_DIR

CATALOGUES = sorted((TEMPLATES_DIR / "locale" / "nb").glob("*.po"))
SOURCES = [
    *(path for path in TEMPLATES_DIR.rglob("*") if path.suffix in (".html", ".md", ".svg", ".xml", ".txt")),
    *(
        path
        for part in ("report", "site", "publish")
        for path in Path(pitchcast.__path__[0], part).rglob("*.py")
    ),
]


def translated():
    for path in CATALOGUES:
        with path.open(encoding="utf-8") as file:
            yield from ((path.name, message) for message in read_po(file) if message.id)


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


@pytest.fixture(scope="module")
def known():
    return {(message.context, forms(message.id)) for _, message in translated() if all(forms(message.string))}


@pytest.mark.parametrize("source", sorted(SOURCES), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_message_is_in_bokmal(source, known):
    method = "python" if source.suffix == ".py" else "jinja2.ext:babel_extract"
    options = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}
    found = extract_from_file(method, source, DEFAULT_KEYWORDS, options=options)

    missing = [message for _, message, _, context in found if (context, forms(message)) not in known]

    assert not missing, "\n".join(map(repr, missing))


def test_translations_use_only_the_values_that_they_are_given():
    def values(text):
        return set(re.findall(r"%\((\w+)\)|\{(\w+)\}", " ".join(forms(text))))

    assert [message.id for _, message in translated() if values(message.string) - values(message.id)] == []


def test_no_message_has_two_translations():
    seen = {}
    for name, message in translated():
        seen.setdefault((message.context, message.id), {})[forms(message.string)] = name

    assert {key: versions for key, versions in seen.items() if len(versions) > 1} == {}


def test_no_translation_has_outlived_its_message():
    files = {
        *SOURCES,
        *(p for kind in ("py", "yaml") for p in Path(pitchcast.__path__[0]).rglob(f"*.{kind}")),
    }
    # A long string is written in pieces, and a quotation mark in one may be escaped.
    text = re.sub(r'"\n\s*"|\\', "", "\n".join(path.read_text("utf-8") for path in files))
    put_together = {*TITLES, "Automatic promotion", "Automatic relegation"}

    messages = {forms(message.id)[0] for _, message in translated()}
    assert {message for message in messages - put_together if message not in text} == set()


def test_every_title_of_a_round_is_in_bokmal(known):
    assert {title for title in TITLES if (None, (title,)) not in known} == set()


def test_every_zone_stage_and_assumption_of_a_preset_is_in_bokmal(known):
    presets = [*map(load_preset, preset_keys()), load_division("liga-mx")]
    rules = [preset.rules.for_season(str(year)) for preset in presets for year in range(2010, 2030)]
    stages = [stage for season in rules for stage in season.stages]
    names = {zone.name for season in rules for zone in season.zones} | set(Assumption)
    names |= {name for stage in stages for name in (stage.name, *stage.split, *stage.group_names) if name[1:]}
    names |= {each.name for stage in stages for each in stage.rounds if not read_round(each.name).number}

    assert names and {name for name in names if (None, (name,)) not in known} == set()
