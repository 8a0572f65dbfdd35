"""Gives what every page shares: the base template's values, the stylesheet, the scripts and the logo."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pitchcast.config.settings import Settings
from pitchcast.report import addresses
from pitchcast.report.colours import site_colours
from pitchcast.report.templating import environment
from pitchcast.report.text.wording import wording
from pitchcast.site.folder import Page
from pitchcast.sources.registry import credits_for

FEW = 3  # with more competitions than this, the front page and the archive give each just a few lines
_SCRIPTS = ("site.js", "clubs.js", "head-to-head.js", "what-if.js", "share.js")


class Layout:
    def __init__(self, settings: Settings, national: bool = False, **values: Any) -> None:
        """`national` says that the site is about nothing but nations. Every template gets the `values`."""
        self.settings, self.words, site = settings, wording(settings, national), settings.site
        self._values: dict[str, Any] = values | {
            "settings": settings,
            "site": site,
            "addresses": addresses,
            "credits_for": credits_for,
            "colours": site_colours(site.colour),
            "logo": site.logo and addresses.asset(f"logo{site.logo.suffix.lower()}"),
        }

    def page(self, template: str, path: str, shown: str, preview: str | None = None, **values: Any) -> Page:
        """Returns a file that is rendered whenever `shown`, its fingerprint, changes."""
        return Page(path, shown, partial(self.render, template, path, preview, **values))

    def render(self, template: str, path: str, preview: str | None = None, **values: Any) -> str:
        """Renders the file at `path`. `preview` is the address of its picture for link previews."""
        subject, base = values.get("competition") or values.get("document"), self.settings.site.base_url
        words = self.words.about(subject.national) if subject else self.words
        own = {
            "path": path,
            "link": partial(addresses.relative, start=path),
            "canonical": addresses.absolute(path, base),
            "preview": preview and addresses.absolute(preview, base),
        }
        return environment(words).get_template(template).render(self._values | own | values)

    def link_from_anywhere(self, path: str) -> str:
        """Returns an absolute address if the operator has said where the site is served."""
        return addresses.absolute(path, self.settings.site.base_url) or path

    def assets(self) -> Iterator[Page]:
        yield from (self.page(f"site/js/{name}", addresses.asset(name), "") for name in _SCRIPTS)
        yield from (self.page(f"site/{name}", addresses.asset(name), "") for name in ("site.css", "icon.svg"))
        if logo := self.settings.site.logo:
            file = logo.stat()
            yield Page(self._values["logo"], f"{file.st_size} {file.st_mtime_ns}", logo.read_bytes)
