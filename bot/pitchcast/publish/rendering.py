"""Rendering a template in `posts/` to the subset of HTML that every chat is handed."""

import jinja2

from pitchcast.config.settings import Settings
from pitchcast.domain.errors import InputError
from pitchcast.publish.messages import INDENT, PostText, whole
from pitchcast.report import addresses
from pitchcast.report.templating import environment
from pitchcast.report.text.wording import wording


def render_post(name: str, settings: Settings, page: str | None = None, **values: object) -> PostText:
    """Renders the template twice, without and with `brief`."""
    full, brief = (render_text(name, settings, page, brief=brief, **values) for brief in (False, True))
    return PostText(full, brief)


def render_text(name: str, settings: Settings, page: str | None, /, **values: object) -> str:
    """`page` is the address on the site that the text links to, as `link`."""
    values["link"] = page and addresses.absolute(page, settings.site.base_url)
    national = getattr(values.get("story") or values.get("forecast"), "national", False)
    try:
        template = environment(wording(settings, national)).get_template(f"posts/{name}.html")
        text = template.render(values, indent=INDENT, timezone=settings.timezone)
    except Exception as error:  # an operator's template can fail in any way that Python can
        if not settings.templates_dir:
            raise
        syntax = isinstance(error, jinja2.TemplateSyntaxError) and error
        place = f" (line {syntax.lineno} of {syntax.name})" if syntax else ""
        raise InputError(f"The template posts/{name}.html cannot be used{place}: {error}") from error
    if not whole(text):
        raise InputError(f"The template posts/{name}.html gives an empty post.")
    return text
