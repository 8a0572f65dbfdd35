// Whether one club can still end level with or ahead of another, as simulate/prover/run_in.py.

const [ROUT, STEP] = [1000, 10n ** 8n];
// Each is a set of scorelines: the winning side, and the first and last of its margins and of its goals.
const OUTCOMES = [1, 0, -1].map((side) => ({ side, margins: side ? [1, ROUT - 1] : [0, 0], goals: [0, ROUT - 1] }));
const BY_POINTS = { scope: "own", measure: "points", clubs: [] };

const greatest = (values) => values.reduce((one, other) => (other > one ? other : one));
const least = (values) => values.reduce((one, other) => (other < one ? other : one));

function remembered(memory, key, work) {
  if (!memory.has(key)) memory.set(key, work());
  return memory.get(key);
}

class RunIn {
  // `matches` has the host and the visitor of each match that the table lacks.
  constructor(table, matches, useTieBreaks) {
    const { league, hosts, visitors, scores, ifLevel } = table;
    const clubs = range(league.clubs);
    Object.assign(this, { table, league, matches, terms: new Map(), ranges: new Map() });
    this.tieBreaks = !useTieBreaks ? [] : league.floor ? league.split.tieBreaks : league.tieBreaks;
    const first = this.tieBreaks.find(([scope, measure]) => scope === "opponents" || (scope === "own" && measure === "goals"));
    this.countsOpponents = first?.[0] === "opponents";
    this.matchesOf = clubs.map((club) => range(matches.length).filter((match) => matches[match].includes(club)));
    this.divisors = clubs.map((club) => (league.perGame ? Math.max(table.totals[PLAYED][club] + this.matchesOf[club].length, 1) : 1));
    this.results = range(table.listed)
      .filter((row) => scores[row] !== UNPLAYED)
      .map((row) => [hosts[row], visitors[row], homeGoals(scores[row]), awayGoals(scores[row]), ifLevel[row]]);
    const most = clubs.map((club) => table.points[club] + league.win * this.matchesOf[club].length);
    this.anything = { outcomes: matches.map(() => OUTCOMES), fewest: [...table.points], most };
  }

  section(club) {
    const { floor } = this.table;
    return range(floor.length).filter((each) => floor[each] === floor[club]);
  }

  limited(before, match, outcomes) {
    const after = { outcomes: before.outcomes.slice(), fewest: before.fewest.slice(), most: before.most.slice() };
    after.outcomes[match] = outcomes;
    this.matches[match].forEach((club, side) => {
      const [old, now] = [this.pointsRange(before.outcomes[match], side), this.pointsRange(outcomes, side)];
      after.fewest[club] += now[0] - old[0];
      after.most[club] += now[1] - old[1];
    });
    return after;
  }

  winsTie(one, other, state, chosen = new Set()) {
    const criteria = [BY_POINTS];
    for (const [scope, measure, regroups] of this.tieBreaks) {
      const clubs = regroups ? this.levelWith(one, other, state, criteria) : criteria.at(-1).clubs;
      if (!clubs) return !chosen.size;
      criteria.push({ scope, measure, clubs });
      const lead = this.lead(one, other, state, criteria, chosen);
      if (lead) return lead > 0;
    }
    return true;
  }

  levelWith(one, other, state, criteria) {
    const level = [one, other];
    for (const club of this.section(one)) {
      if (club === one || club === other) continue;
      const pairs = [[club, one], [one, club], [club, other], [other, club]];
      if (!pairs.every(([a, b]) => state.most[a] * this.divisors[b] >= state.fewest[b] * this.divisors[a])) continue;
      const leads = pairs.map(([a, b]) => this.lead(a, b, state, criteria));
      if (!(leads[0] || leads[1]) || !(leads[2] || leads[3])) level.push(club);
      else if (least(leads) >= 0) return null;
    }
    return level;
  }

  lead(one, other, state, criteria, chosen) {
    const key = criteria.reduce((key, { clubs }) => `${key};${clubs}`, `${one} ${other}`);
    const { headStart, weights, gains } = remembered(this.terms, key, () => this.termsOf(one, other, criteria));
    let lead = headStart;
    for (const [match, known] of gains) {
      const gain = (outcome) => remembered(known, outcome, () => this.largestGain(criteria, weights, match, outcome));
      lead += (chosen?.has(match) ? least : greatest)(state.outcomes[match].map(gain));
    }
    return lead;
  }

  termsOf(one, other, criteria) {
    const weights = criteria.map((criterion) => this.weightsOf(one, other, criterion));
    const gaps = criteria.map((criterion, at) =>
      criterion.scope === "head_to_head"
        ? this.results.reduce((sum, result) => sum + this.value(criterion, weights[at], result), 0)
        : this.table.own(criterion.measure).reduce((sum, total, club) => sum + weights[at][club] * total, 0),
    );
    const everyone = criteria.some(({ scope }) => scope === "opponents");
    const matches = everyone ? range(this.matches.length) : [...this.matchesOf[one], ...this.matchesOf[other]];
    const gains = new Map(matches.map((match) => [match, new Map()]));
    return { headStart: gaps.reduce((lead, gap) => lead * STEP + BigInt(gap), 0n), weights, gains };
  }

  largestGain(criteria, weights, match, outcome) {
    const gain = (result) => criteria.reduce((sum, criterion, at) => sum * STEP + BigInt(this.value(criterion, weights[at], result)), 0n);
    return greatest(this.extremeScores(outcome).map((score) => gain([...this.matches[match], ...score])));
  }

  value({ scope, measure, clubs }, weights, [host, visitor, ...score]) {
    if (scope === "head_to_head" && !(clubs.includes(host) && clubs.includes(visitor))) return 0;
    return weights[host] * this.earned(measure, 0, ...score) + weights[visitor] * this.earned(measure, 1, ...score);
  }

  weightsOf(one, other, criterion) {
    const [weights, opponents] = range(2).map(() => new Int32Array(this.league.clubs));
    [weights[one], weights[other]] = criterion === BY_POINTS ? [this.divisors[other], -this.divisors[one]] : [1, -1];
    if (criterion.scope !== "opponents") return weights;
    for (const [host, visitor] of [...this.results, ...this.matches]) {
      opponents[host] += weights[visitor];
      opponents[visitor] += weights[host];
    }
    return opponents;
  }

  earned(measure, side, home, away, ifLevel) {
    const { win, draw, shootout } = this.league;
    const [scored, conceded] = side ? [away, home] : [home, away];
    const [won, drew] = [Number(scored > conceded), scored === conceded && ifLevel !== BOTH_FORFEIT];
    const points = win * won + (draw + shootout * (ifLevel === HOST_ON_PENALTIES + side)) * drew;
    const goals = { goal_difference: scored - conceded, goals: scored, away_goals: scored * side };
    return goals[measure] ?? { points, wins: won, away_wins: won * side, fewest_played: -1 }[measure] ?? 0;
  }

  extremeScores({ side, margins, goals }) {
    const endings = this.league.shootout ? [HOST_ON_PENALTIES, VISITOR_ON_PENALTIES] : [DRAWN];
    const scores = margins.flatMap((margin) => goals.map((each) => [each + margin * (side > 0), each + margin * (side < 0)]));
    return scores.flatMap((score) => endings.map((ifLevel) => [...score, ifLevel]));
  }

  pointsRange(outcomes, side) {
    return remembered(this.ranges, outcomes.reduce((key, outcome) => key + (4 << outcome.side + 1), side), () => {
      const points = outcomes.flatMap((outcome) => this.extremeScores(outcome)).map((score) => this.earned("points", side, ...score));
      return [least(points), greatest(points)];
    });
  }
}
