// The clubs' strengths in one season, as simulate/scenarios.py.
// The posterior is taken as elliptical: effects = mean + factor × a random direction × one of the draws' radii.

function dot(one, other) {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += one[at] * other[at];
  return sum;
}

// But for a constant factor.
function chanceOfPick(pick, edge, pace) {
  const [home, away] = [Math.exp(pace + edge), Math.exp(pace - edge)];
  if (pick.score !== null) return home ** homeGoals(pick.score) * away ** awayGoals(pick.score) * Math.exp(-home - away);
  const [ahead, behind] = pick.outcome ? [away, home] : [home, away];
  let chance = 0;
  for (let goals = 0, one = Math.exp(-ahead), other = Math.exp(-behind), fewer = 0; goals < 12 + 2 * ahead; ) {
    chance += one * (pick.outcome === 1 ? other : fewer);
    fewer += other;
    one *= ahead / ++goals;
    other *= behind / goals;
  }
  return chance;
}

// A user's model may add to a listed match's edge and pace.
const NO_SHIFT = [0, 0];

class Strengths {
  constructor({ clubs, strengths }) {
    const { mean, factor, unit, course, easing } = strengths;
    const scaled = (whole, length = whole.length) => new Float64Array(length).map((_, at) => (whole[at] ?? 0) * unit);
    this.source = strengths;
    this.clubs = clubs.length;
    this.mean = scaled(mean);
    this.factor = factor.map((row) => scaled(row, mean.length));
    this.course = course.map((week) => scaled(week));
    this.easing = easing.map((week) => scaled(week));
    this.atFullEffort = new Float64Array(2 * this.clubs);
    this.normals = new Float64Array(mean.length);
    this.deviations = new Float64Array(mean.length);
    // Every club's strength, then their styles, their home edges, and the intercept.
    this.effects = new Float64Array(3 * this.clubs + 1);
    this.week = 0;
  }

  learnFrom(pick, { host, visitor, neutral, week, shift: added = NO_SHIFT }) {
    const { clubs, mean, factor } = this;
    const { rows, nodes, weights, variance } = this.source;
    const terms = [
      [[host, 0.5], [visitor, -0.5], [2 * clubs + host, neutral ? 0 : 1]],
      [[clubs + host, 0.5], [clubs + visitor, 0.5], [3 * clubs, 1]],
    ];
    const moved = (effect) => (inWeek(this.course, week)[effect] ?? 0) + (inWeek(this.easing, week)[effect] ?? 0);
    const expected = (term) => term.reduce((sum, [effect, share]) => sum + share * (mean[rows[effect]] + moved(effect)), 0);
    terms.forEach((term, kind) => {
      const loadings = new Float64Array(mean.length);
      for (const [effect, share] of term) addTimes(loadings, factor[rows[effect]], share);
      const own = dot(loadings, loadings);
      if (own < 1e-10) return;
      const total = own + inWeek(variance, week)[kind] / 2;
      const [edge, pace] = terms.map((each, at) => expected(each) + added[at]);
      const after = nodes.map((node, at) => {
        const step = node * Math.sqrt(total);
        return weights[at] * Math.max(chanceOfPick(pick, edge + step * (1 - kind), pace + step * kind), 1e-300);
      });
      const average = (of) => after.reduce((sum, weight, at) => sum + weight * of(nodes[at]), 0) / after.reduce((a, b) => a + b);
      const shift = average((node) => node);
      const spread = Math.min(average((node) => (node - shift) ** 2), 1);
      const shrink = 1 - Math.sqrt(1 - (own / total) * (1 - spread));
      factor.forEach((row, at) => {
        const covariance = dot(row, loadings);
        mean[at] += (covariance * shift) / Math.sqrt(total);
        addTimes(row, loadings, (-covariance * shrink) / own);
      });
    });
  }

  // Every other season mirrors the one before, which halves the work and lessens the noise.
  startSeason(mirrored) {
    const { mean, factor, normals, deviations, effects } = this;
    const { rows, radii } = this.source;
    if (!mirrored) {
      for (let at = 0, first = someNormals(mean.length); at < mean.length; at++) normals[at] = NORMALS[first + at];
      const stretch = radii[random30Bits() % radii.length] / Math.sqrt(dot(normals, normals));
      for (let at = 0; at < mean.length; at++) deviations[at] = stretch * dot(factor[at], normals);
    }
    for (let at = 0; at < effects.length; at++) effects[at] = mean[rows[at]] + (mirrored ? -1 : 1) * deviations[rows[at]];
    this.week = 0;
  }

  later(weeks) {
    const { effects, clubs, week, course } = this;
    const { variance } = this.source;
    const now = inWeek(course, week);
    const then = inWeek(course, (this.week += weeks));
    const first = someNormals(2 * clubs);
    for (let kind = 0; kind < 2; kind++) {
      const sd = Math.sqrt(inWeek(variance, week + weeks)[kind] - inWeek(variance, week)[kind]);
      for (let at = kind * clubs; at < (kind + 1) * clubs; at++) effects[at] += then[at] - now[at] + sd * NORMALS[first + at];
    }
  }

  // `eased` allows for what the clubs have left to play for. Extra time has a `logLength` below 0.
  play(host, visitor, neutral, eased, pick, shift = NO_SHIFT, logLength = 0) {
    const { effects, clubs } = this;
    const ease = eased ? inWeek(this.easing, this.week) : this.atFullEffort;
    const gap = effects[host] + ease[host] - effects[visitor] - ease[visitor];
    const style = effects[clubs + host] + ease[clubs + host] + effects[clubs + visitor] + ease[clubs + visitor];
    const edge = gap / 2 + (neutral ? 0 : effects[2 * clubs + host]) + shift[0];
    const pace = style / 2 + effects[3 * clubs] + shift[1] + logLength;
    return playPick(pick, levelOf(pace + edge), levelOf(pace - edge), logLength ? 0 : this.source.rho);
  }
}

const inWeek = (weeks, week) => weeks[Math.min(week, weeks.length - 1)];

function addTimes(sums, values, times) {
  for (let at = 0; at < sums.length; at++) sums[at] += times * values[at];
}
