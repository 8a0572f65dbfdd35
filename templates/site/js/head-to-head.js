"use strict";

// Called by head-to-head.js in the competition's folder. `shares[host][visitor]` are whole percents.
function startHeadToHead({ clubs, shares, fixtures, percents, figures }) {
  const form = document.getElementById("pairing");
  const opponent = document.getElementById("opponent");
  const link = document.getElementById("pairing-link");

  function fill(bar, parts) {
    parts.forEach((part, outcome) => {
      bar.children[outcome].style.setProperty("--p", part);
      bar.children[outcome].textContent = (bar.matches(".slim") ? figures : percents)[part];
    });
  }

  // Both bars are from the club's side: its win comes first, at home and away.
  function fillBoth(within, club, other) {
    const [atHome, away] = within.querySelectorAll(".bar");
    fill(atHome, shares[club][other]);
    if (away) fill(away, [...shares[other][club]].reverse());
  }

  function showFixture(note, fixture) {
    note.hidden = !fixture;
    if (fixture) [note.firstChild.href, note.firstChild.textContent, note.lastChild.textContent] = fixture;
  }

  function showPairing() {
    const chosen = { one: form.elements.one.value, other: form.elements.other.value };
    const result = document.getElementById("pairing-result");
    result.hidden = chosen.one === chosen.other;
    document.getElementById("same-club").hidden = !result.hidden;
    for (const name of result.querySelectorAll("[data-name]")) name.textContent = clubs[chosen[name.dataset.name]];
    fillBoth(result, chosen.one, chosen.other);
    const [atHome, away] = result.querySelectorAll("[data-fixture]");
    showFixture(atHome, fixtures[`${chosen.one} ${chosen.other}`]);
    showFixture(away, fixtures[`${chosen.other} ${chosen.one}`]);
    link.href = `#${new URLSearchParams({ club: clubs[chosen.one], opponent: clubs[chosen.other] })}`;
  }

  // The address holds names, which outlast a forecast.
  function followAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    for (const [field, name] of [["one", "club"], ["other", "opponent"]]) {
      if (clubs.includes(asked.get(name))) form.elements[field].value = clubs.indexOf(asked.get(name));
    }
    showPairing();
    if (!asked.has("club")) return;
    document.getElementById("no-pairing").hidden = ["club", "opponent"].every((name) => clubs.includes(asked.get(name)));
    document.getElementById("head-to-head").scrollIntoView();
  }

  function showOpponent() {
    document.getElementById("opponent-name").textContent = clubs[opponent.value];
    for (const row of document.querySelectorAll("#against [data-club]")) {
      row.hidden = row.dataset.club === opponent.value;
      fillBoth(row, row.dataset.club, opponent.value);
    }
  }

  form.addEventListener("change", () => {
    showPairing();
    document.getElementById("no-pairing").hidden = true;
    history.replaceState(null, "", link.href);
  });
  addEventListener("hashchange", followAddress);
  followAddress();
  opponent?.addEventListener("change", showOpponent);
}
