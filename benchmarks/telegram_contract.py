"""Checks the stand-in for Telegram, and what pitchcast sends to it, against aiogram's models of the Bot API.

Those models are generated from the API's reference. aiogram holds pydantic back, so install it apart:

pip install --target /tmp/aiogram aiogram
PYTHONPATH=/tmp/aiogram pytest -p benchmarks.telegram_contract tests/publish

As a pytest plugin, this validates every request and reply of the run, and fails the run at any mismatch.
"""

import json
from collections import Counter
from contextlib import suppress

import aiogram
import pytest
from aiogram.methods.base import Response
from aiogram.types import BufferedInputFile
from pydantic import BaseModel, ValidationError

from tests.support.fake_telegram import FakeTelegram

_TEXTS = ("text", "caption", "callback_query_id")  # these stay text even if they look like JSON
checked, faults = Counter(), set()


def unknown_fields(value):
    if isinstance(value, list):
        yield from (name for item in value for name in unknown_fields(item))
    elif isinstance(value, BaseModel):
        yield from (f"{type(value).__name__}.{name}" for name in value.model_extra or ())
        yield from (name for field in vars(value).values() for name in unknown_fields(field))


def decoded(name, value):
    if isinstance(value, bytes):
        return BufferedInputFile(value, name)
    with suppress(ValueError):
        return value if name in _TEXTS else json.loads(value)
    return value


def check(method, fields, reply):
    model = getattr(aiogram.methods, method[0].upper() + method[1:])
    attached = "".join(value for value in fields.values() if isinstance(value, str))
    sent = {
        name: decoded(name, value) for name, value in fields.items() if f"attach://{name}" not in attached
    }
    try:
        both = [model.model_validate(sent), reply and Response[model.__returning__].model_validate(reply)]
        faults.update(f"{method}: the API has no {name}" for name in unknown_fields(both))
    except ValidationError as error:
        faults.add(f"{method}: {error.errors()[0]['loc']} {error.errors()[0]['msg']}")
    checked[method] += 1


def pytest_configure():
    answer = FakeTelegram.answer

    def checked_answer(self, token, method, fields):
        check(method, fields, reply := answer(self, token, method, fields))
        return reply

    FakeTelegram.answer = checked_answer


def pytest_sessionfinish(session):
    print(f"\nChecked against Bot API {aiogram.__api_version__}: {dict(checked)}", *sorted(faults), sep="\n")
    if faults or not checked:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
