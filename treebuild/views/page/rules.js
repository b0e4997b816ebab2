// Replies, legal guesses and advice, for the positions that the tree does not hold.

const MOST_SECRETS_WEIGHED = 400;
const MOST_REPLIES_WEIGHED = 400_000;

const weightOf = new Map(game.weights);

/** The weight of each of `secrets`. Where they all weigh nothing, they count alike. */
function weigher(secrets) {
  const weight = (secret) => weightOf.get(secret) ?? game.leastWeight;
  return secrets.some(weight) ? weight : () => 1;
}

const avoided = new Set(game.avoided);

/** Takes one `letter` out of `spare`, if it is there. */
function take(spare, letter) {
  const place = spare.indexOf(letter);
  if (place >= 0) spare[place] = "";
  return place >= 0;
}

function matched(guess, secret) {
  const spare = secret.slice();
  return sum(guess, (letter) => take(spare, letter));
}

const SCORINGS = {
  matched,
  distinct: (guess, secret) => matched([...new Set(guess)], secret),
  "guess-letters": (guess, secret) => sum(guess, (letter) => secret.includes(letter)),
  "secret-letters": (guess, secret) => sum(secret, (letter) => guess.includes(letter)),
};

const FAMILIES = {
  jotto: (guess, secret) => String(SCORINGS[game.scoring](guess, secret)),
  pegs(guess, secret) {
    const placed = sum(guess, (letter, place) => letter === secret[place]);
    return `${placed},${matched(guess, secret) - placed}`;
  },
  wordle(guess, secret) {
    const spare = secret.map((letter, place) => (letter === guess[place] ? "" : letter));
    const mark = (letter, place) => (letter === secret[place] ? "G" : take(spare, letter) ? "Y" : "B");
    return guess.reduce((marks, letter, place) => marks + mark(letter, place), "");
  },
};

// Any other game brings a table: for each guess a row, with the number of its reply to each secret.
const rowOf = new Map(game.table?.rows);
const columnOf = new Map(game.table?.secrets.map((secret, column) => [secret, column]));
const canScore = Object.hasOwn(FAMILIES, game.family) || Boolean(game.table);

function replyTo(guess, secret) {
  if (guess === secret) return WIN;
  if (game.table) {
    const row = rowOf.get(guess);
    return game.table.replies[row[columnOf.get(secret)] ?? row[0]];
  }
  const [own, other] = [lettersOf(guess), lettersOf(secret)];
  const wins = game.anagramWins && own.length === other.length && matched(own, other) === own.length;
  return wins ? WIN : FAMILIES[game.family](own, other);
}

/** The parts into which `guess` splits `secrets`, by reply, the win among them. */
function split(secrets, guess) {
  const parts = new Map();
  for (const secret of secrets) entry(parts, replyTo(guess, secret), () => []).push(secret);
  return parts;
}

/** Whether the guess rule lets `word` follow this one turn. */
function mayFollow(word, { guess, reply }) {
  if (game.guessRule === "any") return true;
  if (game.table && !columnOf.has(word)) return false;
  if (game.guessRule !== "hard" || !game.marks) return replyTo(guess, word) === reply;
  const [own, earlier] = [lettersOf(word), lettersOf(guess)];
  const found = earlier.filter((_, place) => reply[place] !== "B");
  const keepsGreens = earlier.every((letter, place) => reply[place] !== "G" || own[place] === letter);
  return keepsGreens && matched(found, own) === found.length;
}

const mayFollowAll = (word, turns) => turns.every((turn) => mayFollow(word, turn));
const mustAvoid = (word, secrets) => avoided.has(word) && !secrets.every((secret) => avoided.has(secret));

/** What speaks against `word` at a position, as the end of a sentence; empty if nothing does. */
function objection(word, { turns, secrets }) {
  if (!listedWords.includes(word) && !secrets.includes(word)) return "is not in the word lists";
  if (mustAvoid(word, secrets)) return "is a word that this strategy avoids";
  const broken = turns.findIndex((turn) => !mayFollow(word, turn)) + 1;
  if (broken && game.guessRule === "hard") return `breaks hard mode: it drops a hint of guess ${broken}`;
  if (broken) return `breaks the guess rule: it does not fit the reply to guess ${broken}`;
  return game.guessRule === "consistent" && !secrets.includes(word) ? "breaks the guess rule: it is no secret" : "";
}

function evenSample(items, most) {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, place) => items[Math.floor((place * items.length) / most)]);
}

/** A legal guess that leaves the least to find out. Ties go to a possible secret. */
function advise({ turns, secrets }) {
  const weighed = evenSample(secrets, MOST_SECRETS_WEIGHED);
  const most = Math.floor(MOST_REPLIES_WEIGHED / weighed.length / 2);
  const isLegal = (word) => !mustAvoid(word, secrets) && mayFollowAll(word, turns);
  const others = game.guessRule === "consistent" || secrets.length === 1 ? [] : listedWords;
  const guesses = [secrets, others].flatMap((words) => evenSample(words.filter(isLegal), most));
  const weight = weigher(weighed);
  const costs = guesses.map((guess) => costOf(split(weighed, guess), weight));
  const least = costs.reduce((one, other) => Math.min(one, other));
  return guesses[costs.findIndex((cost) => cost <= least * (1 + 1e-9))];
}

/** An estimate of the guesses still to go, by weight: one for each secret, and one for each bit. */
function costOf(parts, weight) {
  return sum([...parts], ([reply, part]) => (reply === WIN ? 0 : sum(part, weight) * (1 + Math.log2(part.length))));
}
