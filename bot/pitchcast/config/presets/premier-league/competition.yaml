name: Premier League
country: England
tier: 1
timezone: Europe/London
season_starts: 7
sources:
  - {type: football-data-co-uk, code: E0}
  - {type: openfootball, code: en.1}
  - {type: wikipedia, code: "{season} Premier League"}
