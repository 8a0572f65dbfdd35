"""The model that a user names: one of pitchcast's, or a Stan file of their own."""

from pathlib import Path

from pitchcast.domain.errors import InputError
from pitchcast.domain.models import MODELS, ModelChoice, StanFile, is_stan_file
from pitchcast.resources import STAN_DIR, stan_source


def chosen_model(written: str, seasons: int | None = None, folder: Path = Path()) -> ModelChoice:
    """`seasons` is how many a Stan file is given, and a relative path starts from `folder`."""
    written = written.strip()
    if written.lower() in MODELS:
        return written.lower()
    if not is_stan_file(written):
        raise InputError(f"{written!r} is not a model. Choose from {','.join(MODELS)}, or name a .stan file.")
    path = folder / Path(written).expanduser()
    try:
        return StanFile(name=path.name, source=stan_source(path), seasons=seasons or 1)
    except OSError as error:
        raise InputError(
            f"{error.filename} cannot be read: {error.strerror}. There are examples to copy in "
            f"{STAN_DIR / 'examples'}."
        ) from None
    except RecursionError:
        raise InputError(f"{path} includes itself.") from None
