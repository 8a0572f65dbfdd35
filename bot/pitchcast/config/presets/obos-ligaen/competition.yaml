name: OBOS-ligaen
country: Norway
tier: 2
timezone: Europe/Oslo
season_starts: 1
sources:
  - {type: openfootball, code: "europe/norway/{season}_no2.txt"}
  - {type: wikipedia, code: "{season} Norwegian First Division"}
