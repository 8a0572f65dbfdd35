// Reports the data that it was given, and misbehaves in the way that the column `mode` asks for.
// It is one program because compiling is slow.
data {
  int n_clubs, n_matches, n_seasons, n_fixtures;
  array[n_matches] int host, visitor, host_goals, visitor_goals, neutral, season, mode;
  vector[n_matches] days_ago;
  array[n_fixtures] int fixture_host, fixture_visitor, fixture_neutral;
}
parameters {
  real x;
  real<lower=1, upper=(mode[1] == 5 ? 1 + 1e-9 : 2)> y;
}
model {
  if (mode[1] == 1) {
    target += log_sum_exp(normal_lpdf(x | -1, 0.01), normal_lpdf(x | 1, 0.01));
  } else {
    x ~ std_normal();
  }
}
generated quantities {
  vector[n_clubs + (mode[1] == 2)] attack = rep_vector(0, n_clubs + (mode[1] == 2));
  vector[n_clubs] defence = rep_vector(mode[1] == 3 ? not_a_number() : 0, n_clubs);
  real intercept = 0.25;
  real rho = -0.1;
  real beyond = days_ago[mode[1] == 4 ? n_matches + 1 : 1];
  real clubs = n_clubs, matches = n_matches, seasons = n_seasons, fixtures = n_fixtures;
  real first_season = season[1], last_season = season[n_matches], least_days = min(days_ago);
  real lead = sum(host_goals) - sum(visitor_goals), neutrals = sum(neutral) + sum(fixture_neutral);
  real same_host = host[n_matches] == fixture_host[1];
}
