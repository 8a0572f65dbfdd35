name: European Championship
kind: cup
country: ""
timezone: Europe/Berlin
season_starts: 1
sources:
  - {type: international-results, code: UEFA Euro}
  - {type: openfootball, code: euro/2024--germany/euro.txt}
  - type: wikipedia
    code: |-
      UEFA Euro {season} Group A
      UEFA Euro {season} Group B
      UEFA Euro {season} Group C
      UEFA Euro {season} Group D
      UEFA Euro {season} Group E
      UEFA Euro {season} Group F
      UEFA Euro {season} knockout stage
national: true
ratings_from: [international]
