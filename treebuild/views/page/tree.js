// The tree, and queries on it. A node is an index into the lists of `tree`, in depth-first order.

const { tree, game, start } = JSON.parse(document.getElementById("tree").textContent);
const ROOT = 0;
const WIN = "X";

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

/** The nodes from `top` down whose guess can win. */
function endingsBelow(top) {
  const endings = [];
  let node = top;
  do {
    if (tree.wins[node].length) endings.push(node);
    node += 1;
  } while (tree.turn[node] > tree.turn[top]);
  return endings;
}

/** The same, by the turn at which they win. */
function endingsByTurn(top) {
  const endings = new Map();
  for (const node of endingsBelow(top)) entry(endings, tree.turn[node], () => []).push(node);
  return new Map([...endings].sort(([one], [other]) => one - other));
}

const secretsWonAt = (nodes) => nodes.flatMap((node) => tree.wins[node]);

/** The turns that lead to `node`, each with the node that it starts from. */
function turnsTo(node) {
  const turns = [];
  for (let next = node; next !== ROOT; next = parentOf[next]) {
    const from = parentOf[next];
    turns.unshift({ from, guess: tree.guess[from], reply: tree.reply[next], left: tree.secrets[next] });
  }
  return turns;
}

/** The whole game that the guess of `node` wins. */
const gameWonAt = (node) => [...turnsTo(node), { from: node, guess: tree.guess[node], reply: WIN, left: 0 }];
