name: Eliteserien
country: Norway
tier: 1
timezone: Europe/Oslo
season_starts: 1
sources:
  - {type: football-data-co-uk, code: NOR}
  - {type: icalendar, url: "https://www.eliteserien.no/terminliste/subscribe"}
  - {type: openfootball, code: "europe/norway/{season}_no1.txt"}
  - {type: wikipedia, code: "{season} Eliteserien"}
