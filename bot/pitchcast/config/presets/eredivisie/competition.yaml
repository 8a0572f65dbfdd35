name: Eredivisie
country: Netherlands
tier: 1
timezone: Europe/Amsterdam
season_starts: 7
sources:
  - {type: football-data-co-uk, code: N1}
  - {type: openfootball, code: nl.1}
  - {type: wikipedia, code: "{season} Eredivisie"}
