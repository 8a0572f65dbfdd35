"""YAML as people type it: values with their line numbers, and errors that point at the line."""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from pitchcast.config.secrets import CHAT_SECRETS
from pitchcast.domain.errors import InputError
from pitchcast.domain.text import decode

Location = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)

MAX_BYTES = 1_000_000
_MAX_VALUES = 50_000  # YAML anchors can make a small file unfold without end
_NULL_MEANS_NONE = ("telegram", "chats")  # a key that is dropped there would post in the main channel
_BARE_COLOUR = re.compile(r": +#[0-9a-fA-F]{3,6}\b")
_CAUSES = {
    **dict.fromkeys(("model_type", "dict_type"), "expected `key: value` lines here"),
    **dict.fromkeys(("date_from_datetime_parsing", "date_from_datetime_inexact"), "write it like 2025-03-31"),
    "tuple_type": "expected a list, such as [one, two]",
    "int_parsing": "should be a whole number",
    "float_parsing": "should be a number",
}
_EXAMPLES = {
    "competitions": "[{preset: premier-league}]",
    "sources": "[{type: file, path: results.csv}]",
    "quiet_hours": "{start: 23:00, end: 07:00}",
    "points": "{win: 3, draw: 1}",
}
_SYNTAX_CAUSES = {  # by the character at fault
    "\t": "YAML does not allow tabs; use spaces",
    "\\": "a backslash has a meaning between double quotes; use single quotes or /",
    "@": 'a value that starts with @ needs quotes, as in "@my_channel"',
}


class ConfigText:
    """Scalars stay text until a type asks for them, so that `no`, `1.10` and `2-1` mean what they say."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines: dict[Location, int] = {}
        self._text = self._read()
        self._count = 0
        try:
            self.values: Any = self._plain(yaml.compose("\n".join(self._text), yaml.CSafeLoader), ())
        except yaml.MarkedYAMLError as error:
            raise InputError(f"{path}, {_syntax_fault(error, self._text)}.") from None
        except (yaml.YAMLError, RecursionError, TypeError):
            raise InputError(f"{path} is not a YAML file.") from None
        if not isinstance(self.values, dict):
            raise InputError(f"{path} holds no settings. `pitchcast init` writes a file to start from.")

    def validate(self, model: type[Model], values: object, at: Location = ()) -> Model:
        try:
            return model.model_validate(values)
        except ValidationError as error:
            faults = error.errors()
            # A mistyped key also shows up as a missing one, and the typo is the cause.
            fault = next((fault for fault in faults if fault["type"] == "extra_forbidden"), faults[0])
            raise self.error((*at, *fault["loc"]), _explain(model, fault)) from None

    def has(self, at: Location) -> bool:
        return at in self._lines

    def error(self, at: Location, message: str) -> InputError:
        line = next((self._lines[at[:n]] for n in range(len(at), 0, -1) if at[:n] in self._lines), None)
        return InputError(f"{self._path}{f', line {line}' if line else ''}: {message}")

    def _read(self) -> list[str]:
        try:
            with self._path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
        except FileNotFoundError:
            raise InputError(f"{self._path} does not exist. `pitchcast init` writes one.") from None
        except OSError as error:
            raise InputError(f"{self._path} cannot be read: {error.strerror}.") from None
        if len(content) > MAX_BYTES:
            raise InputError(f"{self._path} is larger than {MAX_BYTES:,} bytes, the limit for a config.")
        # Text pasted from a web page brings no-break spaces, and editors leave tabs at the ends of lines.
        return [line.rstrip().replace("\xa0", " ") for line in decode(content, str(self._path)).splitlines()]

    def _plain(self, node: yaml.Node | None, at: Location) -> Any:
        """Turns a node into lists, dicts and text, without the keys left empty. Notes each one's line."""
        self._count += 1
        if self._count > _MAX_VALUES:
            raise InputError(f"{self._path} holds over {_MAX_VALUES:,} values, the limit for a config.")
        if node is None or node.tag.endswith(":null"):
            if at in self._lines and _BARE_COLOUR.search(self._text[self._lines[at] - 1]):
                raise self.error(at, "YAML reads a value that starts with # as a comment. Put it in quotes.")
            return None
        if isinstance(node, yaml.SequenceNode):
            self._lines |= {(*at, place): item.start_mark.line + 1 for place, item in enumerate(node.value)}
            return [self._plain(item, (*at, place)) for place, item in enumerate(node.value)]
        if not isinstance(node, yaml.MappingNode):
            return node.value
        items: dict[str, Any] = {}
        for key, item in node.value:
            self._lines[*at, key.value] = key.start_mark.line + 1
            if key.value in items:
                raise self.error((*at, key.value), f"`{key.value}` is already set above.")
            items[key.value] = self._plain(item, (*at, key.value))
        shared = items.pop("<<", [])
        for defaults in shared if isinstance(shared, list) else [shared]:
            items = defaults | items
        return {key: item for key, item in items.items() if item is not None or at == _NULL_MEANS_NONE}


def _syntax_fault(error: Any, lines: list[str]) -> str:
    mark = error.problem_mark
    line = min(mark.line, len(lines) - 1)
    general = f"this is not valid YAML ({error.problem}); check the indentation, colons and quotes"
    character = "\\" if "hexdecimal" in error.problem else lines[line][mark.column : mark.column + 1]
    return f"line {line + 1}: {_SYNTAX_CAUSES.get(character, general)}"


def _explain(model: type[BaseModel], fault: ErrorDetails) -> str:
    at = fault["loc"][:-2] if "[key]" in fault["loc"] else fault["loc"]  # a bad key is named in the cause
    key = next((part for part in reversed(at) if isinstance(part, str)), None)
    if fault["type"] == "extra_forbidden":
        return f"unknown key `{key}`. {_advice(str(key).lower(), _model_at(model, fault['loc'][:-1]))}"
    if fault["type"] == "missing":
        return f"`{key}` is missing."
    cause = _CAUSES.get(fault["type"], fault["msg"].removeprefix("Value error, ").removeprefix("Input "))
    if fault["type"] in ("model_type", "dict_type", "tuple_type") and key in _EXAMPLES:
        cause = f"write it like {_EXAMPLES[key]}"
    written = fault["input"]
    given = f" (got {written!r})" if isinstance(written, str) and repr(written) not in cause else ""
    return f"`{key}`: {cause.rstrip('.')}{given}." if key else f"{cause.rstrip('.')}."


def _advice(unknown: str, model: type[BaseModel]) -> str:
    if "token" in unknown or "webhook" in unknown or unknown == "api_key":
        return f"Secrets are read only from the environment: {', '.join(CHAT_SECRETS)}, and providers' keys."
    valid = list(model.model_fields)
    (nearest,) = difflib.get_close_matches(unknown, valid, n=1, cutoff=0)
    parents = [f"`{name}`" for name in valid if unknown in _model_at(model, (name,)).model_fields]
    misplaced = f"It may belong under {' or '.join(parents)}. " if parents else ""
    return f"{misplaced}Did you mean `{nearest}`? Valid here: {', '.join(valid)}."


def _model_at(model: type[BaseModel], at: Location) -> type[BaseModel]:
    for part in at:
        if isinstance(part, str) and part in model.model_fields:
            model = next(_models_in(model.model_fields[part].annotation), model)
    return model


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
