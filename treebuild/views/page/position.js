// A position: the `turns` so far, the `secrets` that fit them, whether the game `isOver`, and its
// `node`, which is undefined at the end or after a guess that is not the tree's. It `isWide` once
// no listed secret fits, and its secrets come from the wider dictionary.

const MOST_TURNS_RECHECKED = 2;

const adviceCache = new Map();
const widerCache = new Map();

function positionAt(node) {
  return { turns: turnsTo(node), secrets: secretsBelow(node).sort(), isOver: false, node };
}

const inTree = (position) => position.node !== undefined;
const followsTree = (position, guess) => inTree(position) && guess === tree.guess[position.node];
const limitAt = ({ turns }) => (game.key ? undefined : game.limits.find((limit) => limit > turns.length));
const advised = (position) => adviceAt(position).guess;

/** The `guess` to make. While a limit can still be met it may have a `chance`, which `isExact` or not. */
function adviceAt(position) {
  return entry(adviceCache, formatTurns(position.turns), () => {
    const guess = inTree(position) ? tree.guess[position.node] : (game.key ? adviseQuestion : advise)(position);
    const limit = limitAt(position);
    if (!limit) return { guess };
    const left = limit - position.turns.length;
    if (!inTree(position)) return bestChance(position, left, guess) ?? { guess };
    const own = { guess, chance: treeChance(position, limit), isExact: false };
    const other = own.chance < 1 && left <= MOST_TURNS_RECHECKED && canScore && bestChance(position, left, guess);
    if (!other) return own;
    return other.chance > own.chance + 1e-9 ? other : { ...own, isExact: other.isExact };
  });
}

function inOrder(parts) {
  const order = ([one], [other]) =>
    (one === WIN) - (other === WIN) || one.length - other.length || (one < other ? -1 : 1);
  return new Map([...parts].sort(order));
}

/** Each reply that `guess` can get, in order and the win last, with the secrets that give it. */
function outcomes(position, guess) {
  if (!followsTree(position, guess)) return inOrder(split(position.secrets, guess));
  const branches = childrenOf[position.node].map((child) => [tree.reply[child], secretsBelow(child).sort()]);
  const parts = [...branches, ...endsAt(position.node)];
  return game.key ? inOrder(parts) : new Map(parts);
}

/** The same for the other words of the wider dictionary that fit the turns so far. */
function widerOutcomes({ turns, isWide }, guess) {
  const fits = (word) => turns.every((turn) => replyTo(turn.guess, word) === turn.reply);
  const key = formatTurns([...turns, { guess, reply: "" }]);
  return isWide ? new Map() : entry(widerCache, key, () => inOrder(split(widerWords.filter(fits), guess)));
}

/** The position after a turn, if any secret fits it or, with `mayWiden`, any wider word. */
function after(position, guess, reply, mayWiden = false) {
  const isSkipped = game.key && reply === SKIPPED;
  const listed = isSkipped ? position.secrets : outcomes(position, guess).get(reply);
  const secrets = listed ?? (mayWiden ? widerOutcomes(position, guess).get(reply)?.sort() : undefined);
  if (!secrets) return undefined;
  const from = followsTree(position, guess) ? position.node : undefined;
  const turn = { from, guess, reply, left: namesOf(secrets).length };
  const next = {
    turns: [...position.turns, turn],
    secrets,
    node: childrenOf[from]?.find((child) => tree.reply[child] === reply),
    isWide: position.isWide || !listed,
  };
  const hasSkipped = next.turns.some((each) => each.reply === SKIPPED);
  next.isOver = isOver(reply, secrets) || (hasSkipped && !usefulQuestions(next).length);
  if (next.isOver) Object.assign(turn, { left: 0, ends: secrets });
  return next;
}

function before({ turns }) {
  const step = (position, { guess, reply }) => after(position, guess, reply, true);
  return turns.slice(0, -1).reduce(step, positionAt(ROOT));
}

/** Why the page cannot go on from `guess`, as a sentence; empty if it can. */
function refusal(position, guess) {
  if (position.isOver) return game.key ? "The answer is already known." : "The game is already won.";
  if (followsTree(position, guess)) return "";
  if (!canScore) return `This page can follow only the tree's ${terms.guesses}.`;
  const why = flaw(guess);
  return why && `“${guess}” ${why}.`;
}

/** The sentence that says that no listed secret fits, and whether `wider` words do. */
function noFit(wider) {
  if (wider) {
    const fit = wider.length === 1 ? "fits" : "fit";
    return `No listed secret fits, but ${counted(wider.length, "word")} of ${game.wider.name} ${fit}.`;
  }
  const where = game.wider ? `, nor any word of ${game.wider.name}` : "";
  return `No secret fits${where}. Check this reply, or undo an earlier one.`;
}
