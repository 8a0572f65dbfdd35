name: Champions League
kind: cup
country: ""
timezone: Europe/Paris
season_starts: 7
sources:
  - {type: openfootball, code: champions-league/cl.txt}
  - type: wikipedia
    code: |-
      {season} UEFA Champions League league phase
      {season} UEFA Champions League knockout phase
      {season} UEFA Champions League group stage
ratings_from: [europa-league, conference-league,
  premier-league, la-liga, bundesliga, serie-a, ligue-1, primeira-liga, eredivisie, belgian-pro-league, super-lig,
  austrian-bundesliga, swiss-super-league, scottish-premiership, danish-superliga, eliteserien, allsvenskan]
