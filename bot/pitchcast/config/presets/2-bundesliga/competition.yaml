name: 2. Bundesliga
country: Germany
tier: 2
timezone: Europe/Berlin
season_starts: 7
sources:
  - {type: football-data-co-uk, code: D2}
  - {type: openligadb, code: bl2}
  - {type: openfootball, code: de.2}
  - {type: wikipedia, code: "{season} 2. Bundesliga"}
