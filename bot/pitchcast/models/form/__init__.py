"""The form model is a state-space model of a league, fitted to goals, shots, xG and past odds."""

from pitchcast.models.form.model import prepare

__all__ = ["prepare"]
