// Ties the what-if page together.

const SLICE_MS = 16;

// Returns a function that runs a generator a slice at a time, and abandons the one before.
function inSlices(busy) {
  const { port1, port2 } = new MessageChannel(); // quicker than a timer, which waits 4 ms
  let waiting = false;
  let steps;
  port1.onmessage = () => {
    const end = performance.now() + SLICE_MS;
    let done;
    do ({ done } = steps.next());
    while (!done && performance.now() < end);
    waiting = !done;
    if (done) busy.removeAttribute("aria-busy");
    else port2.postMessage(null);
  };
  return (work) => {
    steps = work;
    busy.ariaBusy = true;
    if (!waiting) port2.postMessage(null);
    waiting = true;
  };
}

// Called by what-if.js in the competition's folder.
function startWhatIf(data) {
  const { game, columns, goals, words } = data;
  const picks = game.matches.map(() => null);
  const showOutlook = outlookView(data);
  const list = pickList(data, picks, change);
  const run = inSlices(byId("outlook"));

  function* answer() {
    const picked = picks.filter(Boolean).length;
    const found = picked ? yield* simulate(game, [...picks], Object.keys(columns)) : null;
    yield;
    showOutlook(found, picked);
    runNeeds?.(needs());
  }

  const needs = needsView(data, picks, (way) => {
    for (const { index, outcomes } of way) picks[index] = outcomePick(outcomes.includes(1) ? 1 : outcomes[0]);
    change();
    list.reveal();
    aimChooser.focus();
  });
  const [clubChooser, aimChooser] = [byId("need-club"), byId("need-line")];
  const runNeeds = byId("ways") && inSlices(byId("ways"));
  let aimIsChosen = false; // by the reader, who may then ask it of one club after another
  aimChooser?.addEventListener("change", () => (aimIsChosen = true));
  clubChooser?.addEventListener("change", () => aimIsChosen || aimAtNearestLine());
  byId("needs")?.addEventListener("change", () => (save(), runNeeds(needs())));

  // The one that the club is closest to, of those that are still open to it.
  function aimAtNearestLine() {
    if (!clubChooser.value) return;
    const place = document.querySelector(`[data-club="${clubChooser.value}"] .place`).dataset.value;
    const [best, worst] = new Prover(game, picks).places(Number(clubChooser.value));
    const isOpen = ({ line, play_off: playOff }) => best < (playOff?.line ?? line) && line <= worst;
    const distance = (goal) => Math.abs(goal.line - place + 0.5) + (isOpen(goal) ? 0 : game.clubs.length);
    aimChooser.value = ascending(goals, distance)[0].key;
  }

  function change() {
    save();
    byId("played-since").hidden = true;
    show();
  }

  function save() {
    const written = picks.flatMap((pick, index) => (pick ? [[game.matches[index].id, writePick(pick)]] : []));
    if (clubChooser?.value) written.push(["club", game.clubs[clubChooser.value]], ["aim", aimChooser.value]);
    history.replaceState(null, "", `#${new URLSearchParams(written)}`);
  }

  function show() {
    list.refresh();
    byId("clear").disabled = !picks.some(Boolean);
    byId("share").textContent = words.share;
    byId("ways")?.setAttribute("aria-busy", true);
    run(answer());
  }

  function load() {
    const wanted = new Map([...new URLSearchParams(location.hash.slice(1))].filter(([, pick]) => pick));
    // A link to a part of the page, such as the skip link, has taken the place of the picks.
    if (location.hash && !wanted.size) return save();
    const [club, aim] = [game.clubs.indexOf(wanted.get("club")), wanted.get("aim")];
    for (const name of ["club", "aim"]) wanted.delete(name);
    game.matches.forEach(({ id }, index) => (picks[index] = readPick(wanted.get(id))));
    byId("played-since").hidden = picks.filter(Boolean).length === wanted.size;
    if (clubChooser?.querySelector(`[value="${club}"]`)) {
      clubChooser.value = club;
      aimIsChosen = goals.some(({ key }) => key === aim);
      if (aimIsChosen) aimChooser.value = aim;
      else aimAtNearestLine();
    }
    list.reveal();
    show();
  }

  byId("favourites").addEventListener("click", () => {
    for (const index of list.shown()) picks[index] ??= outcomePick(game.matches[index].favourite);
    change();
  });
  byId("clear").addEventListener("click", () => {
    picks.fill(null);
    change();
    list.reveal();
    byId("favourites").focus();
  });
  byId("share").addEventListener("click", async ({ target }) => {
    save();
    try {
      await navigator.clipboard.writeText(location.href);
      target.textContent = words.copied;
    } catch {
      prompt(words.share, location.href); // the clipboard is closed to pages served over plain HTTP
    }
  });
  addEventListener("hashchange", load);
  if (runNeeds) aimAtNearestLine();
  show();
  load();
}
