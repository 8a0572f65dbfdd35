// Strengths that drift. Each club's attack and defence take a random step every three months.
// Give it earlier seasons to learn from, with `--seasons 3`.
data {
  int<lower=2> n_clubs;
  int<lower=0> n_matches;
  array[n_matches] int<lower=1, upper=n_clubs> host, visitor;
  array[n_matches] int<lower=0> host_goals, visitor_goals;
  array[n_matches] int<lower=0, upper=1> neutral;
  vector<lower=0>[n_matches] days_ago;
}
transformed data {
  // Period 1 is the latest, so that the walk runs back in time from today.
  array[n_matches] int period = to_int(to_array_1d(1 + floor(days_ago / 91)));
  int n_periods = max(append_array({1}, period));
}
parameters {
  real intercept;
  real home;
  real<lower=0> spread;  // between clubs
  real<lower=0> drift;  // in one period
  matrix[n_periods, n_clubs] z_attack, z_defence;
}
transformed parameters {
  vector[n_clubs] attack = spread * z_attack[1]';
  vector[n_clubs] defence = spread * z_defence[1]';
}
model {
  intercept ~ normal(0.3, 0.3);
  home ~ normal(0.12, 0.1);
  spread ~ normal(0.25, 0.1);
  drift ~ normal(0.04, 0.02);
  to_vector(z_attack) ~ std_normal();
  to_vector(z_defence) ~ std_normal();

  array[n_periods] vector[n_clubs] attack_in, defence_in;
  attack_in[1] = attack;
  defence_in[1] = defence;
  for (p in 2:n_periods) {
    attack_in[p] = attack_in[p - 1] + drift * z_attack[p]';
    defence_in[p] = defence_in[p - 1] + drift * z_defence[p]';
  }
  vector[n_matches] of_host, of_visitor;
  for (m in 1:n_matches) {
    of_host[m] = attack_in[period[m], host[m]] - defence_in[period[m], visitor[m]];
    of_visitor[m] = attack_in[period[m], visitor[m]] - defence_in[period[m], host[m]];
  }
  vector[n_matches] advantage = home * (1 - to_vector(neutral));
  host_goals ~ poisson_log(intercept + of_host + advantage);
  visitor_goals ~ poisson_log(intercept + of_visitor - advantage);
}
