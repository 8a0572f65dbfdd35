// "What do we need?": the prover's answer for one club and aim, in words.

const [WAYS_SHOWN, WAYS_EARLIER, LONG_WAY] = [6, 2, 8];

// Whether the club is `sure` of the first `line` places or they are `impossible`, and else its `ways` and
// the ways that leave it to the `margins`. A way lists needs: { club, opponent, index, results, outcomes }.
function* needsOf(game, picks, club, line) {
  const prover = new Prover(game, picks);
  const [sure, impossible] = [true, false].map((above) => prover.isSure(club, line, above));
  const pickable = range(prover.indices.length).filter((match) => game.matches[prover.indices[match]].id);
  const { isLastRound, allowance, playOff } = prover.search(club, line, true);
  const most = isLastRound ? WAYS_SHOWN + 1 : WAYS_EARLIER;
  const found = sure || impossible ? [[], []] : yield* prover.ways(club, line, true, pickable, most);

  // A result is told from the side of the club itself, or of the rival that must slip.
  function need([match, outcomes]) {
    const [pair, sides] = [prover.runIn.matches[match], outcomes.map(({ side }) => side)];
    const away = pair.includes(club) ? pair[1] === club : sides.includes(1) && !sides.includes(-1);
    const results = [..."WDL"].filter((_, at) => sides.includes(away ? at - 1 : 1 - at)).join("");
    return { club: pair[+away], opponent: pair[+!away], index: prover.indices[match], results, outcomes: sides.map((side) => 1 - side) };
  }
  const [ways, margins] = found.map((each) => each.map((way) => ascending([...way].map(need), (each) => each.club !== club)));
  const onlyMargins = isLastRound && !playOff && allowance === null && pickable.length === prover.indices.length;
  return { sure, impossible, ways, margins, onlyMargins, decider: playOff };
}

// Returns a generator function that draws the answer. `apply` is called with a way that the reader picks.
function needsView({ game, goals, words }, picks, apply) {
  const listing = new Intl.ListFormat(document.documentElement.lang);

  function wayInWords(way) {
    const sentences = way.map(({ club, results }) => {
      const alike = ascending(way.filter((need) => need.club === club && need.results === results), (need) => need.index);
      const opponents = listing.format(alike.map(({ opponent }) => game.clubs[opponent]));
      return filled(words.needs[results], { club: game.clubs[club], opponents });
    });
    const [row, button] = [element("div"), Object.assign(element("button", words.apply), { type: "button", className: "button" })];
    button.addEventListener("click", () => apply(way));
    row.append(element("p", [...new Set(sentences)].join(" ")), button);
    return row;
  }

  function listed(ways, one, several) {
    const shown = ways.filter((way, at) => at < (way.length > LONG_WAY ? 1 : WAYS_SHOWN));
    const more = shown.length < ways.length ? [element("p", words.more)] : [];
    return shown.length ? [element("p", shown.length > 1 ? several : one), ...shown.map(wayInWords), ...more] : [];
  }

  function inWords({ sure, impossible, ways, margins, onlyMargins, decider }) {
    if (sure || impossible) return [element("p", sure ? words.sure : words.lost)];
    const close = decider ? listed(margins, words.decider, words.decider) : listed(margins, words.margin, words.margins);
    const lines = [...listed(ways, words.way, words.ways), ...close];
    return lines.length ? lines : [element("p", onlyMargins ? words.onlyMargins : words.noWay)];
  }

  function* answer(club, { line, play_off: playOff }) {
    const direct = yield* needsOf(game, [...picks], club, line);
    if (!playOff || direct.sure) return inWords(direct);
    const second = yield* needsOf(game, [...picks], club, playOff.line);
    if (second.impossible) return inWords(second);
    const fallback = second.sure ? [element("p", playOff.sure)] : [element("h3", playOff.heading), ...inWords(second)];
    if (direct.impossible) return [element("p", playOff.only), ...(second.sure ? [] : fallback)];
    const outright = [element("h3", playOff.outright), ...inWords(direct)];
    return second.sure ? [...fallback, ...outright] : [...outright, ...fallback];
  }

  return function* () {
    const club = byId("need-club").value;
    byId("ways").replaceChildren(...(club ? yield* answer(Number(club), goals[byId("need-line").selectedIndex]) : []));
  };
}
