"""The Jinja environment of every page, report and post. A template's suffix says how values are escaped."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, Self

import jinja2
from jinja2.bccache import Bucket
from jinja2.compiler import CodeGenerator
from jinja2.runtime import Context
from markupsafe import Markup
from platformdirs import user_cache_path

from pitchcast import __version__
from pitchcast.report.documents import sentences
from pitchcast.report.text import football
from pitchcast.report.text.parameters import label
from pitchcast.report.text.percentages import percent_figures, whole_percentages
from pitchcast.report.text.wording import Wording
from pitchcast.resources import TEMPLATES_DIR

_UNESCAPED = (".txt", ".css", ".js")
_MEANS_SOMETHING = re.compile(
    r"""
      [\\`*_\[\]|$~\#]
    | <(?!\d)              # a tag, but not "<1%"
    | &(?=\#?\w+;)         # an entity
    | ^> | ^[-+=](?!\w)    # a quotation, a list or an underline
    """,
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)] )")  # as in "1. FC Köln"


class Markdown(Markup):
    """This is finished Markdown. Whatever is formatted into it is escaped, unless that is markup too."""

    @classmethod
    def escape(cls, value: Any, /) -> Self:
        if hasattr(value, "__html__"):
            return cls(value)
        text = _MEANS_SOMETHING.sub(r"\\\g<0>", re.sub(r"[\r\n]+", " ", str(value)))
        return cls(_LIST_NUMBER.sub(r"\1\\\2", text))


@cache
def environment(words: Wording) -> jinja2.Environment:
    """All callers share the environment, so pass values to `render` and leave its globals alone."""
    language, templates_dir = words.language, words.templates_dir
    built_in = jinja2.FileSystemLoader(TEMPLATES_DIR)
    overrides = [jinja2.FileSystemLoader(templates_dir, encoding="utf-8-sig")] if templates_dir else []
    # By language, since Jinja applies a filter to a constant as it compiles.
    compiled = user_cache_path("pitchcast") / "templates" / __version__ / f"{language}-{words.national}"
    env = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*overrides, built_in, jinja2.PrefixLoader({"built-in": built_in})]),
        extensions=["jinja2.ext.i18n"],
        undefined=jinja2.StrictUndefined,
        autoescape=lambda name: not (name or "").endswith(_UNESCAPED),
        finalize=Markdown.escape,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        bytecode_cache=_CompiledTemplates(str(compiled)),
    )
    env.code_generator_class = _FinalizingOnlyMarkdown
    env.policies["ext.i18n.trimmed"] = True
    env.newstyle_gettext = True  # type: ignore[attr-defined]
    env.globals.update(
        {name: _escaping(getattr(words, name)) for name in ("gettext", "ngettext", "pgettext")}
    )
    env.globals.update(_=env.globals["gettext"], language=language, words=words, sentences=sentences)
    env.filters.update({name: getattr(words, name) for name in vars(Wording) if not name.startswith("_")})
    env.filters.update(percent_figures=percent_figures, whole_percentages=whole_percentages)
    for teller in (football.told, football.sentence, football.remarks, football.outcome_names):
        env.filters[teller.__name__] = partial(teller, words=words)
    env.filters["parameter"] = lambda name: label(name, words)
    return env


def _is_markdown(name: str | None) -> bool:
    return (name or "").endswith(".md")


class _FinalizingOnlyMarkdown(CodeGenerator):
    def __init__(self, environment: jinja2.Environment, name: str | None, *args: Any, **kwargs: Any) -> None:
        compiling = environment if _is_markdown(name) else environment.overlay(finalize=None)
        super().__init__(compiling, name, *args, **kwargs)


def _escaping(translate: Callable[..., str]) -> Callable[..., str]:
    """Replaces one of Jinja's gettext functions, which escape values for HTML whatever the template is in."""

    @jinja2.pass_context
    def filled(context: Context, /, *message: Any, **values: Any) -> str:
        kind = Markdown if _is_markdown(context.name) else Markup if context.eval_ctx.autoescape else str
        return kind(translate(*message)) % {"num": message[-1], **values}  # ngettext's count comes last

    return filled


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """A cache that cannot be written costs time, and nothing else."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)
