// What a table has settled for a club, and which results would settle more, as simulate/prover/claims.py.
// A claim is that a club ends in the first `line` places of its group if `above`, or else below them.

class Prover {
  // Exact scores count as results, and other picks as given outcomes.
  constructor(game, picks) {
    const { league } = game;
    const isExact = (pick) => pick?.score != null && !(league.shootout && pick.outcome === 1);
    this.table = new Table(game).standWith(picks.map((pick) => (isExact(pick) ? pick : null)));
    this.split = league.floor ? null : league.split;
    // For each of the prover's matches, its place among the game's.
    this.indices = range(game.matches.length).filter((index) => game.matches[index].phase !== null && !isExact(picks[index]));
    this.fixtures = new Set(range(this.indices.length).filter((match) => !league.vague.includes(this.indices[match])));
    const pairs = this.indices.map((index) => [game.matches[index].host, game.matches[index].visitor]);
    this.runIn = new RunIn(this.table, pairs, this.fixtures.size === pairs.length);
    this.start = this.runIn.anything;
    for (const match of this.fixtures) {
      const pick = picks[this.indices[match]];
      if (pick) this.start = this.runIn.limited(this.start, match, [OUTCOMES[pick.outcome]]);
    }
  }

  isSure(club, line, above = true) {
    const { table, runIn } = this;
    const part = this.partAcross(line);
    if (part && this.isSure(club, above ? part.first : part.first + part.size, above)) return true;
    if (!part && !runIn.section(club).some((each) => runIn.matchesOf[each].length)) {
      return above ? table.placeOf(club) + table.sharing(table.places[club]) <= line : table.placeOf(club) >= line;
    }
    return this.search(club, line, above).always(true, this.start);
  }

  // Returns the ways that make an open claim certain, and those with which the margins may decide it.
  *ways(club, line, above, matches, most) {
    const [chosen, search] = [new Set(matches.filter((match) => this.fixtures.has(match))), this.search(club, line, above)];
    const sure = yield* search.ways(chosen, most);
    if (!(search.isLastRound && search.allowance === null && chosen.size === this.fixtures.size)) return [sure, []];
    const alive = yield* this.search(club, line, !above).ways(chosen, most, false);
    return [sure, alive.map((way) => search.unsurePart(way)).filter((way) => way?.size)];
  }

  partAcross(line) {
    return this.split?.parts.find(({ first, size }) => first < line && line < first + size);
  }

  search(club, line, above) {
    const { runIn, start, fixtures, table } = this;
    const [clubs, first] = [runIn.section(club), table.floor[club] - table.groupStart[club]];
    return new Search({
      ...{ runIn, start, fixtures, club, above },
      rivals: clubs.filter((rival) => rival !== club),
      tooMany: above ? line - first : first + clubs.length - line,
      playOff: !this.split && table.league.playOffs.includes(line),
      allowance: this.partAcross(line)?.mostMadeUp ?? null,
    });
  }

  // The best and the worst place that the club is not proved to miss, from 0.
  places(club) {
    let best = this.table.floor[club] - this.table.groupStart[club];
    let end = best + this.runIn.section(club).length;
    while (end - best > 1 && this.isSure(club, end - 1)) end--;
    while (end - best > 1 && this.isSure(club, best + 1, false)) best++;
    return [best, end - 1];
  }
}
