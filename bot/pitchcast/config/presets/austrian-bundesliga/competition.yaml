name: Austrian Bundesliga
country: Austria
tier: 1
timezone: Europe/Vienna
season_starts: 7
sources:
  - {type: football-data-co-uk, code: AUT}
  - {type: openfootball, code: at.1}
  - {type: wikipedia, code: "{season} Austrian Football Bundesliga"}
