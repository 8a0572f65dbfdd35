"""The operator's colour, made readable in both themes."""

import colorsys
from typing import NamedTuple

_DEFAULT = "#0b5340"
_LIGHT_PANEL, _DARK_PANEL = "#f3f5f7", "#1d2228"  # of each theme's backgrounds, the harder to read on
_READABLE = 6.0  # WCAG asks at least 4.5 of small text
_STEPS = 50


class Colours(NamedTuple):
    brand: str
    on_brand: str
    accent_on_light: str
    accent_on_dark: str
    light_panel: str = _LIGHT_PANEL
    dark_panel: str = _DARK_PANEL


def site_colours(colour: str | None) -> Colours:
    """The masthead takes the colour as it is. Text takes the nearest shade of it that can be read."""
    brand = colour or _DEFAULT
    return Colours(
        brand=brand,
        on_brand=max("#ffffff", "#000000", key=lambda ink: contrast(ink, brand)),
        accent_on_light=_readable(brand, _LIGHT_PANEL, towards_lightness=0),
        accent_on_dark=_readable(brand, _DARK_PANEL, towards_lightness=1),
    )


def contrast(one: str, other: str) -> float:
    """Returns the WCAG contrast ratio, from 1 to 21."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable(colour: str, background: str, towards_lightness: float) -> str:
    hue, lightness, saturation = colorsys.rgb_to_hls(*_channels(colour))
    lightnesses = (lightness + (towards_lightness - lightness) * step / _STEPS for step in range(_STEPS + 1))
    shades = (_hex(colorsys.hls_to_rgb(hue, each, saturation)) for each in lightnesses)
    return next(shade for shade in shades if contrast(shade, background) >= _READABLE)


def _luminance(colour: str) -> float:
    red, green, blue = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _channels(colour: str) -> list[float]:
    digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
    return [byte / 255 for byte in bytes.fromhex(digits)]


def _hex(channels: tuple[float, float, float]) -> str:
    return "#" + bytes(round(255 * channel) for channel in channels).hex()
