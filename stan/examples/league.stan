// The league model of Tommy Odland's "The 2022 Norwegian Football Elite Series", which pitchcast calls
// `classic`. Each club has an attack, a defence and a home advantage, from one multivariate normal.
data {
  int<lower=2> n_clubs;
  int<lower=0> n_matches;
  array[n_matches] int<lower=1, upper=n_clubs> host, visitor;
  array[n_matches] int<lower=0> host_goals, visitor_goals;
  array[n_matches] int<lower=0, upper=1> neutral;
}
parameters {
  real intercept;
  vector<lower=0>[3] spread;
  cholesky_factor_corr[3] correlation;
  matrix[n_clubs, 3] z;
}
transformed parameters {
  matrix[n_clubs, 3] effects = z * diag_pre_multiply(spread, correlation)';
  vector[n_clubs] attack = effects[:, 1];
  vector[n_clubs] defence = effects[:, 2];
  vector[n_clubs] home = effects[:, 3];
}
model {
  intercept ~ normal(0.4, 0.1);
  spread ~ normal(0.15, 0.05);
  correlation ~ lkj_corr_cholesky(1);
  to_vector(z) ~ std_normal();

  vector[n_matches] advantage = home[host] .* (1 - to_vector(neutral));
  host_goals ~ poisson_log(intercept + attack[host] - defence[visitor] + advantage);
  visitor_goals ~ poisson_log(intercept + attack[visitor] - defence[host] - advantage);
}
generated quantities {
  vector[n_matches] log_lik;
  for (m in 1:n_matches) {
    int h = host[m], a = visitor[m];
    real advantage = neutral[m] ? 0 : home[h];
    log_lik[m] = poisson_log_lpmf(host_goals[m] | intercept + attack[h] - defence[a] + advantage)
                 + poisson_log_lpmf(visitor_goals[m] | intercept + attack[a] - defence[h] - advantage);
  }
}
