// The tree, and queries on it. A node is an index into the lists of `tree`, in depth-first order.

const { tree, game, start } = JSON.parse(document.getElementById("tree").textContent);
const { terms } = game;
const ROOT = 0;
const WIN = "X";

// `tree.wins` has the secrets whose game ends at each node. A key gives them by reply, as `tree.ends`.
tree.wins ??= tree.ends.map((ends) => ends.flatMap(([, secrets]) => secrets));
const endsAt = (node) => tree.ends?.[node] ?? (tree.wins[node].length ? [[WIN, tree.wins[node]]] : []);

const parentOf = [];
const childrenOf = tree.guess.map(() => []);
const endingOf = new Map();
const latestAtTurn = [];
tree.turn.forEach((turn, node) => {
  latestAtTurn[turn] = node;
  parentOf[node] = latestAtTurn[turn - 1];
  if (node !== ROOT) childrenOf[parentOf[node]].push(node);
  for (const secret of tree.wins[node]) endingOf.set(secret, node);
});

/** The entry of `map` for `key`, which `make` supplies the first time. */
function entry(map, key, make) {
  if (!map.has(key)) map.set(key, make(key));
  return map.get(key);
}

const sum = (items, value) => items.reduce((total, item, place) => total + value(item, place), 0);

/** The secrets that are possible at `top`, in the order of the nodes at which their games end. */
function secretsBelow(top) {
  const secrets = [];
  let node = top;
  do {
    for (const secret of tree.wins[node]) secrets.push(secret);
    node += 1;
  } while (tree.turn[node] > tree.turn[top]);
  return secrets;
}

const lengthOf = (secret) => tree.turn[endingOf.get(secret)];

/** The names that are possible at `top`, each with its secret. In a key, that is its longest case. */
function hardestCases(top) {
  const secretOf = new Map();
  for (const secret of secretsBelow(top))
    for (const name of namesOf([secret]))
      if (!secretOf.has(name) || lengthOf(secret) > lengthOf(secretOf.get(name))) secretOf.set(name, secret);
  return secretOf;
}

/** The same names, by the length of their games. */
function namesByLength(top) {
  const names = new Map();
  for (const [name, secret] of hardestCases(top)) entry(names, lengthOf(secret), () => []).push(name);
  return new Map([...names].sort(([one], [other]) => one - other));
}

/** The turns that lead to `node`, each with the node that it starts from. */
function turnsTo(node) {
  const turns = [];
  for (let next = node; next !== ROOT; next = parentOf[next]) {
    const from = parentOf[next];
    turns.unshift({ from, guess: tree.guess[from], reply: tree.reply[next], left: tree.secrets[next] });
  }
  return turns;
}

/** The tree's whole game against `secret`. Its last turn has the secrets that it `ends` on. */
function gameAgainst(secret) {
  const from = endingOf.get(secret);
  const [reply, ends] = endsAt(from).find(([, secrets]) => secrets.includes(secret));
  return [...turnsTo(from), { from, guess: tree.guess[from], reply, left: 0, ends }];
}
