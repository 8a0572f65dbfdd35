// What the picks settle, as simulate/table/bounds.py, proofs.py and picks/settled.py.
// A set of outcomes is three bits: 1 for a home win, 2 for a draw and 4 for an away win.

const [ANY_OUTCOME, MOST_MATCHES_TO_ENUMERATE] = [7, 10];
const MARGINS = [[1, 1000], [0, 0], [-1000, -1]]; // the host's least and most, by outcome
const OUTCOMES_IN = range(8).map((set) => range(3).filter((outcome) => set & (1 << outcome)));

// The table with the exact scores in it, and the outcomes that each other match may still have.
function openTable(game, picks) {
  const isExact = (pick) => pick?.score != null && !(game.league.shootout && pick.outcome === 1);
  const table = new Table(game).standWith(picks.map((pick) => (isExact(pick) ? pick : null)));
  const matches = table.open.filter(({ row }) => table.scores[row] === UNPLAYED);
  const mayCountHalf = ({ index }) => game.matches[index].lap < game.league.laps.length - 1;
  const allowed = matches.map((match) => (picks[match.index] && !mayCountHalf(match) ? 1 << picks[match.index].outcome : ANY_OUTCOME));
  return { table, matches, allowed, enumerable: game.league.opponentsKnown && !matches.some(mayCountHalf) };
}

// The places that each club can still take in its group. A tie may go either way.
// `fewest` and `most` are points, or millions of them plus goal difference if that comes first.
class Bounds {
  constructor(open, allowed = open.allowed) {
    const { league, points, totals } = open.table;
    const standing = (points, goals) => (league.goalsComeFirst ? 1e6 * points + goals : points);
    Object.assign(this, open, { allowed });
    // At the least and at the most, for the host and the visitor, by outcome.
    this.gains = range(2).map((end) => {
      const gains = [league.win, league.draw + end * league.shootout, 0].map((points, outcome) => standing(points, MARGINS[outcome][end]));
      return [gains, [...gains].reverse()];
    });
    [this.fewest, this.most] = [Math.min, Math.max].map((extreme, end) => {
      const standings = Array.from(points, (own, club) => standing(own, totals[DIFFERENCE][club]));
      const gains = this.gains[end].map((side) => OUTCOMES_IN.map((outcomes) => extreme(...outcomes.map((each) => side[each]))));
      open.matches.forEach(({ host, visitor }, at) => {
        standings[host] += gains[0][allowed[at]];
        standings[visitor] += gains[1][allowed[at]];
      });
      return standings;
    });
    this.games = totals[PLAYED].slice();
    for (const { host, visitor } of open.matches) this.games[host]++, this.games[visitor]++;
  }

  rivals(club) {
    const { floor } = this.table;
    return range(floor.length).filter((rival) => rival !== club && floor[rival] === floor[club]);
  }

  // Best and worst.
  places(club) {
    const { split, floor, clubs } = this.table.league;
    if (!split || floor) return this.placesInLap(club);
    this.parts ??= range(clubs).map((each) => this.placesInLap(each).map((place) => split.floor[place]));
    const rivals = this.rivals(club);
    const [highest, lowest] = this.parts[club];
    const [above, below] = [rivals.filter((rival) => this.endsAbove(rival, club)), rivals.filter((rival) => this.endsAbove(club, rival))];
    return [Math.max(above.length, highest), Math.min(clubs - 1 - below.length, split.floor.lastIndexOf(lowest))];
  }

  endsAbove(club, rival) {
    const { split, win } = this.table.league;
    const mayBeIn = (each, first) => this.parts[each][0] <= first && first <= this.parts[each][1];
    const outOfReach = ([first, games]) =>
      !(mayBeIn(club, first) && mayBeIn(rival, first)) ||
      carriedPoints(split, this.fewest[club], first) > carriedPoints(split, this.most[rival], first) + win * games;
    return (this.fewest[club] > this.most[rival] || this.parts[club][1] <= this.parts[rival][0]) && split.parts.every(outOfReach);
  }

  placesInLap(club) {
    const { table, matches, allowed } = this;
    const within = (each) => table.floor[each] === table.floor[club];
    const theirs = range(matches.length).filter((at) => within(matches[at].host) || within(matches[at].visitor));
    if (!theirs.length) return [table.placeOf(club), table.placeOf(club) + table.sharing(table.places[club]) - 1];
    const free = theirs.filter((at) => OUTCOMES_IN[allowed[at]].length > 1);
    const searched = this.enumerable && free.length <= MOST_MATCHES_TO_ENUMERATE ? free : [];
    const [first, rivals] = [table.floor[club] - table.groupStart[club], this.rivals(club)];
    return [first + rivals.length - this.mostLevelOrBeyond(club, rivals, searched, -1), first + this.mostLevelOrBeyond(club, rivals, searched, 1)];
  }

  // How many rivals can, all at once, end at least as high as it (`sign` is 1) or as low (-1).
  mostLevelOrBeyond(club, rivals, searched, sign) {
    const [reach, least] = (sign > 0 ? [this.most, this.fewest] : [this.fewest, this.most]).map((all) => all.map((points) => sign * points));
    const standing = (all, each) => sign * this.table.asStanding(sign * all[each], this.games[each]);
    const mark = standing(least, club);
    const inDoubt = (each) => rivals.includes(each) && standing(least, each) < mark && mark <= standing(reach, each);
    // Any other match can go the way that suits the one rival in it that matters.
    const clashes = searched.filter((at) => inDoubt(this.matches[at].host) && inDoubt(this.matches[at].visitor));
    let found = 0;
    const search = (depth) => {
      const count = rivals.filter((rival) => standing(reach, rival) >= mark).length;
      if (count <= found || depth === clashes.length) return (found = Math.max(found, count));
      const { host, visitor } = this.matches[clashes[depth]];
      const outcomes = OUTCOMES_IN[this.allowed[clashes[depth]]];
      const gains = this.gains[+(sign > 0)];
      const before = [reach[host], reach[visitor]];
      const after = (side, outcome) => before[side] + sign * gains[side][outcome] - Math.max(...outcomes.map((each) => sign * gains[side][each]));
      for (const outcome of outcomes) {
        [reach[host], reach[visitor]] = [after(0, outcome), after(1, outcome)];
        search(depth + 1);
      }
      [reach[host], reach[visitor]] = before;
    };
    search(0);
    return found;
  }
}

// 1 when the first club of a known tie must win it, -1 when the other must, or else 0.
function sureSide({ heats, winner, better }, picks) {
  if (!heats || winner) return winner;
  const sides = heats.map((heat) => {
    let [least, most] = [heat.lead, heat.lead];
    for (const { side, match } of heat.games) {
      const pick = picks[match];
      const exact = pick?.score == null ? null : [homeGoals(pick.score) - awayGoals(pick.score)];
      const margins = (exact ?? MARGINS[pick?.outcome] ?? MARGINS.flat()).map((margin) => side * margin);
      least += Math.min(...margins);
      most += Math.max(...margins);
    }
    const level = pickedIfLevel(heat, picks) || better;
    return (2 * least + level > 0) - (2 * most + level < 0);
  });
  return [1, -1].find((side) => 2 * sides.filter((each) => each === side).length > heats.length) ?? 0;
}

// By seat, the least and the most depth that its holder can reach.
function spansOf({ rounds }, picks, canWin) {
  const spans = [];
  for (let depth = rounds.length - 1; depth >= 0; depth--) {
    for (const draw of rounds[depth].draws) {
      const won = draw.winners.flatMap((seat) => spans[seat] ?? [depth + 1]);
      const lost = draw.seats.length > 1 ? draw.losers.flatMap((seat) => spans[seat] ?? [depth]) : [];
      const sure = sureSide(draw, picks);
      const open = canWin || draw.seats.length % 2 ? [...won, ...lost] : lost;
      draw.seats.forEach((seat, line) => {
        const ends = !sure ? open : sure > 0 === (line === 0) ? won : lost;
        spans[seat] ??= [Math.min(...ends), Math.max(...ends)];
      });
    }
  }
  return spans;
}

// Returns a function of a club and an aim: the chance if it is settled, or else null.
function proofsOf(game, picks, knockouts) {
  const { league } = game;
  const open = league && openTable(game, picks);
  const bounds = open && new Bounds(open);
  const places = range(league?.clubs ?? 0).map((club) => bounds.places(club));
  const [usual, withoutWinning] = [true, false].map((canWin) => game.knockouts.map((each) => spansOf(each, picks, canWin)));
  const tableIsOver = open && !open.matches.length && !(league.split && !league.floor);

  function seatsFrom(club, place, number) {
    const { source, seatsAsThird } = knockouts[number];
    const own = source.places.find(([, at, group]) => at === place && league.groups[group].includes(club))?.[0];
    if (place !== source.best.place || !source.best.seats.length) return [own];
    // Once the table is over, only lots are left, and the simulation has drawn them every way.
    return tableIsOver ? [...seatsAsThird[club]].map((seat) => seat ?? own) : [...source.best.seats, own];
  }

  return (club, aim) => {
    const ways = new Set();
    const spans = game.withdrawn.length === 1 && game.withdrawn[0] === club ? withoutWinning : usual;
    const [best, worst] = places[club] ?? [ABSENT, ABSENT];
    for (let place = best; place <= worst; place++) {
      if (isWithin(place, aim.places) || aim.knockout === null) ways.add(isWithin(place, aim.places));
      else for (const seat of place === ABSENT ? [club] : seatsFrom(club, place, aim.knockout)) {
        const [least, most] = spans[aim.knockout][club] ?? spans[aim.knockout][seat] ?? [ABSENT, ABSENT];
        for (let depth = least; depth <= most; depth++) ways.add(isWithin(depth, aim.depths));
      }
    }
    return ways.size === 1 ? Number([...ways][0]) : null;
  };
}

const isWithin = (value, span) => span !== null && span[0] <= value && value <= span[1];
