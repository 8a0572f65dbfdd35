name: MLS
country: USA
tier: 1
timezone: America/New_York
season_starts: 1
calendar_changes: 2027-07-01
sources:
  - {type: football-data-co-uk, code: USA}
