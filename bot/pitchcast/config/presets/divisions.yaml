# Competitions without a preset that a file may name. They share their country's club names.
efl-cup: &england {name: EFL Cup, kind: cup, country: England, timezone: Europe/London, season_starts: 7}
league-two:
  <<: *england
  name: League Two
  kind: league
  tier: 4
  sources:
    - {type: football-data-co-uk, code: E3}
    - {type: openfootball, code: en.4}
    - {type: wikipedia, code: "{season} EFL League Two"}
  rules: {meetings: 2, seasons: {2019-20: {abandoned_after: 2020-03-10}}}
national-league: {<<: *england, name: National League, kind: league, tier: 5, rules: &twice {meetings: 2}}

3-liga:
  {name: 3. Liga, tier: 3, country: Germany, timezone: Europe/Berlin, season_starts: 7, rules: *twice,
   sources: [{type: openligadb, code: bl3}]}
copa-del-rey: &spain {name: Copa del Rey, kind: cup, country: Spain, timezone: Europe/Madrid, season_starts: 7}
segunda-division: {<<: *spain, name: Segunda División, kind: league, tier: 2, rules: *twice}
coppa-italia: &italy {name: Coppa Italia, kind: cup, country: Italy, timezone: Europe/Rome, season_starts: 7}
serie-b: {<<: *italy, name: Serie B, kind: league, tier: 2, rules: *twice}
international:
  {name: International, kind: cup, country: "", national: true, season_starts: 1,
   sources: [{type: international-results}]}

ligue-2:
  name: Ligue 2
  tier: 2
  country: France
  timezone: Europe/Paris
  season_starts: 7
  rules: {meetings: 2, seasons: {2019-20: {abandoned_after: 2020-03-09}}}

scottish-championship: &scottish-league
  name: Scottish Championship
  tier: 2
  country: Scotland
  timezone: Europe/London
  season_starts: 7
  rules: {meetings: 4}
scottish-league-one: {<<: *scottish-league, name: Scottish League One, tier: 3}
scottish-league-two: {<<: *scottish-league, name: Scottish League Two, tier: 4}

greek-super-league:
  name: Greek Super League
  country: Greece
  timezone: Europe/Athens
  season_starts: 7
  rules: {splits: true, until: {2018-19: {splits: false, meetings: 2}}}

liga-mx:
  name: Liga MX
  country: Mexico
  timezone: America/Mexico_City
  season_starts: 7
  rules:
    clubs: 18
    meetings: 1
    restarts: 1
    zones: {Top four: 1-4, Top eight: 1-8}
    stages:
      - name: Play-offs
        decides: champion
        draw: reseeded
        rounds:
          - &last_8 {name: Quarter-finals, ties: [1-8], legs: 2, better_goes_through: true}
          - &last_4 {name: Semi-finals, legs: 2, better_goes_through: true}
          - &final {name: Final, legs: 2}
    until:
      2024-25: &play_in
        zones: {Top six: 1-6, Top ten: 1-10}
        stages:
          - name: Play-offs
            decides: champion
            draw: reseeded
            rounds:
              - {name: First play-off round, ties: [7 v 8, 9 v 10], extra_time: false}
              - {name: Second play-off round, ties: [L1 v W2], extra_time: false}
              - {<<: *last_8, ties: [1 v W3, 2 v W1, 3 v 6, 4 v 5]}
              - *last_4
              - *final
      2022-23:
        zones: {Top four: 1-4, Top twelve: 1-12}
        stages:
          - name: Play-offs
            decides: champion
            draw: reseeded
            rounds:
              - {name: Play-off round, ties: [5-12], extra_time: false}
              - {<<: *last_8, ties: [1-4 + W1-4]}
              - *last_4
              - *final
      2019-20: {clubs: null, stages: [], splits: true}
    seasons:
      2025: *play_in  # the Apertura alone
      2025-26: {}
