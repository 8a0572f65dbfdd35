# The Premier League and Eliteserien, from sources that need no key.
# Paths are relative to this file. Every key is described in docs/configuration.md.
data_dir: data
timezone: Europe/Oslo
language: en  # or nb

site:
  dir: site
  # base_url: https://example.org/forecasts  # where readers find the site; posts link to it

# With no chat, posts go only to the site's share page. Telegram's token goes in TELEGRAM_BOT_TOKEN.
# telegram:
#   chat_id: "@my_channel"
#   admin_chat_id: 123456  # alerts go here
# discord: {}  # the webhook's address goes in DISCORD_WEBHOOK_URL

# The sources are written out so that each can be given a `base_url`. Left out, they include Wikipedia.
# docs/sources.md has their terms: football-data.co.uk is meant for private use.
# `pitchcast init --publish` writes a config with sources that may be published from.
competitions:
  - preset: premier-league
    sources:
      - type: football-data-co-uk
      - type: openfootball
  - preset: eliteserien
    sources:
      - type: football-data-co-uk
      - type: icalendar
