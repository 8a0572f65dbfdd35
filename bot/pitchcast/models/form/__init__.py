"""The form model: strengths that move, learnt from goals, shots, xG and past odds."""

from pitchcast.models.form.problem import prepare

__all__ = ["prepare"]
