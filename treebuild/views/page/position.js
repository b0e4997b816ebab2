// A position: the `turns` so far, the `secrets` that fit them, whether the game is `won`, and
// its `node`, which is undefined after a win or a guess that is not the tree's.

const adviceCache = new Map();

function positionAt(node) {
  return { turns: turnsTo(node), secrets: secretsWonAt(endingsBelow(node)).sort(), won: false, node };
}

const inTree = (position) => position.node !== undefined;
const followsTree = (position, guess) => inTree(position) && guess === tree.guess[position.node];

function advised(position) {
  if (inTree(position)) return tree.guess[position.node];
  return entry(adviceCache, formatTurns(position.turns), () => advise(position));
}

/** Each reply that `guess` can get, in order and the win last, with the secrets that give it. */
function outcomes(position, guess) {
  if (!followsTree(position, guess)) {
    const order = ([one], [other]) =>
      (one === WIN) - (other === WIN) || one.length - other.length || (one < other ? -1 : 1);
    return new Map([...split(position.secrets, guess)].sort(order));
  }
  const { node } = position;
  const parts = new Map(childrenOf[node].map((child) => [tree.reply[child], secretsWonAt(endingsBelow(child)).sort()]));
  return tree.wins[node].length ? parts.set(WIN, tree.wins[node]) : parts;
}

/** The position after a turn, if any secret fits it. */
function after(position, guess, reply) {
  const secrets = outcomes(position, guess).get(reply);
  if (!secrets) return undefined;
  const won = reply === WIN;
  const from = followsTree(position, guess) ? position.node : undefined;
  const node = childrenOf[from]?.find((child) => tree.reply[child] === reply);
  return { turns: [...position.turns, { from, guess, reply, left: won ? 0 : secrets.length }], secrets, won, node };
}

function before({ turns }) {
  return turns.slice(0, -1).reduce((position, { guess, reply }) => after(position, guess, reply), positionAt(ROOT));
}

// A turn is GUESS=REPLY. Either is written as a JSON string if it could be misread otherwise.
const QUOTED = String.raw`"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u[0-9a-f]{4})*"`;
const TURNS = new RegExp(String.raw`(${QUOTED}|[^\s"]+)=(${QUOTED}|[^\s="]+)(?!\S)|\S+`, "g");
const quote = (text) => (/^[^\s="]+$/.test(text) ? text : JSON.stringify(text));
const unquote = (text) => (text.startsWith('"') ? JSON.parse(text) : text);

function formatTurns(turns) {
  return turns.map(({ guess, reply }) => `${quote(guess)}=${quote(reply)}`).join(" ");
}

/** Why the page cannot go on from `guess`, as a sentence; empty if it can. */
function refusal(position, guess) {
  if (position.won) return "The game is already won.";
  if (followsTree(position, guess)) return "";
  if (!canScore) return "This page can follow only the tree's guesses.";
  const why = flaw(guess);
  return why && `“${guess}” ${why}.`;
}

/** As many of the written turns as can follow `position`, and the `fault` of the next. */
function parseTurns(position, text) {
  for (const [turn, typedGuess, typedReply] of text.matchAll(TURNS)) {
    const stop = (why) => ({ position, fault: { turn, why } });
    if (!typedGuess) return stop("A turn is written GUESS=REPLY.");
    const guess = spelled(unquote(typedGuess));
    if (refusal(position, guess)) return stop(refusal(position, guess));
    const typed = unquote(typedReply);
    const replies = [...outcomes(position, guess).keys()];
    const isAllGreen = game.marks && typed.toUpperCase() === "G".repeat(lettersOf(guess).length);
    const reply = isAllGreen ? WIN : nameTyped(typed, replies, (text) => text.toLowerCase());
    const next = after(position, guess, reply);
    if (!next) return stop("No secret gives that reply.");
    position = next;
  }
  return { position };
}
