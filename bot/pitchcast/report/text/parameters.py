"""The models' parameters and settings, whose stored names are English, in the reader's language."""

import re

from pitchcast.config.presets.catalog import nations_in
from pitchcast.report.text.language import N_
from pitchcast.report.text.wording import Wording

_LABELS = {
    "intercept": N_("Level of scoring"),
    "home": N_("Home advantage"),
    "attack": N_("Attack"),
    "defence": N_("Defence"),
    "spread": N_("Gaps between clubs"),
    "change": N_("Speed of change"),
    "home_departure": N_("Home advantage against the usual"),
    "levels": N_("Levels of divisions and countries"),
    "easing_off": N_("Easing off"),
    "oddness": N_("Departure from the usual"),
    "home_spread": N_("Spread of home advantage"),
    **dict.fromkeys(("attack_spread", "attack_std"), N_("Spread of attack")),
    **dict.fromkeys(("defence_spread", "defence_std"), N_("Spread of defence")),
    "standing in cups": N_("Weight of league strength in cups"),
    "abroad": N_("abroad"),
    "form": N_("form"),
    "classic": N_("classic"),
    "cup": N_("cup"),
    "joint": N_("joint"),
    "leagues": N_("Leagues"),
    "signals": N_("Signals"),
    "goals": N_("goals"),
    "shots": N_("shots"),
    "xg": N_("expected goals"),
    "odds": N_("prices"),
    "carry_over": N_("Weight of last season"),
    "seasons": N_("Seasons given"),
    "tuning": N_("Tuning"),
    "warmup": N_("Warm-up draws"),
    "draws": N_("Draws in each chain"),
    "adapt_delta": N_("Target of acceptance"),
    "max_treedepth": N_("Greatest tree depth"),
    "step_size": N_("First step size"),
    "adapt_metric": N_("Metric adapted"),
    "init_radius": N_("Radius of the start"),
}
_PATTERNS = {
    r"level of (?P<group>.+)": N_("Level: %(group)s"),
    r"(?P<cup>.+)'s clubs from (?P<country>.+)": N_("%(cup)s, clubs from %(country)s"),
    r"other clubs from (?P<round>.+?) of (?P<cup>\D.*)": N_("%(cup)s, other clubs from %(round)s"),
    r"entrants of (?P<cup>.+)": N_("%(cup)s, entrants"),
    r"visitors in (?P<cup>.+)": N_("%(cup)s, visitors"),
    r"home edge of (?P<group>.+)": N_("Home advantage: %(group)s"),
    r"step from tier (?P<tier>\d+) of (?P<country>.*)": N_("%(country)s, step down from tier %(tier)s"),
}


def label(name: str, words: Wording) -> str:
    """A name that is not known, such as a league's, stays as it is."""
    if name in _LABELS:
        return words.gettext(_LABELS[name])
    for pattern, message in _PATTERNS.items():
        if found := re.fullmatch(pattern, name):
            parts = {
                part: words.round_name(text.replace("the first round", "Round 1"))
                if part == "round"
                else label(text, words)
                for part, text in found.groupdict().items()
            }
            return words.gettext(message) % parts
    return nations_in(words.language).get(name) or words.gettext(name)
