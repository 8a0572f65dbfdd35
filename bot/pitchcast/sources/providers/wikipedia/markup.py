"""Wikitext: the pages that an article takes in, its grids, tables and match boxes, and their plain text."""

import html
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from pitchcast.config.presets.catalog import country_code, country_name

BLOCK = re.compile(
    r"\{\{\s*(?:#invoke:\s*)?(?:sports[ _](results|table)|football[ _]?(box)(?:[ _]collapsible)?)\s*\|", re.I
)
# A page, a labelled section of one, or a template. Navigation boxes are templates with a year in front too.
_TRANSCLUSION = re.compile(
    r"\{\{\s*(?:(?::|#(?:lst|section)(-?h)?:)\s*(?P<page>[^{}|]{0,99}\d{4}[^{}|]{0,99}?)|(?:Template:)?"
    r"(?P<template>\d{4}[^{}|]{0,99}\b(?:tables?|results|standings|play-?offs?|matches|group [A-L]\d?)"
    r"\b[^{}|]{0,99}?))"
    r"\s*(?:\|\s*(?P<section>[^{}|=]*?)\s*(?=[|}]))?(?:\|[^{}]*)?\}\}",
    re.I,
)
_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>(?:(?!<ref\b).)*?</ref>", re.I | re.S)
MOST_NESTED = 3
_FLAG = re.compile(r"\{\{\s*(?:#invoke:flag\|\w*icon|flag ?(?:icon|deco)|fba?icon)\|([^|{}]+)", re.I)
_MARKS = re.compile(r"^\(\d+\) ?|(?: ?\((?:\d+|[A-Z]{1,3})\)| ?[*†‡])+$")  # a club's tier, or a note's sign
_WRAPPERS = ("nowrap", "nobr", "nobreak", "abbr", "tooltip", "ill", "interlanguage link", "bold")


class Block(NamedTuple):
    kind: str  # results, table or box
    fields: dict[str, str]  # the wikitext of each parameter
    headings: tuple[str, ...]  # of the sections that it stands in, the outermost first


def transcluded(text: str) -> list[str]:
    """Lists the titles of the pages that a page takes in, where those may hold results."""
    return list(dict.fromkeys(map(_title, _TRANSCLUSION.finditer(_UNSEEN.sub("", text)))))


def expanded(text: str, text_of: Callable[[str], str], depth: int = MOST_NESTED) -> str:
    """Puts each transcluded page in its place, and drops comments and references."""

    def included(found: re.Match[str]) -> str:
        page = _UNSEEN.sub("", text_of(_title(found)))
        if found["section"] and "#" in found[0][:4] and not found[1]:
            label = rf"=\s*[\"']?{re.escape(found['section'])}[\"']?\s*/>"
            parts = re.findall(rf"<section begin{label}(.*?)(?:<section end{label}|\Z)", page, re.S)
        else:
            parts = re.findall("<onlyinclude>(.*?)</onlyinclude>", page, re.S) or [page]
        return expanded(re.sub("(?s)<noinclude>.*?</noinclude>", "", "\n".join(parts)), text_of, depth - 1)

    text = re.sub(r"\{\{\{[^{}|]*\|?([^{}]*)\}\}\}", r"\1", _UNSEEN.sub("", text))
    return _TRANSCLUSION.sub(included, text) if depth else text


def _title(found: re.Match[str]) -> str:
    return " ".join((found["page"] or f"Template:{found['template']}").replace("_", " ").split())


def blocks(text: str) -> Iterator[Block]:
    """Yields each grid, table and match box of an expanded page, in order."""
    import mwparserfromhell
    from mwparserfromhell.nodes import Heading, Template

    text = re.sub(r"</?(?:onlyinclude|includeonly|noinclude|section)\b[^<>]*>", "", text)
    headings: dict[int, str] = {}
    for node in mwparserfromhell.parse(text, skip_style_tags=True).ifilter():
        if isinstance(node, Heading):
            headings = {level: title for level, title in headings.items() if level < node.level}
            headings[node.level] = plain(str(node.title))
        elif isinstance(node, Template) and (found := BLOCK.match(f"{{{{{node.name}|")):
            fields = {str(field.name).strip(): str(field.value).strip() for field in node.params}
            yield Block((found[1] or found[2]).lower(), fields, tuple(headings.values()))


def plain(text: str) -> str:
    """Returns what a reader sees, without flags, footnotes, small print or what is struck out."""
    text = re.sub(r"(?is)<(s|del|sup|small)\b[^<>]*>.*?</\1>", "", text)
    text = re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1", text)
    replaced = 1
    while replaced:  # the innermost templates first
        text, replaced = re.subn(r"\{\{([^{}]*)\}\}", _shown, text)
    return " ".join(html.unescape(re.sub(r"<[^<>]*>|'{2,}", " ", text)).split())


def _shown(template: re.Match[str]) -> str:
    name, *values = (part.strip() for part in template[1].split("|"))
    values = [value for value in values if "=" not in value]
    name, first, second = name.lower(), *[*values, "", ""][:2]
    if name == "#invoke:flag":
        name, first = first, second
    if re.fullmatch(r"fb[wu]?(-(rt|big|rt-big))?", name):
        return country_name(country_code(first) or first)
    if name in ("start date", "dts"):
        return " ".join(values[:3])
    texts = {"score link": second, "utz": f"{first} UTC{second if second[:1] in '+-−' else '+' + second}"}
    return first if name in _WRAPPERS else texts.get(name, "–" if name in ("ndash", "en dash") else "")


class Link(NamedTuple):
    """A link is a club as one place in an article names it."""

    name: str
    article: str  # that the name links to, or else the name
    country: str  # of the flag beside it


def club_link(text: str) -> Link:
    name = _MARKS.sub("", plain(text))
    target = re.search(r"\[\[([^\[\]|]*)", text)
    flag = _FLAG.search(text)
    return Link(name, target[1].strip() if target else name, country_code(flag[1].strip()) if flag else "")
