// Points, tie-breaks and the split, as simulate/table. Places count from 0 and run on through the groups.

const [PLAYED, WINS, DRAWS, AWAY_WINS, GOALS_FOR, AWAY_GOALS, DIFFERENCE, SHOOTOUT_WINS] = range(8);
const [DRAWN, HOST_ON_PENALTIES, VISITOR_ON_PENALTIES, BOTH_FORFEIT] = range(4); // what follows a level score
const PER_GAME = 4096;
const TOTALS = { wins: WINS, away_wins: AWAY_WINS, goals: GOALS_FOR, away_goals: AWAY_GOALS, goal_difference: DIFFERENCE };
const UNPLAYED = -1;

class Table {
  constructor({ league, matches }) {
    const { phases, groups, split } = league;
    const columns = (count) => range(count).map(() => new Int32Array(league.clubs));
    // A row for each match: each phase's results and its open matches, then those of a split to come.
    const rows = [];
    this.open = [];
    this.phaseEnds = phases.map(({ results }, phase) => {
      rows.push(...results.map(([host, visitor, home, away, ifLevel]) => [host, visitor, scoreOf(home, away), ifLevel]));
      matches.forEach((match, index) => {
        if (match.phase !== phase) return;
        const { host, visitor, neutral, week, shift } = match;
        this.open.push({ host, visitor, neutral, week, shift, index, row: rows.push([host, visitor, UNPLAYED]) - 1 });
      });
      return rows.length;
    });
    this.open.sort((one, other) => one.week - other.week);
    this.listed = rows.length;
    if (split && !league.floor) rows.push(...split.fixtures.map(() => [0, 0, UNPLAYED]));
    [this.hosts, this.visitors, this.scores, this.ifLevel] = range(4).map((column) => Int32Array.from(rows, (row) => row[column] ?? DRAWN));

    this.league = league;
    this.order = Int32Array.from(range(league.clubs));
    [this.points, this.places, this.groupStart, this.floor, this.level, this.merit, this.keys] = columns(7);
    [this.rounding, this.placeAtSplit, this.taken, this.unbroken, this.standing] = columns(5);
    groups.flat().forEach((club, at, all) => (this.groupStart[club] = all.indexOf(groups.find((g) => g.includes(club))[0])));
    this.totals = columns(8);
    this.counted = 0;
    this.count(phases[0].results.length);
    this.start = this.totals.map((column) => column.slice());
  }

  // The results so far, with `picks` as results too.
  standWith(picks) {
    for (const { index, row } of this.open) {
      this.scores[row] = picks[index] ? shownScore(picks[index]) : UNPLAYED;
      this.ifLevel[row] = DRAWN;
    }
    this.rankOpening();
    if (this.league.floor) this.rankAfterSplit(this.league.floor, this.listed);
    return this;
  }

  playSeason(strengths, picks) {
    const { split, floor } = this.league;
    for (const { host, visitor, neutral, week, shift, index, row } of this.open) {
      if (week > strengths.week) strengths.later(week - strengths.week);
      this.scores[row] = strengths.play(host, visitor, neutral, true, picks[index], shift);
      this.shootOut(row);
    }
    this.rankOpening();
    if (split) this.rankAfterSplit(floor ?? this.playSplit(strengths), this.scores.length);
    this.drawLots();
  }

  playSplit(strengths) {
    const { split } = this.league;
    this.drawLots();
    strengths.later(split.weeks);
    split.fixtures.forEach(([one, other, neutral], at) => {
      const host = (this.hosts[this.listed + at] = this.order[one]);
      const visitor = (this.visitors[this.listed + at] = this.order[other]);
      this.scores[this.listed + at] = strengths.play(host, visitor, neutral, false, null);
      this.shootOut(this.listed + at);
    });
    return this.places.map((place) => split.floor[place]);
  }

  shootOut(row) {
    if (this.league.shootout) this.ifLevel[row] = coin() ? HOST_ON_PENALTIES : VISITOR_ON_PENALTIES;
  }

  rankOpening() {
    const { phases, split, tieBreaks } = this.league;
    this.totals.forEach((column, at) => column.set(this.start[at]));
    this.counted = phases[0].results.length;
    this.taken.set(phases[0].deducted);
    this.rounding.fill(0);
    this.placeAtSplit.fill(0);
    this.rank(this.groupStart, this.phaseEnds[0], tieBreaks, !split);
  }

  rankAfterSplit(floor, end) {
    const { phases, split } = this.league;
    this.points.forEach((points, club) => {
      const carried = carriedPoints(split, points, floor[club]);
      this.taken[club] += points - carried + (phases[1]?.deducted[club] ?? 0);
      this.rounding[club] = split.halved[floor[club]] ? points - 2 * carried : 0;
      this.placeAtSplit[club] = -this.places[club];
    });
    this.rank(floor, end, split.tieBreaks, true);
  }

  count(end) {
    const { hosts, visitors, scores } = this;
    const [played, wins, draws, awayWins, goals, goalsAway, difference, shootoutWins] = this.totals;
    for (let row = this.counted; row < end; row++) {
      if (scores[row] === UNPLAYED) continue;
      const host = hosts[row], visitor = visitors[row], home = homeGoals(scores[row]), away = awayGoals(scores[row]);
      // By arithmetic: a branch on a random result costs more than all the rest.
      const won = (away - home) >>> 31, lost = (home - away) >>> 31;
      played[host]++, played[visitor]++;
      wins[host] += won, wins[visitor] += lost, awayWins[visitor] += lost;
      draws[host] += 1 - won - lost, draws[visitor] += 1 - won - lost;
      goals[host] += home, goals[visitor] += away, goalsAway[visitor] += away;
      difference[host] += home - away, difference[visitor] += away - home;
      const ifLevel = this.ifLevel[row];
      if (ifLevel === DRAWN || home !== away) continue;
      if (ifLevel === BOTH_FORFEIT) draws[host]--, draws[visitor]--;
      else shootoutWins[ifLevel === HOST_ON_PENALTIES ? host : visitor]++;
    }
    this.counted = end;
  }

  rank(floor, end, tieBreaks, final) {
    const { league, points, totals, places, level } = this;
    this.count(end);
    for (let club = 0; club < league.clubs; club++) {
      points[club] = league.win * totals[WINS][club] + league.draw * totals[DRAWS][club] - this.taken[club];
      points[club] += league.shootout * totals[SHOOTOUT_WINS][club];
      this.standing[club] = this.asStanding(points[club], totals[PLAYED][club]);
    }
    this.floor.set(floor);
    places.set(floor);
    let tied = this.refine(this.standing);
    for (const [scope, measure, regroups] of tieBreaks) {
      if (!tied) break;
      if (regroups) level.set(places);
      tied = this.refine(scope === "head_to_head" ? this.miniTable(measure) : scope === "opponents" ? this.ofOpponents(measure) : this.own(measure));
    }
    this.unbroken.set(places);
    if (!final) return;
    for (const place of league.playOffs) for (const clubs of league.groups) this.sharePlayOff(clubs, place);
    if (league.implied) this.refine(places.map((place, club) => -(league.implied[club] ?? 2 * this.placeOf(club) + this.sharing(place) - 1)));
  }

  // What the table goes by: points, or points per game in whole units.
  asStanding(points, games) {
    return this.league.perGame ? Math.floor((points * PER_GAME) / Math.max(games, 1)) : points;
  }

  // Parts the clubs that share a place. Returns whether some still do.
  refine(merit) {
    const { order, places, keys } = this;
    for (let club = 0; club < keys.length; club++) keys[club] = (places[club] << 20) - merit[club];
    for (let sorted = 1; sorted < order.length; sorted++) {
      const club = order[sorted];
      let at = sorted;
      for (; at && keys[order[at - 1]] > keys[club]; at--) order[at] = order[at - 1];
      order[at] = club;
    }
    let tied = false;
    for (let at = 0; at < order.length; at++) {
      const shares = at > 0 && keys[order[at]] === keys[order[at - 1]];
      places[order[at]] = shares ? places[order[at - 1]] : at;
      tied ||= shares;
    }
    return tied;
  }

  drawLots() {
    do for (let club = 0; club < this.merit.length; club++) this.merit[club] = random30Bits() >> 14;
    while (this.refine(this.merit));
  }

  own(measure) {
    if (measure in TOTALS) return this.totals[TOTALS[measure]];
    if (measure === "fewest_played") return this.totals[PLAYED].map((played) => -played);
    return measure === "points" ? this.points : measure === "rounding" ? this.rounding : this.placeAtSplit;
  }

  ofOpponents(measure) {
    const { hosts, visitors, scores } = this;
    const [theirs, merit] = [this.own(measure), this.merit.fill(0)];
    for (let row = 0; row < this.counted; row++) {
      if (scores[row] === UNPLAYED) continue;
      merit[hosts[row]] += theirs[visitors[row]];
      merit[visitors[row]] += theirs[hosts[row]];
    }
    return merit;
  }

  // It counts only once all of its matches are played.
  miniTable(measure) {
    const { hosts, visitors, scores, level, league, counted } = this;
    const [merit, unfinished] = [this.merit.fill(0), []];
    const earned = (scored, conceded, away, ifLevel) => {
      const level = league.draw * (ifLevel !== BOTH_FORFEIT) + league.shootout * (ifLevel === HOST_ON_PENALTIES + away);
      if (measure === "points") return scored > conceded ? league.win : scored === conceded ? level : 0;
      return measure === "goal_difference" ? scored - conceded : away || measure === "goals" ? scored : 0;
    };
    for (let row = 0, end = Math.max(counted, this.listed); row < end; row++) {
      if (level[hosts[row]] !== level[visitors[row]]) continue;
      if (scores[row] === UNPLAYED) unfinished.push(level[hosts[row]]);
      else if (row < counted) {
        merit[hosts[row]] += earned(homeGoals(scores[row]), awayGoals(scores[row]), false, this.ifLevel[row]);
        merit[visitors[row]] += earned(awayGoals(scores[row]), homeGoals(scores[row]), true, this.ifLevel[row]);
      }
    }
    return unfinished.length ? merit.map((earned, club) => (unfinished.includes(level[club]) ? 0 : earned)) : merit;
  }

  sharePlayOff(clubs, place) {
    const { order, places, standing, floor } = this;
    const at = this.groupStart[clubs[0]] + place;
    const [holder, chaser] = [order[at - 1], order[at]];
    if (place >= clubs.length || standing[holder] !== standing[chaser] || floor[holder] !== floor[chaser]) return;
    if (places[holder] === at - 1 && places[chaser] === at && this.sharing(at) === 1) places[chaser]--;
  }

  sharing(place) {
    return this.places.reduce((count, theirs) => count + (theirs === place), 0);
  }

  // In its group.
  placeOf(club) {
    return this.places[club] - this.groupStart[club];
  }

  // To compare clubs of different groups: the more, the better placed.
  meritOf(club) {
    const { clubs, groups, merit } = this.league;
    if (club >= clubs) return -(2 ** 62);
    if (groups.length === 1) return -this.places[club];
    return merit.reduce((sum, measure) => 1024 * sum + this.own(measure)[club], this.standing[club]);
  }
}

const carriedPoints = (split, points, floor) => (split.halved[floor] ? (points + split.roundsUp) >> 1 : points);
