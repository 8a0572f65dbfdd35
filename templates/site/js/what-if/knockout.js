// Draws and ties, as simulate/knockout. A seat is a number, and a club's own seat has the club's number.

const [WEEKS_A_ROUND, LOG_EXTRA_TIME, ABSENT] = [2, Math.log(1 / 3), -1];

// 1 when the tie's first club is picked to go through if they end level, -1 for the other, or else 0.
function pickedIfLevel({ games, replay }, picks) {
  const level = replay ? null : picks[games.at(-1)?.match]?.level;
  return level == null ? 0 : games.at(-1).side * (1 - level);
}

class Knockout {
  constructor(game, source, table, strengths, picks) {
    Object.assign(this, { game, source, table, strengths, picks });
    this.holders = Int32Array.from(range(source.seats));
    this.depths = new Int8Array(game.clubs.length);
    this.seatsAsThird = game.clubs.map(() => new Set()); // that each club has had; `undefined` when it went out
  }

  play() {
    const { source, holders, depths } = this;
    depths.fill(ABSENT);
    if (this.table) this.seatTable();
    let winner;
    source.rounds.forEach((round, depth) => {
      for (const draw of round.draws) {
        const lines = draw.seats.map((seat) => holders[seat]);
        for (const club of lines) depths[club] = depth;
        (draw.aggregates ? [lines] : this.drawn(lines, draw)).forEach((pair, at) => {
          if (pair.length === 2 && !draw.aggregates && !this.firstHosts(pair, round)) pair.reverse();
          const won = pair.length === 1 || (draw.winner ? draw.winner > 0 : this.firstWins(pair, round, draw));
          winner = holders[draw.winners[at]] = won ? pair[0] : pair[1];
          holders[draw.losers[at]] = won ? pair.at(-1) : pair[0];
        });
      }
      if (round.draws.some((draw) => !draw.winner)) this.strengths.later(WEEKS_A_ROUND);
    });
    depths[winner] = source.rounds.length;
  }

  seatTable() {
    const { table, holders } = this;
    const { groups, implied } = table.league;
    const { places, best } = this.source;
    const placed = (place, group) => table.order[table.groupStart[groups[group][0]] + place];
    for (const [seat, place, group] of places) holders[seat] = placed(place, group);
    if (!best.seats.length) return;
    const thirds = groups.map((_, group) => placed(best.place, group));
    const merits = thirds.map((club) => 2 * table.meritOf(club) + (implied?.[club] != null));
    const ranked = range(groups.length);
    shuffle(ranked);
    const through = ranked.sort((one, other) => merits[other] - merits[one]).slice(0, best.seats.length);
    const slots = best.slots[through.reduce((sum, group) => sum + (1 << group), 0)] ?? through;
    slots.forEach((group, slot) => (holders[best.seats[slot]] = thirds[group]));
    thirds.forEach((club, group) => this.seatsAsThird[club].add(best.seats[slots.indexOf(group)]));
  }

  meritOf(club) {
    return this.table ? this.table.meritOf(club) : -this.game.seeding[club];
  }

  // Pairs, and one club alone if it has a bye.
  drawn(lines, { pots, kind }) {
    const [half, bye] = [lines.length >> 1, lines.length & 1];
    if (pots === 1 && kind === "open") shuffle(lines);
    else if (pots === 1) lines.sort((one, other) => this.meritOf(other) - this.meritOf(one));
    if (kind !== "reseeded" && (pots === 2 || kind === "seeded")) shuffle(lines, bye + half);
    const pairs = [];
    for (let at = 0; at < half; at++) pairs.push([lines[bye + at], lines.at(kind === "reseeded" ? -1 - at : at - half)]);
    if (bye) pairs.push([lines[0]]);
    return pairs;
  }

  // In the first match.
  firstHosts([one, other], { host, hostsFromTier, legs }) {
    const { tiers } = this.game;
    const gap = host === "better" ? this.meritOf(one) - this.meritOf(other) : 0;
    const byRule = hostsFromTier && Math.max(tiers[one], tiers[other]) >= hostsFromTier && tiers[one] !== tiers[other];
    const favoured = byRule ? tiers[one] > tiers[other] : gap ? gap > 0 : host === "first" || coin();
    return favoured === (legs === 1);
  }

  firstWins(pair, round, draw) {
    const { withdrawn } = this.game;
    if (withdrawn.includes(pair[0]) !== withdrawn.includes(pair[1])) return withdrawn.includes(pair[1]);
    const aggregates = draw.aggregates ?? round.aggregates;
    let won = 0;
    for (const aggregate of aggregates) {
      const { games, replay } = aggregate;
      let { lead } = aggregate;
      for (const game of games) lead += this.margin(pair, game, draw, this.picks[game.match]);
      if (!lead && replay) lead = this.margin(pair, replay, draw, null);
      lead ||= pickedIfLevel(aggregate, this.picks);
      if (!lead && round.betterGoesThrough) lead = this.meritOf(pair[0]) >= this.meritOf(pair[1]) ? 1 : -1;
      const last = replay ?? games.at(-1);
      if (!lead && last && round.extraTime) lead = this.margin(pair, last, draw, null, LOG_EXTRA_TIME);
      won += lead ? lead > 0 : coin();
    }
    return 2 * won > aggregates.length;
  }

  margin(pair, { side, neutral, match }, draw, pick, logLength) {
    const shift = logLength ? undefined : this.game.matches[match]?.shift;
    const score = this.strengths.play(pair[+(side < 0)], pair[+(side > 0)], neutral, Boolean(draw.aggregates), pick, shift, logLength);
    return side * (homeGoals(score) - awayGoals(score));
  }
}
