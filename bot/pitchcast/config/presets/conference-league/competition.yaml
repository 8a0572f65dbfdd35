name: Conference League
kind: cup
country: ""
timezone: Europe/Paris
season_starts: 7
sources:
  - {type: openfootball, code: champions-league/conf.txt}
  - type: wikipedia
    code: |-
      {season} UEFA Conference League league phase
      {season} UEFA Conference League knockout phase
      {season} UEFA Conference League group stage
tier: 3
ratings_from: [champions-league, europa-league,
  premier-league, la-liga, bundesliga, serie-a, ligue-1, primeira-liga, eredivisie, belgian-pro-league, super-lig,
  austrian-bundesliga, swiss-super-league, scottish-premiership, danish-superliga, eliteserien, allsvenskan]
