// Looking around: branches, the histogram, lists of secrets and their paths.

const SECRETS_AT_ONCE = 200;
const PATHS_AT_ONCE = 25;
const MOST_MATCHES = 12;

const OFF_TREE = "The game has left the tree";

const isOpen = new Map();

function renderBranches(position) {
  const absent = position.won ? "The game is won, so no branch is left." : `${OFF_TREE}. Undo leads back to it.`;
  byId("branches-hint").textContent = inTree(position)
    ? "Each has its reply, the next guess, and the guesses still to go."
    : absent;
  byId("branches").replaceChildren(inTree(position) ? branch(position.node, true) : "");
}

/** A branch gets its children when it is first opened, which keeps a large tree quick. */
function branch(node, isTop) {
  const label = [isTop ? "" : replyBadge(tree.reply[node]), word(tree.guess[node])];
  const wins = () => joined(tree.wins[node].map(word), " ");
  if (!childrenOf[node].length) {
    const outcome = tree.secrets[node] === 1 ? note("wins") : note("wins on ", ...wins());
    return element("div", { class: "leaf" }, ...label, outcome);
  }
  const summary = element("summary", {}, ...label, note(costText(node)), anagramTag(node));
  const details = element("details", {}, summary);
  const fill = () => {
    if (details.children.length > 1) return;
    const play = button({ class: "link", "data-node": node }, () => moveTo(positionAt(node)), "Play from here");
    const win = element("div", { class: "leaf" }, replyBadge(WIN), ...wins());
    const children = childrenOf[node].map((child) => branch(child, false));
    details.append(
      element("div", { class: "below" }, isTop ? "" : play, ...children, tree.wins[node].length ? win : ""),
    );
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
  const endings = inTree(position) ? endingsByTurn(position.node) : [];
  const counts = [...endings].map(([turn, nodes]) => [turn, secretsWonAt(nodes).length]);
  const most = Math.max(...counts.map(([, count]) => count));
  byId("lengths-hint").textContent = lengthsHint(position);
  byId("histogram").replaceChildren(...counts.map(([turn, count]) => bar(turn, count, count / most)));
  byId("worst").textContent = position.turns.length ? "Worst paths from here" : "Worst paths";
  byId("worst").hidden = !inTree(position);
}

function lengthsHint(position) {
  if (position.won) return "The game is won, so no secret is left.";
  if (!inTree(position)) return `${OFF_TREE}, so its figures no longer apply.`;
  return `How many of the secrets ${position.turns.length ? "left " : ""}are won at each guess. Choose a bar to list them.`;
}

function bar(turn, count, share) {
  const fill = element("span", {});
  fill.style.width = `${100 * share}%`;
  const label = `${counted(turn, "guess", "guesses")}: ${counted(count, "secret")}`;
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

/** What `shown`, which is "worst", "left", "length:N" or "secret:WORD", holds at `position`. */
function resultOf(position, shown) {
  const [, kind, detail] = shown.match(/^([^:]*):?(.*)$/s);
  if (kind === "secret") return pathOfSecret(detail);
  if (kind === "left" && !position.won) return secretList(position, shown, position.secrets, "left");
  if (!inTree(position)) return undefined;
  if (kind === "worst") return worstPaths(position);
  const endings = kind === "length" && endingsByTurn(position.node).get(Number(detail));
  return endings
    ? secretList(position, shown, secretsWonAt(endings).sort(), `won at guess ${Number(detail)}`)
    : undefined;
}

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

function pathOfSecret(text) {
  const secret = spelled(text);
  if (!endingOf.has(secret)) return [element("h3", {}, isolated(text), " is not one of this tree's secrets")];
  const turns = gameWonAt(endingOf.get(secret));
  return [
    element("h3", {}, isolated(secret), ` takes ${counted(turns.length, "guess", "guesses")}`),
    hint("The tree's game against it, from the start."),
    element("ol", { class: "turns" }, ...turnRows(turns)),
  ];
}

function worstPaths(position) {
  const [turn, endings] = [...endingsByTurn(position.node)].at(-1);
  const hardest = counted(secretsWonAt(endings).length, "secret");
  const played = position.turns.length;
  const some = (count) => mergedPaths(played, endings.slice(0, count));
  return [
    element("h3", {}, `The longest games${played ? " from here" : ""}: ${hardest}, won at guess ${turn}`),
    scope(position),
    inSteps(element("div", { id: "paths" }), position.node, endings.length, PATHS_AT_ONCE, some),
  ];
}

/** A block for each ending, without the turns `played` or those that it shares with the block above. */
function mergedPaths(played, endings) {
  let above = [];
  return endings.map((node) => {
    const turns = gameWonAt(node);
    const shared = turns.findIndex(({ from, reply }, at) => from !== above[at]?.from || reply !== above[at].reply);
    above = turns;
    const lead = note(shared > played ? `as above up to guess ${shared}, then` : "");
    return element(
      "div",
      { class: "path" },
      element("p", { class: "row" }, ...tree.wins[node].map(secretButton), lead),
      element("ol", { class: "turns" }, ...turnRows(turns, Math.max(shared, played))),
    );
  });
}
