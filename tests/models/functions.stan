// Calls each function of stan/functions once, on the data. It is one program because compiling is slow.
functions {
#include ../../stan/functions/departures.stan
#include ../../stan/functions/goals.stan
#include ../../stan/functions/season_totals.stan
}
data {
  int n;
  vector[n] counts;
  vector[n] trials;
  vector[n] x;
  vector[n] y;
  vector[n] z;
  matrix[n, n] meetings;
  matrix[n, n] neutral_meetings;
  matrix[n, n] information_root;
  matrix[n, n] root;
}
generated quantities {
  real goals = goals_lpdf(counts | x);
  vector[n] centre = expected_departures(y, 4);
  real matches = matches_lpdf(x | trials, y);
  real expected = expected_goals(x, y, z, meetings, neutral_meetings);
  matrix[n, n] shrink = shrinkage(information_root, root);
}
