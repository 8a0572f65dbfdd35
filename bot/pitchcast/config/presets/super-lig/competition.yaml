name: Süper Lig
country: Turkey
tier: 1
timezone: Europe/Istanbul
season_starts: 7
sources:
  - {type: football-data-co-uk, code: T1}
  - {type: openfootball, code: tr.1}
  - {type: wikipedia, code: "{season} Süper Lig"}
