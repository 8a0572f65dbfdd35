// What the picks settle, with the knockouts counted, as simulate/prover/proofs.py.

const MARGINS = [[1, 1000], [0, 0], [-1000, -1]]; // the host's least and most, by outcome

// 1 when the first club of a known tie must win it, -1 when the other must, or else 0.
function sureSide({ aggregates, winner, better }, picks) {
  if (!aggregates || winner) return winner;
  const sides = aggregates.map((aggregate) => {
    let [least, most] = [aggregate.lead, aggregate.lead];
    for (const { side, match } of aggregate.games) {
      const pick = picks[match];
      const exact = pick?.score == null ? null : [homeGoals(pick.score) - awayGoals(pick.score)];
      const margins = (exact ?? MARGINS[pick?.outcome] ?? MARGINS.flat()).map((margin) => side * margin);
      least += Math.min(...margins);
      most += Math.max(...margins);
    }
    const level = pickedIfLevel(aggregate, picks) || better;
    return (2 * least + level > 0) - (2 * most + level < 0);
  });
  return [1, -1].find((side) => 2 * sides.filter((each) => each === side).length > aggregates.length) ?? 0;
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
  const prover = league && new Prover(game, picks);
  const places = range(league?.clubs ?? 0).map((club) => prover.places(club));
  const [usual, withoutWinning] = [true, false].map((canWin) => game.knockouts.map((each) => spansOf(each, picks, canWin)));
  const tableIsOver = prover && !prover.indices.length && !prover.split;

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
