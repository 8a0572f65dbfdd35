name: Allsvenskan
country: Sweden
tier: 1
timezone: Europe/Stockholm
season_starts: 1
sources:
  - {type: football-data-co-uk, code: SWE}
  - {type: wikipedia, code: "{season} Allsvenskan"}
