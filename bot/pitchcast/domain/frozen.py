"""Defines the base of every validated, immutable type."""

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    # Validators are built on first use, so a command pays only for the types it touches.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
