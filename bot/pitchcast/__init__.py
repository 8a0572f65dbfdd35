"""pitchcast: Bayesian football forecasts.

results = pitchcast.load("2324/E0.csv", "2425/E0.csv")
pitchcast.forecast(results, now="2025-01-10").table
pitchcast.rank(results).clubs
pitchcast.backtest(results, start="2024-08-01", end="2025-06-30").summary
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

if TYPE_CHECKING:
    from pitchcast.api.backtests import Backtest as Backtest
    from pitchcast.api.backtests import backtest as backtest
    from pitchcast.api.forecasts import Forecast as Forecast
    from pitchcast.api.forecasts import forecast as forecast
    from pitchcast.api.frames import WhatIf as WhatIf
    from pitchcast.api.rankings import Ranking as Ranking
    from pitchcast.api.rankings import rank as rank
    from pitchcast.api.results import Results as Results
    from pitchcast.api.results import load as load
    from pitchcast.domain.errors import GateRefused as GateRefused
    from pitchcast.domain.errors import InputError as InputError
    from pitchcast.domain.errors import PitchcastError as PitchcastError
else:
    # Each name is imported on first use, since `--help` and an idle cycle must not wait for pandas.
    _MODULES = {
        **dict.fromkeys(("load", "Results"), "api.results"),
        **dict.fromkeys(("forecast", "Forecast"), "api.forecasts"),
        "WhatIf": "api.frames",
        **dict.fromkeys(("rank", "Ranking"), "api.rankings"),
        **dict.fromkeys(("backtest", "Backtest"), "api.backtests"),
        **dict.fromkeys(("PitchcastError", "InputError", "GateRefused"), "domain.errors"),
    }
    __all__ = list(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module 'pitchcast' has no attribute {name!r}")
        return getattr(import_module(f"pitchcast.{_MODULES[name]}"), name)

    def __dir__():
        return [*__all__, "__version__"]
