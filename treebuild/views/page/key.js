// Keys. Their secrets are cases, and a person sees the names and labels that may give those cases.

// The reply to a question that cannot be answered.
const SKIPPED = "";

const giversOf = new Map();
for (const [name, label, share, cases] of game.key?.subjects ?? [])
  for (const each of cases) entry(giversOf, each, () => []).push({ name, label, share, cases: cases.length });
const priceOf = new Map(game.key?.prices);

const different = (items) => [...new Set(items)].sort();
const givers = (cases) => cases.flatMap((each) => giversOf.get(each));
const namesOf = (secrets) => (game.key ? different(givers(secrets).map(({ name }) => name)) : secrets);

const verdicts = new Map();
const verdictOf = (each) => entry(verdicts, each, () => different(givers([each]).map(({ label }) => label)).join("\n"));

/** Whether `reply`, which leaves `secrets`, ends the game. */
function isOver(reply, secrets) {
  return game.key ? secrets.every((each) => verdictOf(each) === verdictOf(secrets[0])) : reply === WIN;
}

/** A doubt is never rounded away. */
function percent(chance) {
  return chance < 0.005 ? "under 1%" : chance >= 0.995 ? "over 99%" : `${Math.round(100 * chance)}%`;
}

/** What a key that ends on `cases` has found: `poppy`, or `poppy (80%)` and `rocket (20%)`. */
function answersOf(cases) {
  const all = givers(cases);
  const isWeighed = all.some(({ share }) => share);
  const weightOfGiver = (giver) => (isWeighed ? giver.share : 1 / giver.cases);
  const weights = new Map(different(all.map(({ label }) => label)).map((label) => [label, 0]));
  for (const giver of all) weights.set(giver.label, weights.get(giver.label) + weightOfGiver(giver));
  const whole = sum(all, weightOfGiver);
  const ranked = [...weights].sort(([, one], [, other]) => other - one);
  return ranked.map(([label, weight]) => (ranked.length > 1 ? `${label} (${percent(weight / whole)})` : label));
}

/** The questions that have not been skipped, and that tell some of the cases left apart. */
function usefulQuestions({ turns, secrets }) {
  const splits = (question) => secrets.some((each) => replyTo(question, each) !== replyTo(question, secrets[0]));
  return listedWords.filter((question) => !turns.some(({ guess }) => guess === question) && splits(question));
}

/** The question that says most about the verdict for its cost. Ties go to the cheaper. */
function adviseQuestion(position) {
  const weight = weigher(position.secrets);
  const doubt = (cases) => {
    const weights = new Map();
    for (const each of cases) weights.set(verdictOf(each), (weights.get(verdictOf(each)) ?? 0) + weight(each));
    const whole = sum(cases, weight);
    return sum([...weights.values()], (part) => part && part * Math.log2(whole / part));
  };
  const before = doubt(position.secrets);
  const rated = usefulQuestions(position).map((question) => {
    const price = priceOf.get(question) ?? 1;
    return { question, price, gain: (before - sum([...split(position.secrets, question).values()], doubt)) / price };
  });
  return rated.sort((one, other) => other.gain - one.gain || one.price - other.price)[0].question;
}
