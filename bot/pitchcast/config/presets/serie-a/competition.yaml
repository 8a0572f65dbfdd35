name: Serie A
country: Italy
tier: 1
timezone: Europe/Rome
season_starts: 7
sources:
  - {type: football-data-co-uk, code: I1}
  - {type: openfootball, code: it.1}
  - {type: wikipedia, code: "{season} Serie A"}
