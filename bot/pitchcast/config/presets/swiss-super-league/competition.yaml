name: Swiss Super League
country: Switzerland
tier: 1
timezone: Europe/Zurich
season_starts: 7
sources:
  - {type: football-data-co-uk, code: SWZ}
  - {type: openfootball, code: "europe/switzerland/{season}_ch1.txt"}
  - {type: wikipedia, code: "{season} Swiss Super League"}
