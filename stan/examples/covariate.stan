// A covariate. The results have a column `rest`: the host's days of rest less the visitor's.
// The fixtures have it too, and `fixture_shift` carries its effect into their forecasts.
data {
  int<lower=2> n_clubs;
  int<lower=0> n_matches;
  array[n_matches] int<lower=1, upper=n_clubs> host, visitor;
  array[n_matches] int<lower=0> host_goals, visitor_goals;
  array[n_matches] int<lower=0, upper=1> neutral;
  vector[n_matches] rest;
  int<lower=0> n_fixtures;
  vector[n_fixtures] fixture_rest;
}
parameters {
  real intercept;
  real home;
  real rest_effect;
  real<lower=0> spread;
  vector<multiplier=spread>[n_clubs] attack, defence;
}
model {
  intercept ~ normal(0.3, 0.3);
  home ~ normal(0.12, 0.1);
  rest_effect ~ normal(0, 0.2);
  spread ~ normal(0.25, 0.1);
  attack ~ normal(0, spread);
  defence ~ normal(0, spread);

  vector[n_matches] advantage = home * (1 - to_vector(neutral)) + rest_effect * rest;
  host_goals ~ poisson_log(intercept + attack[host] - defence[visitor] + advantage);
  visitor_goals ~ poisson_log(intercept + attack[visitor] - defence[host] - advantage);
}
generated quantities {
  matrix[n_fixtures, 2] fixture_shift = append_col(rest_effect * fixture_rest, -rest_effect * fixture_rest);
}
