name: Europa League
kind: cup
country: ""
timezone: Europe/Paris
season_starts: 7
sources:
  - {type: openfootball, code: champions-league/el.txt}
  - type: wikipedia
    code: |-
      {season} UEFA Europa League league phase
      {season} UEFA Europa League knockout phase
      {season} UEFA Europa League group stage
tier: 2
ratings_from: [champions-league, conference-league,
  premier-league, la-liga, bundesliga, serie-a, ligue-1, primeira-liga, eredivisie, belgian-pro-league, super-lig,
  austrian-bundesliga, swiss-super-league, scottish-premiership, danish-superliga, eliteserien, allsvenskan]
