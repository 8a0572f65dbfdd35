from pitchcast.report.pictures.cards import competition_card
from pitchcast.report.text.wording import wording


def preview_picture(forecast, settings):
    return competition_card(forecast, wording(settings)).draw(settings)
