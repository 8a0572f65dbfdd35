name: Norwegian Cup
kind: cup
country: Norway
timezone: Europe/Oslo
# No `season_starts`: some editions are played in one year and some across two.
sources:
  - {type: wikipedia, code: "{season} Norwegian Football Cup"}
ratings_from: [eliteserien, obos-ligaen]
