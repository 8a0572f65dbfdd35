name: Bundesliga
country: Germany
tier: 1
timezone: Europe/Berlin
season_starts: 7
sources:
  - {type: football-data-co-uk, code: D1}
  - {type: openligadb, code: bl1}
  - {type: openfootball, code: de.1}
  - {type: wikipedia, code: "{season} Bundesliga"}
