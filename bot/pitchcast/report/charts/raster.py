"""SVG as a finished file, and as PNG."""

import re
from pathlib import Path

import font_roboto
from resvg import render, usvg

FONT = "Roboto"

_UNSCALED = (1, 0, 0, 0, 1, 0)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def well_formed(xml: str) -> str:
    """Without the control characters that XML forbids even when they are escaped."""
    return _NOT_XML.sub("", xml).lstrip()


def rasterise(svg: str) -> bytes:
    """With a font of our own, so that a picture is the same on a machine that has none."""
    options = usvg.Options.default()  # not cached, since it must stay in the thread that made it
    options.font_family = FONT
    for face in (FONT, f"{FONT}Bold"):
        # Given a path, resvg would open the file again for every letter, which triples the time.
        options.load_font_data(Path(font_roboto.font_files[face]).read_bytes())
    return render(usvg.Tree.from_str(well_formed(svg), options), _UNSCALED)
