name: Belgian Pro League
country: Belgium
tier: 1
timezone: Europe/Brussels
season_starts: 7
sources:
  - {type: football-data-co-uk, code: B1}
  - {type: openfootball, code: be.1}
  - {type: wikipedia, code: "{season} Belgian Pro League"}
