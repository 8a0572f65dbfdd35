name: Scottish Premiership
country: Scotland
tier: 1
timezone: Europe/London
season_starts: 7
sources:
  - {type: football-data-co-uk, code: SC0}
  - {type: openfootball, code: sco.1}
  - {type: wikipedia, code: "{season} Scottish Premiership"}
