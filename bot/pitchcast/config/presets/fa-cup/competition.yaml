name: FA Cup
kind: cup
country: England
timezone: Europe/London
season_starts: 8
sources:
  - {type: openfootball, code: england/facup.txt}
  - {type: wikipedia, code: "{season} FA Cup"}
ratings_from: [premier-league, championship, league-one, league-two]
