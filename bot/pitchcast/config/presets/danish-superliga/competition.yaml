name: Danish Superliga
country: Denmark
tier: 1
timezone: Europe/Copenhagen
season_starts: 7
sources:
  - {type: football-data-co-uk, code: DNK}
  - {type: openfootball, code: "europe/denmark/{season}_dk1.txt"}
  - {type: wikipedia, code: "{season} Danish Superliga"}
