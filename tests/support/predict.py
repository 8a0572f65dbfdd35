"""`pitchcast predict`, run in this process."""

from click.testing import CliRunner

from pitchcast.cli.files import predict
from pitchcast.domain.forecast import Forecast


def printed(*arguments):
    """Its standard output. Errors are raised as they are."""
    result = CliRunner().invoke(predict, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def predicted(*arguments):
    return Forecast.model_validate_json(printed(*arguments, "--format", "json"))
