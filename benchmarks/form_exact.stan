// One season of the form model, from goals alone, sampled with no approximation. See docs/form.md.
// Each effect is a sum of Ornstein-Uhlenbeck processes, and so a Gaussian process over the steps.
functions {
  matrix kernel_root(vector day, vector sd, vector memory) {
    int n = rows(day);
    matrix[n, n] apart = abs(rep_matrix(day, n) - rep_matrix(day', n));
    matrix[n, n] covariance = 1e-10 * identity_matrix(n);
    for (c in 1:rows(sd)) {
      covariance += square(sd[c]) * exp(-apart / memory[c]);
    }
    return cholesky_decompose(covariance);
  }
}
data {
  int n_clubs, n_steps, n_matches, n_components;
  vector[n_steps] day;
  array[n_matches] int step, host, visitor, host_goals, goals;
  // For strength, style, ground, home and level, the sd of each component that adds to it, or else 0.
  array[5] vector[n_components] sd;
  vector[n_components] memory;
  real usual_home, usual_level, slope, weight;
}
transformed data {
  array[5] matrix[n_steps, n_steps] root;
  for (effect in 1:5) {
    root[effect] = kernel_root(day, sd[effect], memory);
  }
}
parameters {
  matrix[n_steps, n_clubs] z_strength, z_style;
  vector[n_clubs] z_ground;  // which never changes
  vector[n_steps] z_home, z_level;
}
model {
  matrix[n_steps, n_clubs] strength = root[1] * z_strength, style = root[2] * z_style;
  vector[n_matches] edge = usual_home + (root[4] * z_home)[step] + root[3][1, 1] * z_ground[host];
  vector[n_matches] pace = usual_level + (root[5] * z_level)[step];
  for (m in 1:n_matches) {
    edge[m] += strength[step[m], host[m]] - strength[step[m], visitor[m]];
    pace[m] += (style[step[m], host[m]] + style[step[m], visitor[m]]) / 2;
  }
  to_vector(z_strength) ~ std_normal();
  to_vector(z_style) ~ std_normal();
  z_ground ~ std_normal();
  z_home ~ std_normal();
  z_level ~ std_normal();
  goals ~ poisson(2 * exp(pace) .* cosh(edge / 2));
  target += weight * binomial_logit_lupmf(host_goals | goals, slope * edge);
}
generated quantities {
  row_vector[n_clubs] strength_now = root[1][n_steps] * z_strength, style_now = root[2][n_steps] * z_style;
  real home_now = usual_home + root[4][n_steps] * z_home, level_now = usual_level + root[5][n_steps] * z_level;
}
