// The reader's picks: the controls that make them, and the address that holds them.
// After "#", a match's id is 0, 1 or 2 for its outcome, or a score such as 2-1. An "h" or an "a" after
// that says who goes through if the tie ends level.

const MOST_PICKED_GOALS = 20;
const LEVEL_MARKS = ["h", "", "a"];

function readPick(text) {
  const [found, home, away, outcome, mark] = /^(?:(\d\d?)-(\d\d?)|([012]))([ha]?)$/.exec(text) ?? [];
  if (!found || home > MOST_PICKED_GOALS || away > MOST_PICKED_GOALS) return null;
  const score = outcome ? null : scoreOf(Number(home), Number(away));
  return { outcome: outcome ? Number(outcome) : outcomeOf(score), score, level: mark ? LEVEL_MARKS.indexOf(mark) : null };
}

const writePick = ({ outcome, score, level }) =>
  (score === null ? outcome : `${homeGoals(score)}-${awayGoals(score)}`) + (LEVEL_MARKS[level] ?? "");
const outcomePick = (outcome) => ({ outcome, score: null, level: null });

const byId = (id) => document.getElementById(id);
const filled = (sentence, values) => sentence.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const element = (tag, text = "") => Object.assign(document.createElement(tag), { textContent: text });

// The matches after which a tie may be level and go to extra time or penalties.
function decidingMatches({ knockouts }) {
  const rounds = knockouts.flatMap(({ rounds }) => rounds).filter((round) => !round.betterGoesThrough);
  const aggregates = rounds.flatMap(({ draws }) => draws).flatMap(({ aggregates }) => aggregates ?? []);
  return new Map(aggregates.filter(({ replay }) => !replay).map(({ games, lead }) => [games.at(-1)?.match, games.length === 1 && !lead]));
}

// Draws the matches that the reader has chosen to see. `change` is called after it has changed `picks`.
function pickList({ game, rounds, percents, words }, picks, change) {
  const [list, chooser, exact] = [byId("matches"), byId("shown"), byId("exact")];
  const everyMatch = rounds.flatMap((round) => round.matches);
  const deciding = decidingMatches(game);
  let [shown, refreshers] = [[], []];

  function matchControls(index) {
    const { id, host, visitor, shares } = game.matches[index];
    const names = [game.clubs[host], null, game.clubs[visitor]];
    const row = byId("pick").content.firstElementChild.cloneNode(true);
    const [buttons, goals, level] = [row.querySelectorAll("button"), [...row.querySelectorAll("input")], row.querySelector("select")];
    const choose = (pick) => {
      picks[index] = pick && { ...pick, level: level.value ? Number(level.value) : null };
      change();
    };
    row.querySelector("legend").textContent = `${names[0]} – ${names[2]}`;
    buttons.forEach((button, outcome) => {
      button.name = id;
      button.prepend(names[outcome] ?? "");
      button.querySelector("small").textContent = percents[shares[outcome]];
      button.addEventListener("click", () => choose(picks[index]?.outcome === outcome ? null : outcomePick(outcome)));
    });
    const fault = row.querySelector("[role=alert]");
    const checkScore = (leaving) => {
      const typed = goals.filter(({ value, validity }) => value || validity.badInput);
      const wrong = goals.filter((input) => !input.validity.valid || (leaving && typed.length && !typed.includes(input)));
      for (const input of goals) input.ariaInvalid = wrong.includes(input);
      fault.textContent = wrong.length ? words.badScore : "";
    };
    goals.forEach((input, side) => {
      input.ariaLabel = filled(words.goals, { club: names[2 * side] });
      level.options[side + 1].textContent = names[2 * side];
      input.addEventListener("input", () => {
        checkScore(false);
        const pick = readPick(goals.map(({ valueAsNumber }) => valueAsNumber).join("-"));
        if (pick || picks[index]?.score != null) choose(pick);
      });
      input.addEventListener("blur", ({ relatedTarget }) => checkScore(!goals.includes(relatedTarget)));
    });
    level.addEventListener("change", () => choose(picks[index]));
    let drawn;
    refreshers.push(() => {
      const pick = picks[index];
      const score = pick?.score ?? null;
      buttons.forEach((button, outcome) => (button.ariaPressed = pick?.outcome === outcome));
      // What is not yet a score stays until the match is picked in some other way.
      if (pick !== drawn && !goals.includes(document.activeElement)) {
        [goals[0].value, goals[1].value] = score === null ? ["", ""] : [homeGoals(score), awayGoals(score)];
        checkScore(false);
      }
      drawn = pick;
      goals[0].parentElement.hidden = fault.hidden = !exact.checked;
      level.value = pick?.level ?? "";
      level.parentElement.hidden = !pick || !deciding.has(index) || (deciding.get(index) && pick.outcome !== 1);
    });
    return row;
  }

  function draw() {
    const [kind, number] = chooser.value.split(" ");
    const plays = (index) => [game.matches[index].host, game.matches[index].visitor].includes(Number(number));
    shown = kind === "round" ? rounds[number].matches : everyMatch.filter(kind === "club" ? plays : (index) => kind === "all" || picks[index]);
    refreshers = [];
    list.replaceChildren(
      ...shown.flatMap((index, at) => {
        const { day } = game.matches[index];
        return [...(day && day !== game.matches[shown[at - 1]]?.day ? [element("h3", day)] : []), matchControls(index)];
      }),
    );
    byId("next-round").hidden = kind !== "round" || Number(number) + 1 === rounds.length;
    refresh();
  }

  const refresh = () => refreshers.forEach((each) => each());
  const playing = new Set(everyMatch.flatMap((index) => [game.matches[index].host, game.matches[index].visitor]));
  const clubs = [...playing].sort((one, other) => game.clubs[one].localeCompare(game.clubs[other], document.documentElement.lang));
  const [roundOptions, clubOptions] = chooser.querySelectorAll("optgroup");
  roundOptions.append(...rounds.map(({ label }, at) => new Option(label, `round ${at}`)));
  clubOptions.append(...clubs.map((club) => new Option(game.clubs[club], `club ${club}`)));
  chooser.value = rounds.length ? "round 0" : "picked";
  chooser.addEventListener("change", draw);
  exact.addEventListener("change", refresh);
  byId("next-round").addEventListener("click", () => {
    chooser.selectedIndex++;
    draw();
    chooser.focus();
  });
  draw();

  // After picks that were made elsewhere, in matches that may be out of sight.
  function reveal() {
    exact.checked ||= picks.some((pick) => pick?.score != null);
    if (picks.some((pick, index) => pick && !list.querySelector(`[name="${game.matches[index].id}"]`))) {
      if (picks.filter(Boolean).length <= 2 * game.clubs.length) chooser.value = "picked";
    }
    draw();
  }
  return { refresh, reveal, shown: () => shown };
}
