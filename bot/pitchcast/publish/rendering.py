"""From a template in `posts/` to Telegram messages."""

import jinja2

from pitchcast.config.settings import Settings
from pitchcast.domain.errors import InputError
from pitchcast.publish.messages import INDENT, fits_a_caption, split_post
from pitchcast.report import addresses
from pitchcast.report.documents import sentences
from pitchcast.report.templating import environment
from pitchcast.report.text.wording import wording


def render_post(
    name: str,
    settings: Settings,
    page: str | None = None,
    *,
    captioned: bool = False,
    most: int | None = None,
    **values: object,
) -> list[str]:
    """`page` is the address on the site that the post links to, as `link`.

    A post that overfills its caption is rendered again with `brief`, in case that saves the second message.
    """
    values["link"] = page and addresses.absolute(page, settings.site.base_url)
    text = _render(name, settings, brief=False, **values)
    if captioned and most in (None, 1) and not fits_a_caption(text):
        brief = _render(name, settings, brief=True, **values)
        text = brief if most or fits_a_caption(brief) else text
    if parts := split_post(text, captioned=captioned, most=most):
        return parts
    raise InputError(f"The template posts/{name}.html gives an empty post.")


def _render(name: str, settings: Settings, /, **values: object) -> str:
    try:
        template = environment(wording(settings)).get_template(f"posts/{name}.html")
        return template.render(values, indent=INDENT, timezone=settings.timezone, sentences=sentences)
    except Exception as error:  # an operator's template can fail in any way that Python can
        if not settings.templates_dir:
            raise
        syntax = isinstance(error, jinja2.TemplateSyntaxError) and error
        place = f" (line {syntax.lineno} of {syntax.name})" if syntax else ""
        raise InputError(f"The template posts/{name}.html cannot be used{place}: {error}") from error
