clubs: 30
tie_breaks: [wins, goal_difference, goals]
zones: {Conference winner: 1, Top seven: 1-7, Top nine: 1-9}
stages:
  - &regular_season
    name: Regular season
    matches: 34
    meetings: 2
    groups: &conferences
      East:
        [Atlanta United, CF Montréal, Charlotte FC, Chicago Fire, Columbus Crew, D.C. United, FC Cincinnati,
         Inter Miami, New England Revolution, New York City, New York Red Bulls, Orlando City,
         Philadelphia Union, Toronto FC, Nashville SC]
      West:
        [Austin FC, Colorado Rapids, FC Dallas, Houston Dynamo, LA Galaxy, Los Angeles FC, Minnesota United,
         Portland Timbers, Real Salt Lake, San Jose Earthquakes, Seattle Sounders, Sporting Kansas City,
         Vancouver Whitecaps, San Diego FC, St. Louis City]
  - name: Play-offs
    decides: champion
    draw: fixed
    rounds:
      - {name: Wild card, ties: [8 East v 9 East, 8 West v 9 West], extra_time: false}
      - name: Round 1
        best_of: 3
        extra_time: false
        ties: [1 East v W1, 4 East v 5 East, 2 East v 7 East, 3 East v 6 East,
               1 West v W2, 4 West v 5 West, 2 West v 7 West, 3 West v 6 West]
      - {name: Conference semi-finals}
      - {name: Conference finals}
      - {name: Final}
seasons:
  2027-28: {}  # two seasons begin in this year
  2027:  # the short season before the calendar changes
    zones: {Conference winner: 1, Top four: 1-4, Top eight: 1-8}
    stages:
      - {name: Regular season, groups: *conferences, meetings: 1}
      - name: Play-offs
        decides: champion
        draw: fixed
        rounds:
          - name: Round 1
            ties: [1 East v 8 East, 4 East v 5 East, 2 East v 7 East, 3 East v 6 East,
                   1 West v 8 West, 4 West v 5 West, 2 West v 7 West, 3 West v 6 West]
          - {name: Conference semi-finals}
          - {name: Conference finals}
          - {name: Final}
until:
  2024: {clubs: 29}
  2022:
    clubs: 28
    zones: {Conference winner: 1, Top four: 1-4, Top seven: 1-7}
    stages:
      - <<: *regular_season
        groups:
          East:
            [Atlanta United, CF Montréal, Charlotte FC, Chicago Fire, Columbus Crew, D.C. United, FC Cincinnati,
             Inter Miami, New England Revolution, New York City, New York Red Bulls, Orlando City,
             Philadelphia Union, Toronto FC]
          West:
            [Austin FC, Colorado Rapids, FC Dallas, Houston Dynamo, LA Galaxy, Los Angeles FC, Minnesota United,
             Portland Timbers, Real Salt Lake, San Jose Earthquakes, Seattle Sounders, Sporting Kansas City,
             Vancouver Whitecaps, Nashville SC]
      - name: Play-offs
        decides: champion
        draw: fixed
        rounds:
          - name: Round 1
            ties: [4 East v 5 East, 2 East v 7 East, 3 East v 6 East, 4 West v 5 West, 2 West v 7 West, 3 West v 6 West]
          - {name: Conference semi-finals, ties: [1 East v W1, W2 v W3, 1 West v W4, W5 v W6]}
          - {name: Conference finals}
          - {name: Final}
  2021: {clubs: null, stages: [], splits: true}
