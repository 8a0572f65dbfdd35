name: League One
country: England
tier: 3
timezone: Europe/London
season_starts: 7
sources:
  - {type: football-data-co-uk, code: E2}
  - {type: openfootball, code: en.3}
  - {type: wikipedia, code: "{season} EFL League One"}
