name: World Cup
kind: cup
country: ""
timezone: UTC
season_starts: 1
sources:
  - {type: international-results, code: FIFA World Cup}
  - {type: openfootball, code: worldcup/2026--usa/cup.txt}
  - {type: openfootball, code: worldcup/2026--usa/cup_finals.txt}
  - type: wikipedia
    code: |-
      {season} FIFA World Cup Group A
      {season} FIFA World Cup Group B
      {season} FIFA World Cup Group C
      {season} FIFA World Cup Group D
      {season} FIFA World Cup Group E
      {season} FIFA World Cup Group F
      {season} FIFA World Cup Group G
      {season} FIFA World Cup Group H
      {season} FIFA World Cup Group I
      {season} FIFA World Cup Group J
      {season} FIFA World Cup Group K
      {season} FIFA World Cup Group L
      {season} FIFA World Cup knockout stage
national: true
ratings_from: [international]
