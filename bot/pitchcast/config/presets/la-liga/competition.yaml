name: La Liga
country: Spain
tier: 1
timezone: Europe/Madrid
season_starts: 7
sources:
  - {type: football-data-co-uk, code: SP1}
  - {type: openfootball, code: es.1}
  - {type: wikipedia, code: "{season} La Liga"}
