"""Blocks that let a sceptic check a forecast: its diagnostics and its provenance."""

from pitchcast.domain.forecast import Forecast
from pitchcast.report.documents.document import Block, Paragraph, noted
from pitchcast.report.documents.sentences import blind_spot_sentence, lacks_sentence
from pitchcast.report.tables.table import simple_table
from pitchcast.report.text.parameters import label
from pitchcast.report.text.wording import Wording


def notices(forecast: Forecast, sealed: bool, words: Wording) -> list[str]:
    """When the forecast was made, and what it cannot know."""
    _ = words.gettext
    sentence = (
        _("Sealed: this forecast was stored on %(time)s, and has not been touched since.")
        if sealed
        else _("Reconstructed: this forecast was not made live. It uses only what was known on %(time)s.")
    )
    caveats = [lacks_sentence(forecast, words), blind_spot_sentence(forecast, words)]
    return [sentence % {"time": words.moment(forecast.as_of)}, *filter(None, caveats)]


def workings(forecast: Forecast, words: Wording) -> list[Block]:
    _ = words.gettext
    found, provenance = forecast.diagnostics, forecast.provenance
    fit = _(
        "The %(model)s model was fitted to %(matches)s matches, with %(chains)s chains and %(draws)s draws. "
        "The fit passed every check below; one that fails is never published."
    ) % {
        "model": label(forecast.model, words),
        "matches": words.number(forecast.matches_fitted),
        "chains": found.chains,
        "draws": words.number(found.draws),
    }
    rows = [
        [_("The chains agree (largest R-hat)"), words.number(found.max_rhat, 3)],
        [_("Enough draws (smallest bulk ESS)"), words.number(found.min_ess_bulk)],
        [_("Enough draws in the tails (smallest tail ESS)"), words.number(found.min_ess_tail)],
        [_("The sampler kept its footing (divergences)"), str(found.divergences)],
        [_("It was never cut short (maximum tree depth)"), str(found.max_treedepth_hits)],
        [_("It explored freely (smallest E-BFMI)"), words.number(found.min_ebfmi, 2)],
    ]
    versions = ", ".join(f"{name} {version}" for name, version in provenance.versions.items())
    origin = _("Data %(data)s, model %(model)s, seed %(seed)s; %(versions)s.") % {
        "data": provenance.data_hash[:12],
        "model": provenance.model_hash[:12],
        "seed": provenance.seed,
        "versions": versions,
    }
    return [Paragraph(fit), *noted(simple_table(_("Diagnostics"), (_("Check"), _("Value")), rows), origin)]
