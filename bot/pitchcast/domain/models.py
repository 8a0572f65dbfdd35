"""Other modules ask this registry of models what a model is like, and never test a model's name."""

from typing import Literal, NamedTuple

from pitchcast.domain.frozen import Frozen

Kind = Literal["league", "cup"]


class ModelSpec(NamedTuple):
    # The module of `pitchcast.models` that fits it, and its text in `templates/site/models/`, bear this name.
    family: str
    kind: Kind
    program: str = ""  # its file in `stan/`; a user's model brings its own
    filtered: bool = False  # a Kalman filter follows the clubs, and Stan samples only what they share
    pooled: bool = False  # it learns from every competition that shares a cup's clubs
    follows_league: bool = False  # it learns from up to ten seasons, and from the divisions next door


class StanFile(Frozen):
    """This is a user's own model. Its text is kept, so a forecast can be replayed if the file changes."""

    name: str  # of the file, without its folder
    source: str
    seasons: int = 1  # how many it is given, counting the current one


MODELS = {
    "form": ModelSpec("form", "league", "departures.stan", filtered=True, follows_league=True),
    "classic": ModelSpec("classic", "league", "classic.stan"),
    "cup": ModelSpec("cup", "cup", "cup.stan"),
    "joint": ModelSpec("joint", "cup", "departures.stan", filtered=True, pooled=True),
}
POOL_MODEL = "joint"
_OWN = ModelSpec("own", "league")

ModelChoice = str | StanFile  # a name in `MODELS`, or a user's file


def is_stan_file(name: str) -> bool:
    return name.lower().endswith(".stan")


def spec_of(model: ModelChoice) -> ModelSpec:
    """Looks up a model by its name, which for a user's model is the name of its file."""
    return _OWN if isinstance(model, StanFile) or is_stan_file(model) else MODELS[model]


def default_model(kind: Kind, *, dated: bool, pooled: bool) -> str:
    """Chooses a model by whether any match is `dated`, and whether a cup is `pooled` with other results."""
    if kind == "league":
        return "form" if dated else "classic"
    return POOL_MODEL if pooled else "cup"
