// Decides a claim about a club's final place by branch and bound, as simulate/prover/search.py.
// A way is a Map from a match to the outcomes that will do in it.

const [STEPS_IN_LAST_ROUND, STEPS_EARLIER, FEW_MATCHES, MOST_MARGINS_TRIED] = [20_000, 200, 24, 60];

const ascending = (values, key) => [...values].sort((one, other) => key(one) - key(other));

class Search {
  // The fields are runIn, start, fixtures, club, above, rivals, tooMany, playOff and allowance.
  constructor(fields) {
    Object.assign(this, fields);
    const left = (club) => this.runIn.matchesOf[club].filter((match) => this.start.outcomes[match].length > 1);
    this.isLastRound = [this.club, ...this.rivals].every((club) => left(club).length < 2);
    const { possible, certain } = this.threats(this.start, this.fixtures);
    const theirs = new Set([this.club, ...possible.filter((rival) => !certain.includes(rival))].flatMap(left));
    this.patience = this.isLastRound ? STEPS_IN_LAST_ROUND : STEPS_EARLIER * (theirs.size <= FEW_MATCHES);
  }

  always(holds, state) {
    if (!this.patience) return holds && this.areTooFew(this.threats(state, this.fixtures));
    let step = 0;
    for (const [, verdict] of this.walk(state, this.fixtures, !holds)) {
      if ((++step > this.patience && verdict === null) || verdict === !holds) return false;
    }
    return true;
  }

  // It yields often, so that the page can go on answering the reader.
  *ways(chosen, most, holds = true) {
    const found = [];
    const own = this.runIn.matchesOf[this.club].find((match) => chosen.has(match) && this.start.outcomes[match].length > 1);
    for (const start of own === undefined ? [this.start] : this.branches(this.start, own, holds, [])) {
      const enough = found.length + most;
      let steps = this.patience + 3 * chosen.size;
      for (const [state, verdict] of this.walk(start, chosen, holds, found)) {
        if (verdict === holds) found.push(this.loosened(state, holds));
        if (found.length === enough || !--steps) break;
        yield;
      }
    }
    return ascending(found, (way) => way.size);
  }

  unsurePart(way) {
    way = new Map(way);
    for (const [match, outcomes] of way) {
      const state = [...way].reduce((state, need) => this.runIn.limited(state, ...need), this.start);
      way.set(match, outcomes.filter((each) => !this.always(true, this.runIn.limited(state, match, [each]))));
      if (!way.get(match).length) return null;
    }
    return way;
  }

  *walk(start, chosen, hope, found = []) {
    const stack = [start];
    while (stack.length) {
      const state = stack.pop();
      const isWithin = (way) => [...way].every(([match, outcomes]) => state.outcomes[match].every((each) => outcomes.includes(each)));
      if (found.some(isWithin)) continue;
      const threats = this.threats(state, chosen);
      if (this.areTooFew(threats) || threats.certain.length - threats.meetings.size >= this.tooMany) {
        yield [state, this.areTooFew(threats)];
        continue;
      }
      const match = this.nextMatch(state, chosen, threats);
      yield [state, match === null ? this.holdsByAnyScore(state, threats.level) : null];
      const nearest = ascending(threats.possible, (club) => (this.above ? -1 : 1) * state.most[club]);
      if (match !== null) stack.push(...this.branches(state, match, !hope, nearest.slice(this.tooMany - 1)));
    }
  }

  threats(state, chosen) {
    const { runIn, club, allowance } = this;
    const [{ fewest, most }, { divisors }, later] = [state, runIn, this.pointsElsewhere(state, chosen)];
    const [possible, certain, level] = [[], [], []];
    for (const rival of this.rivals) {
      const [one, other] = this.above ? [rival, club] : [club, rival];
      const best = most[one] * divisors[other] - fewest[other] * divisors[one] + allowance;
      if (best < 0) continue;
      const worst = (fewest[one] + later[one]) * divisors[other] - (most[other] - later[other]) * divisors[one] + allowance;
      if (worst <= 0) level.push(rival);
      if (!(best > 0 || allowance !== null || runIn.winsTie(one, other, state))) continue;
      possible.push(rival);
      if (worst > 0 || (worst === 0 && runIn.winsTie(one, other, state, chosen))) certain.push(rival);
    }
    const narrowly = certain.filter((rival) => level.includes(rival));
    const meetings = narrowly.flatMap((rival) => runIn.matchesOf[rival]).filter((match) => runIn.matches[match].every((each) => narrowly.includes(each)));
    return { possible, certain, level, meetings: new Set(meetings) };
  }

  pointsElsewhere(state, chosen) {
    if (chosen.size === state.outcomes.length) return state.most.map(() => 0);
    const points = state.most.map((most, club) => most - state.fewest[club]);
    for (const match of chosen) {
      this.runIn.matches[match].forEach((club, side) => {
        const [fewest, most] = this.runIn.pointsRange(state.outcomes[match], side);
        points[club] -= most - fewest;
      });
    }
    return points;
  }

  areTooFew({ possible, level }) {
    return possible.length + (this.playOff && level.some((rival) => !possible.includes(rival))) < this.tooMany;
  }

  nextMatch(state, chosen, { possible, certain, level, meetings }) {
    let doubtful = possible.filter((rival) => !certain.includes(rival));
    if (!doubtful.length && this.playOff) doubtful = level;
    const urgency = new Int8Array(state.most.length);
    for (const [clubs, value] of [[doubtful.length ? level : [], 1], [doubtful, 3], [[this.club], 9]]) for (const club of clubs) urgency[club] = value;
    let [next, highest] = [null, this.runIn.countsOpponents ? -1 : 0];
    for (const match of chosen) {
      const [host, visitor] = this.runIn.matches[match];
      const score = urgency[host] + urgency[visitor] + meetings.has(match);
      if (state.outcomes[match].length > 1 && score > highest) [next, highest] = [match, score];
    }
    return next;
  }

  branches(state, match, hope, targets) {
    const harm = this.runIn.matches[match].map((club) => (club === this.club ? -9 : targets.includes(club) ? 3 : 1));
    const sign = hope === this.above ? 1 : -1;
    const cost = (outcome) => sign * (harm[0] * this.runIn.pointsRange([outcome], 0)[0] + harm[1] * this.runIn.pointsRange([outcome], 1)[0]);
    return ascending(state.outcomes[match], cost).map((each) => this.runIn.limited(state, match, [each]));
  }

  holdsByAnyScore(state, level) {
    const harmless = (match, scores) => this.areTooFew(this.threats(this.runIn.limited(state, match, [scores]), this.fixtures));
    const theirs = new Set([this.club, ...(this.runIn.countsOpponents ? this.rivals : level)].flatMap((club) => this.runIn.matchesOf[club]));
    for (const match of level.length > 1 && this.isLastRound ? ascending(theirs, Number) : []) {
      for (const name of state.outcomes[match].length === 1 ? ["margins", "goals"] : []) {
        let [scores] = state.outcomes[match];
        for (let tried = 0; tried < MOST_MARGINS_TRIED; tried++) {
          const [first, last] = scores[name];
          if (first === last || !harmless(match, { ...scores, [name]: [first, first] })) break;
          scores = { ...scores, [name]: [first + 1, last] };
          if (harmless(match, scores)) return true;
        }
        state = this.runIn.limited(state, match, [scores]);
      }
    }
    return false;
  }

  loosened(state, holds) {
    const changed = range(state.outcomes.length).filter((match) => state.outcomes[match].length < this.start.outcomes[match].length);
    const needs = ascending(changed, (match) => this.runIn.matches[match].includes(this.club));
    for (const widen of [false, true]) {
      for (const match of needs) {
        const now = state.outcomes[match];
        const pairs = OUTCOMES.map((more) => OUTCOMES.filter((each) => each === more || now.includes(each)));
        const looser = (widen ? pairs.filter((pair) => pair.length > now.length) : [OUTCOMES]).map((each) => this.runIn.limited(state, match, each));
        state = looser.find((each) => this.always(holds, each)) ?? state;
      }
    }
    return new Map(needs.map((match) => [match, state.outcomes[match]]).filter(([, outcomes]) => outcomes.length < 3));
  }
}
