name: DFB-Pokal
kind: cup
country: Germany
timezone: Europe/Berlin
season_starts: 7
sources:
  - {type: openligadb, code: dfb}
  - {type: wikipedia, code: "{season} DFB-Pokal"}
ratings_from: [bundesliga, 2-bundesliga, 3-liga]
