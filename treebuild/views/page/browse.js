// Looking around: branches, the histogram, lists of secrets and their paths.

const SECRETS_AT_ONCE = 200;
const PATHS_AT_ONCE = 25;
const MOST_MATCHES = 12;

const OFF_TREE = "The game has left the tree";
const OVER = game.key ? "The answer is known" : "The game is won";

const isOpen = new Map();

function renderBranches(position) {
  const absent = position.isOver ? `${OVER}, so no branch is left.` : `${OFF_TREE}. Undo leads back to it.`;
  byId("branches-hint").textContent = inTree(position)
    ? `Each has its reply, the next ${terms.guess}, and what is still to go.`
    : absent;
  byId("branches").replaceChildren(inTree(position) ? branch(position.node, true) : "");
}

/** A branch gets its children when it is first opened, which keeps a large tree quick. */
function branch(node, isTop) {
  const label = [isTop ? "" : replyBadge(tree.reply[node]), word(tree.guess[node])];
  const found = (secrets) => (game.key ? [answerTag(secrets)] : joined(secrets.map(word), " "));
  if (!childrenOf[node].length && !game.key) {
    const outcome = tree.secrets[node] === 1 ? note("wins") : note("wins on ", ...found(tree.wins[node]));
    return element("div", { class: "leaf" }, ...label, outcome);
  }
  const summary = element("summary", {}, ...label, note(costText(node)), anagramTag(node));
  const details = element("details", {}, summary);
  const fill = () => {
    if (details.children.length > 1) return;
    const play = button({ class: "link", "data-node": node }, () => moveTo(positionAt(node)), "Play from here");
    const leaf = ([reply, secrets]) => element("div", { class: "leaf" }, replyBadge(reply), ...found(secrets));
    const children = childrenOf[node].map((child) => branch(child, false));
    details.append(element("div", { class: "below" }, isTop ? "" : play, ...children, ...endsAt(node).map(leaf)));
  };
  const key = `${node} ${isTop}`;
  summary.addEventListener("click", () => {
    fill();
    isOpen.set(key, !details.open);
  });
  details.open = isOpen.get(key) ?? (isTop && childrenOf[node].length <= 2 * MOST_REPLY_BUTTONS);
  if (details.open) fill();
  return details;
}

function renderHistogram(position) {
  const lengths = inTree(position) ? namesByLength(position.node) : [];
  const counts = [...lengths].map(([turn, names]) => [turn, names.length]);
  const most = Math.max(...counts.map(([, count]) => count));
  byId("lengths-hint").textContent = lengthsHint(position);
  byId("histogram").replaceChildren(...counts.map(([turn, count]) => bar(turn, count, count / most)));
  byId("worst").textContent = position.turns.length ? "Worst paths from here" : "Worst paths";
  byId("worst").hidden = !inTree(position);
}

function lengthsHint(position) {
  if (position.isOver) return `${OVER}, so no secret is left.`;
  if (!inTree(position)) return `${OFF_TREE}, so its figures no longer apply.`;
  const secrets = position.turns.length ? "secrets left" : "secrets";
  return `How many of the ${secrets} are ${terms.won} at each ${terms.guess}. Choose a bar to list them.`;
}

function bar(turn, count, share) {
  const fill = element("span", {});
  fill.style.width = `${100 * share}%`;
  const label = `${turnCount(turn)}: ${counted(count, "secret")}`;
  return button(
    { "data-show": `length:${turn}`, "aria-label": label },
    () => show(`length:${turn}`),
    element("span", { class: "turn" }, turn),
    element("span", { class: "bar" }, fill),
    element("span", {}, grouped(count)),
  );
}

function renderMatches(text) {
  const found = text ? secretsLike(text) : [];
  const hidden = found.length - MOST_MATCHES;
  byId("matches").replaceChildren(
    ...found.slice(0, MOST_MATCHES).map(secretButton),
    hidden > 0 ? note(`and ${grouped(hidden)} more`) : "",
    text && !found.length ? note("No secret has these letters in a row.") : "",
  );
}

/** Opens the secret that `text` is, or the only one that holds it. Several stay on show as they are. */
function find(text) {
  const found = secretsLike(text);
  const name = nameTyped(text, found) ?? (found.length === 1 ? found[0] : undefined);
  if (name !== undefined || !found.length) show(`secret:${name ?? text}`);
}

/** What `shown`, which is "worst", "left", "length:N", "secret:WORD" or "masked:N", holds at `position`. */
function resultOf(position, shown) {
  const [, kind, detail] = shown.match(/^([^:]*):?(.*)$/s);
  if (kind === "secret") return pathOfSecret(detail, true);
  if (kind === "masked") return game.masked[Number(detail)] && pathOfSecret(game.masked[Number(detail)], false);
  if (kind === "left" && !position.isOver) return secretList(position, shown, namesOf(position.secrets), "left");
  if (!inTree(position)) return undefined;
  if (kind === "worst") return worstPaths(position);
  const names = kind === "length" && namesByLength(position.node).get(Number(detail));
  return names ? secretList(position, shown, names.sort(), endedAt(Number(detail))) : undefined;
}

const endedAt = (turn) => `${terms.won} at ${terms.guess} ${turn}`;

function renderResult(result, shown) {
  byId("result").replaceChildren(...(result ?? []));
  for (const choice of byId("histogram").children) {
    choice.setAttribute("aria-pressed", choice.dataset.show === shown);
  }
}

/** The position that a list covers, unless that is the whole game. */
function scope({ turns }) {
  const written = turns.map(({ guess, reply }) =>
    element("span", { class: "played" }, word(guess), " ", replyBadge(reply)),
  );
  return turns.length ? hint("Only from the current position, after ", ...joined(written, ", "), ".") : "";
}

function secretList(position, shown, secrets, what) {
  const some = (count) => secrets.slice(0, count).map(secretButton);
  const key = `${shown} ${formatTurns(position.turns)}`;
  return [
    element("h3", {}, `${counted(secrets.length, "secret")} ${what}`),
    scope(position),
    inSteps(element("div", { class: "words" }), key, secrets.length, SECRETS_AT_ONCE, some),
  ];
}

function pathOfSecret(text, isTyped) {
  const name = nameTyped(text.trim(), allNames());
  if (isTyped && name) revealed.add(name);
  if (!name) return [element("h3", {}, (isTyped ? isolated : word)(text), " is not one of this tree's secrets")];
  const turns = gameAgainst(game.key ? hardestCases(ROOT).get(name) : name);
  const isUncertain = game.key?.subjects.some(([each, , , cases]) => each === name && cases.length > 1);
  return [
    element("h3", {}, word(name), ` takes ${isUncertain ? "up to " : ""}${turnCount(turns.length)}`),
    revealButton(name),
    hint(`The tree's ${isUncertain ? "longest " : ""}game against it, from the start.`),
    element("ol", { class: "turns" }, ...turnRows(turns)),
  ];
}

function worstPaths(position) {
  const played = position.turns.length;
  const turn = played + tree.worst[position.node];
  const hardest = secretsBelow(position.node).filter((secret) => lengthOf(secret) === turn);
  const ends = [...new Set(hardest.map((secret) => endingOf.get(secret)))];
  const games = ends.flatMap((node) => endsAt(node).map(([, secrets]) => secrets[0]));
  const some = (count) => mergedPaths(played, games.slice(0, count));
  const secrets = counted(namesOf(hardest).length, "secret");
  return [
    element("h3", {}, `The longest games${played ? " from here" : ""}: ${secrets}, ${endedAt(turn)}`),
    scope(position),
    inSteps(element("div", { id: "paths" }), position.node, games.length, PATHS_AT_ONCE, some),
  ];
}

/** A block for each secret's game, without the turns `played` or those that it shares with the block above. */
function mergedPaths(played, secrets) {
  let above = [];
  return secrets.map((secret) => {
    const turns = gameAgainst(secret);
    const shared = turns.findIndex(({ from, reply }, at) => from !== above[at]?.from || reply !== above[at].reply);
    above = turns;
    const lead = note(shared > played ? `as above up to ${terms.guess} ${shared}, then` : "");
    return element(
      "div",
      { class: "path" },
      element("p", { class: "row" }, ...namesOf(turns.at(-1).ends).map(secretButton), lead),
      element("ol", { class: "turns" }, ...turnRows(turns, Math.max(shared, played))),
    );
  });
}
