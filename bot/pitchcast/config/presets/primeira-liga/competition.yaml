name: Primeira Liga
country: Portugal
tier: 1
timezone: Europe/Lisbon
season_starts: 7
sources:
  - {type: football-data-co-uk, code: P1}
  - {type: openfootball, code: pt.1}
  - {type: wikipedia, code: "{season} Primeira Liga"}
