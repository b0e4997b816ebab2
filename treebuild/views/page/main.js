// The address is the state: `#after=sport=2+spore=3&guess=pearl&show=worst`. Every action goes
// through it, so Back and Forward work, and they return to the `place` at which an address was left.

let state = {};
const places = new Map();

function readAddress() {
  if (!location.hash) return { position: positionAt(start.node), shown: start.show };
  const query = new URLSearchParams(location.hash.slice(1));
  const [turns, shown] = [query.get("after") ?? "", query.get("show") ?? ""];
  const { position, fault } = parseTurns(positionAt(ROOT), turns, query.has("full"));
  if (fault) {
    const warning = `The link's game stops before ${fault.turn}. ${fault.why}`;
    return { position, shown, warning, offer: widenButton(positionAt(ROOT), turns, fault) };
  }
  const own = query.get("guess") ? spelled(query.get("guess")) : undefined;
  const why = own !== undefined && refusal(position, own);
  if (why) return { position, shown, warning: `The link's ${terms.guess} is left out. ${why}` };
  if (query.has("marks") && !position.isOver) {
    const guess = own ?? advised(position);
    const marks = marksOf(guess, query.get("marks"));
    if (marks) entry(marksMade, marksKey(position, guess), () => marks);
  }
  return { position, shown, own };
}

function addressOf(position, own, shown) {
  const query = new URLSearchParams({ after: formatTurns(position.turns) });
  if (position.isWide) query.set("full", "1");
  if (own !== undefined) query.set("guess", own);
  const marks = !position.isOver && marksMade.get(marksKey(position, own ?? advised(position)));
  if (marks) query.set("marks", marks.join(""));
  if (shown) query.set("show", shown);
  return `#${query.toString().replace(/%3D|%2C|%3A/g, decodeURIComponent)}`;
}

function writeAddress(position, own, shown) {
  notePlace();
  location.hash = addressOf(position, own, shown);
  render();
}

/** Puts new marks into the address, so that a reload keeps them. They are no step for Back. */
function rewriteAddress() {
  history.replaceState(null, "", addressOf(state.position, state.own, state.shown));
  state.address = location.hash;
}

/** Draws again only the panels that the address changes. */
function render() {
  const { position, own, shown, warning = "", offer = "" } = readAddress();
  const turns = formatTurns(position.turns);
  const result = resultOf(position, shown);
  const lacking = shown && !result ? `The link asks to show “${shown}”, which this position does not have.` : "";
  byId("notice").replaceChildren(`${warning} ${lacking}`.trim(), " ", offer);
  byId("notice").hidden = !warning && !lacking;
  if (turns !== state.turns || own !== state.own) renderPlay(position, own);
  if (turns !== state.turns) {
    renderBranches(position);
    renderHistogram(position);
  }
  renderResult(result, shown);
  state = { address: location.hash, position, turns, own, shown };
}

function renderAgain() {
  state = {};
  render();
  renderMatches(byId("secret").value.trim());
}

function moveTo(position, guess) {
  const own = guess === undefined || guess === advised(position) ? undefined : guess;
  const stays = !state.shown.startsWith("length:") && resultOf(position, state.shown);
  writeAddress(position, own, stays ? state.shown : "");
  byId("prompt").focus({ preventScroll: true });
  revealTurn();
}

function show(shown) {
  writeAddress(state.position, state.own, shown);
  revealResult();
}

function revealTurn() {
  const fits = byId("turn").offsetHeight < innerHeight;
  byId("turn").scrollIntoView({ block: fits ? "nearest" : "start" });
}

function revealResult() {
  byId("result").focus({ preventScroll: true });
  const heading = byId("result").firstChild;
  const { top } = heading.getBoundingClientRect();
  if (top < 0 || top > 0.75 * innerHeight) heading.scrollIntoView({ block: "center" });
}

/** Shows what a link points at, unless it has a warning to show. */
function revealLink() {
  if (state.shown && byId("notice").hidden) revealResult();
  else if (location.hash || state.position.turns.length) revealTurn();
}

function notePlace() {
  const { activeElement: focused } = document;
  const control = { panel: focused.closest("[id]")?.id, data: JSON.stringify(focused.dataset) };
  places.set(state.address, { top: scrollY, branchesLeft: byId("branches").scrollLeft, control });
}

function returnTo({ top, branchesLeft, control }) {
  const controls = byId(control.panel)?.querySelectorAll("button") ?? [];
  [...controls].find(({ dataset }) => JSON.stringify(dataset) === control.data)?.focus({ preventScroll: true });
  byId("branches").scrollLeft = branchesLeft;
  scrollTo(0, top);
}

function followAddress() {
  if (state.address === location.hash) return;
  notePlace();
  render();
  if (places.has(state.address) && byId("notice").hidden) returnTo(places.get(state.address));
  else revealLink();
}

function onSubmit(form, input, use) {
  byId(form).addEventListener("submit", (event) => {
    event.preventDefault();
    const text = byId(input).value.trim();
    if (text) use(text);
  });
}

byId("undo").addEventListener("click", () => {
  undo(state.position, state.own);
  if (!byId("undo").disabled) byId("undo").focus({ preventScroll: true });
});
byId("restart").addEventListener("click", () => {
  marksMade.clear();
  revealed.clear();
  state.turns = undefined;
  moveTo(positionAt(ROOT));
});
byId("worst").addEventListener("click", () => show("worst"));
byId("secret").addEventListener("input", (event) => renderMatches(event.target.value.trim()));
onSubmit("search", "secret", find);
onSubmit("own", "own-guess", (text) => playTyped(state.position, state.own, text));
if (game.named) for (const name of listedWords) byId("names").append(new Option(name));
byId("no-own").hidden = canScore;
history.scrollRestoration = "manual";
addEventListener("hashchange", followAddress);
render();
revealLink();
