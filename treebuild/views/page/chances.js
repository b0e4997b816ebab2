// Under a limit of guesses: the guess with the best chance of winning in the turns that are left.

const MOST_SECRETS_SEARCHED = 2000;
const MOST_CELLS_SEARCHED = 4_000_000;
const FIRST_TRIES = 2;
// Reading a reply that is known is one step, and scoring a new one is several.
const MOST_STEPS = 25_000_000;
const STEPS_TO_SCORE = 12;

/** The share of the weight that the tree wins within `limit`, from a position that it holds. */
function treeChance({ secrets }, limit) {
  const weight = weigher(secrets);
  return sum(secrets, (secret) => (lengthOf(secret) <= limit) * weight(secret)) / sum(secrets, weight);
}

/** The secrets that one guess wins on, heaviest first: each alone, or with its anagrams if those win. */
function targetsAmong(secrets) {
  const sets = new Map();
  for (const secret of secrets)
    entry(sets, game.anagramWins ? [...lettersOf(secret)].sort().join("") : secret, () => []).push(secret);
  const weight = weigher(secrets);
  const target = (set) => ({ word: set.find((word) => !avoided.has(word)) ?? set[0], weight: sum(set, weight) });
  return [...sets.values()].map(target).sort((one, other) => other.weight - one.weight);
}

/**
 * `{ guess, chance, isExact }` for `left` turns, or undefined if too many secrets are left.
 * `favourite` is kept unless another guess is better. A search that is cut short is not exact, but
 * some plan does reach its chance.
 */
function bestChance({ turns, secrets }, left, favourite) {
  if (left > 1 && secrets.length > MOST_SECRETS_SEARCHED) return undefined;
  const targets = targetsAmong(secrets);
  const weightOfPart = (part) => sum(part, (at) => targets[at].weight);
  const everything = [...targets.keys()];
  const slack = 1e-12 * weightOfPart(everything);
  const rows = new Map();
  const replies = [undefined, WIN];
  const numberOf = new Map([[WIN, 1]]);
  const memo = new Map();
  const stamps = [];
  let [steps, stamp, isExact] = [0, 0, true];

  /** The numbers of the replies to `guess`, by target. Those of `part` are filled in. */
  function row(guess, part) {
    const cells = entry(rows, guess, () => new Uint16Array(targets.length));
    steps += part.length + STEPS_TO_SCORE;
    for (const at of part) {
      if (cells[at]) continue;
      cells[at] = entry(numberOf, replyTo(guess, targets[at].word), (reply) => replies.push(reply) - 1);
      steps += STEPS_TO_SCORE;
    }
    return cells;
  }

  /** Each guess with the most that it and one more can win: the heaviest target of each reply. */
  function rated(guesses, part) {
    const reach = (cells) => {
      let weight = 0;
      stamp += 1;
      for (const at of part) {
        if (stamps[cells[at]] !== stamp) weight += targets[at].weight;
        stamps[cells[at]] = stamp;
      }
      return weight;
    };
    const all = guesses.map((guess) => ({ guess, reach: reach(row(guess, part)) }));
    return all.sort((one, other) => other.reach - one.reach);
  }

  /** The weight that `guess` wins, or else anything up to `floor`. `listed()` has the legal words. */
  function outcome(guess, part, left, listed, floor) {
    const cells = row(guess, part);
    const parts = new Map();
    for (const at of part) entry(parts, cells[at], () => []).push(at);
    let most = weightOfPart(part);
    for (const [number, below] of parts) {
      if (replies[number] === WIN || most <= floor) continue;
      if (below.length === part.length) return 0;
      let legal;
      const follows = (word) => mayFollow(word, { guess, reply: replies[number] });
      const later = game.guessRule === "any" ? listed : () => (legal ??= listed().filter(follows));
      const search = () => best(below, left - 1, later).won;
      // Under hard and ultra, the legal guesses depend on more than the secrets left.
      const recalls = left > 2 && ["any", "consistent"].includes(game.guessRule);
      most -= weightOfPart(below) - (recalls ? entry(memo, `${left} ${below}`, search) : search());
    }
    return most;
  }

  function best(part, left, listed, first) {
    const whole = weightOfPart(part);
    const mayAvoid = part.some((at) => !avoided.has(targets[at].word));
    const allowed = (word) => !(mayAvoid && avoided.has(word));
    const own = part.filter((at) => allowed(targets[at].word)).map((at) => targets[at]);
    if (left === 1) return { guess: own[0].word, won: own[0].weight };
    if (left >= part.length && !first) return { guess: own[0].word, won: whole };
    let found = { won: -Infinity };
    const tryGuess = (guess) => {
      const won = outcome(guess, part, left, listed, found.won + slack);
      if (won > found.won + slack) found = { guess, won };
    };
    const isDone = () => found.won >= whole - slack;
    const isTired = () => steps > MOST_STEPS && !(isExact = false);
    const words = own.map(({ word }) => word);
    if (first) tryGuess(first);
    // A possible secret often wins them all, which spares rating every guess.
    for (const { guess } of rated(evenSample(words, 100), part).slice(0, FIRST_TRIES))
      if (!found.guess || !(isDone() || isTired())) tryGuess(guess);
    if (isDone() || isTired()) return found;
    for (const { guess, reach } of rated([...words, ...listed().filter(allowed)], part)) {
      if (isDone() || (left === 2 && reach <= found.won + slack) || isTired()) break;
      tryGuess(guess);
    }
    return found;
  }

  let sample;
  const listed = () => {
    if (sample) return sample;
    const legal = game.guessRule === "consistent" ? [] : listedWords.filter((word) => mayFollowAll(word, turns));
    sample = evenSample(legal, Math.floor(MOST_CELLS_SEARCHED / targets.length));
    isExact &&= sample.length === legal.length;
    return sample;
  };
  const { guess, won } = best(everything, left, listed, favourite);
  const whole = weightOfPart(everything);
  return won >= whole - slack ? { guess, chance: 1, isExact: true } : { guess, chance: won / whole, isExact };
}
