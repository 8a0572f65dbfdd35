name: Ligue 1
country: France
tier: 1
timezone: Europe/Paris
season_starts: 7
sources:
  - {type: football-data-co-uk, code: F1}
  - {type: openfootball, code: fr.1}
  - {type: wikipedia, code: "{season} Ligue 1"}
