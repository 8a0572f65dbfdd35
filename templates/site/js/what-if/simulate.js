// The answer to a set of picks, as `what_if` in simulate/outlook/whole.py. `game` comes from playable.py there.
// `picks` has null or { outcome, score, level } for each of its matches.

const FEWEST_SEASONS = 2_600; // so that no standard error is above one percentage point
const MOST_SEASONS = 20_000;
const WORK = 1_000_000; // in league matches: about a quarter of a second on a slow phone

function seasonsFor({ clubs, league, matches, knockouts, strengths }) {
  const ties = knockouts.flatMap(({ rounds }) => rounds.flatMap(({ draws }) => draws.flatMap(({ winners }) => winners)));
  const table = league ? 3 * league.clubs + (league.split?.fixtures.length ?? 0) : 0;
  const work = matches.length + table + clubs.length + 8 * ties.length + strengths.mean.length ** 2 / 80;
  return Math.max(FEWEST_SEASONS, Math.min(MOST_SEASONS, 200 * Math.round(WORK / work / 200)));
}

// It yields often, so that the page can go on answering the reader. `chances` are by key of an aim, and club.
function* simulate(game, picks, keys) {
  const strengths = new Strengths(game);
  for (const [index, pick] of picks.entries()) if (pick) yield strengths.learnFrom(pick, game.matches[index]);
  const table = game.league && new Table(game);
  const knockouts = game.knockouts.map((source) => new Knockout(game, source, table, strengths, picks));
  const aims = keys.map((key) => game.aims[key]);
  const counts = aims.map(() => new Int32Array(game.clubs.length));
  const seasons = seasonsFor(game);
  luck[0] = 1;
  for (let season = 0; season < seasons; season++) {
    strengths.startSeason(season % 2 === 1);
    table?.playSeason(strengths, picks);
    for (const knockout of knockouts) {
      const { effects, week } = strengths;
      const afterTable = knockouts.length > 1 && effects.slice();
      knockout.play();
      if (afterTable) Object.assign(strengths, { effects: afterTable, week });
    }
    aims.forEach((aim, at) => countAim(aim, counts[at], table, knockouts[aim.knockout]));
    if (season % 16 === 0) yield;
  }
  const proved = game.inDoubt ? () => null : proofsOf(game, picks, knockouts);
  yield;
  const unproved = (chance) => Math.min(Math.max(chance, 1e-9), 1 - 1e-9);
  const chances = aims.map((aim, at) => Array.from(counts[at], (count, club) => proved(club, aim) ?? unproved(count / seasons)));
  return { seasons, table: table?.standWith(picks), chances: Object.fromEntries(keys.map((key, at) => [key, chances[at]])) };
}

function countAim({ places, depths }, counts, table, knockout) {
  for (let club = 0; club < counts.length; club++) {
    const byPlace = places !== null && club < table.places.length && isWithin(table.placeOf(club), places);
    if (byPlace || (knockout && isWithin(knockout.depths[club], depths))) counts[club]++;
  }
}
