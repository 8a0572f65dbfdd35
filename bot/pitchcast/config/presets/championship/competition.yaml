name: Championship
country: England
tier: 2
timezone: Europe/London
season_starts: 7
sources:
  - {type: football-data-co-uk, code: E1}
  - {type: openfootball, code: en.2}
  - {type: wikipedia, code: "{season} EFL Championship"}
