// Replies and turns as people type them. These are the forms that `treebuild play` takes.

const WIN_WORDS = ["x", "win", "won"];
const MARKS = { G: "g2🟩🟧", Y: "y1🟨🟦🟪", B: "b0⬛⬜.-_" };
const SQUARES = { green: "g", orange: "g", yellow: "y", blue: "y", purple: "y", black: "b", white: "b" };
const PEG_FORMS = [/^(\d{1,3})(?: ?, ?| )(\d{1,3})$/, /^(\d{1,3}) ?a ?(\d{1,3}) ?b$/, /^(\d{1,3}) ?b ?(\d{1,3}) ?[wc]$/];

const loose = (text, form = "NFC") => text.normalize(form).toLowerCase().trim().split(/\s+/).join(" ");

const markOfSquare = (symbol) => Object.keys(MARKS).find((mark) => [...MARKS[mark]].includes(symbol));
const markOfForm = new Map(game.markOf);

// Each gets tidy text in lower case, and the number of letters in the guess.
const READERS = {
  jotto(text, size) {
    const most = game.scoring === "secret-letters" ? game.lengths[1] : size;
    if (!/^\d{1,3}$/.test(text) || Number(text) > most) return undefined;
    const isAnagram = game.scoring === "matched" && Number(text) === size && size === game.lengths[1];
    return isAnagram && game.anagramWins ? WIN : String(Number(text));
  },
  pegs(text, size) {
    const [placed, misplaced] = PEG_FORMS.flatMap((form) => text.match(form)?.slice(1).map(Number) ?? []);
    if (!(placed + misplaced <= size)) return undefined;
    return placed === size ? WIN : `${placed},${misplaced}`;
  },
  wordle(text, size) {
    // Slack writes a square as :large_green_square:, and Discord as :green_square:.
    const plain = text.replace(/:(?:large_)?([a-z]+)_(?:large_)?square:/g, (all, name) => SQUARES[name] ?? all);
    const marks = [...plain.replace(/[ ,\ufe0f]/g, "")].map(markOfSquare);
    if (marks.length !== size || !marks.every(Boolean)) return undefined;
    return marks.every((mark) => mark === "G") ? WIN : marks.join("");
  },
};

/** A table's reply. One of the guess's own column comes before any other reading, such as `won`. */
function namedReply(text, given) {
  if (given.includes(text.trim())) return text.trim();
  const losing = given.filter((reply) => reply !== WIN);
  for (const form of [loose(text), { y: "yes", n: "no" }[loose(text)]]) {
    const alike = losing.filter((reply) => loose(reply) === form);
    if (alike.length) return alike.length === 1 ? alike[0] : undefined;
  }
  if (given.includes(WIN) && WIN_WORDS.includes(loose(text))) return WIN;
  if (game.key && canScore && ["?", SKIPPED].includes(text.trim())) return SKIPPED;
  const crosses = losing.filter((reply) => /^\[+X]+$/.test(reply));
  return loose(text) === "x" ? crosses.sort((one, other) => other.length - one.length)[0] : undefined;
}

/** An attribute game's marks, as letters, words, squares or arrows. */
function markedReply(text, given) {
  if (WIN_WORDS.includes(text)) return WIN;
  const forms = [...markOfForm.keys()].sort((one, other) => other.length - one.length);
  let [marks, rest] = ["", text.replace(/[\s,:_\ufe0f]|large|square|arrow/g, "")];
  for (const column of game.columns) {
    const form = forms.find((each) => rest.startsWith(each));
    if (!form || !column.marks.includes(markOfForm.get(form))) return undefined;
    [marks, rest] = [marks + markOfForm.get(form), rest.slice(form.length)];
  }
  if (rest) return undefined;
  return /^G+$/.test(marks) && !given.includes(marks) ? WIN : marks;
}

/** The reply to `guess` that `text` stands for, whether or not a secret left gives it. */
function typedReply(position, guess, text) {
  const tidy = loose(text, "NFKC");
  if (Object.hasOwn(READERS, game.family))
    return WIN_WORDS.includes(tidy) ? WIN : READERS[game.family](tidy, lettersOf(guess).length);
  const given = [...(canScore ? split(game.table.secrets, guess) : outcomes(position, guess)).keys()];
  return game.columns.length ? markedReply(tidy, given) : namedReply(text, given);
}

// In a link a turn is GUESS=REPLY. Either is written as a JSON string if it could be misread otherwise.
const QUOTED = String.raw`"(?:[^"\\\x00-\x1f]|\\["\\bfnrt]|\\u[0-9a-f]{4})*"`;
const LINKED_TURN = new RegExp(String.raw`(${QUOTED}|[^\s"]+)=(${QUOTED}|[^\s="]+)(?!\S)|\S+`, "g");
const quote = (text) => (/^[^\s="]+$/.test(text) ? text : JSON.stringify(text));
const unquote = (text) => (text?.startsWith('"') ? JSON.parse(text) : text);

function formatTurns(turns) {
  return turns.map(({ guess, reply }) => `${quote(guess)}=${quote(reply)}`).join(" ");
}

// Each way to cut text into turns gives for each turn its text and, if it has them, a guess and a reply.

function linkedTurns(text) {
  return [...text.matchAll(LINKED_TURN)].map(([turn, guess, reply]) => [turn, unquote(guess), unquote(reply)]);
}

/** A reply may hold spaces and commas, so `=` marks the turns. */
function spacedTurns(text) {
  const gaps = `\\s${[...",;"].filter((symbol) => !game.alphabet.includes(symbol)).join("")}`;
  const guess = `[^${gaps}${game.alphabet.includes("=") ? "" : "="}]+`;
  const [lead, ...rest] = text.split(new RegExp(`(?<![^${gaps}])(${guess})\\s*=`));
  const turns = lead.trim() ? [[lead.trim()]] : [];
  for (let at = 0; at < rest.length; at += 2) {
    const reply = rest[at + 1].trim().replace(/[,;]+$/, "");
    turns.push([`${rest[at]}=${reply}`, rest[at], reply]);
  }
  return turns;
}

/** A name or a reply may hold `=`, so a turn is cut after the longest name that starts it. */
function namedTurn(turn) {
  const cuts = [...turn.matchAll(/=/g)].map(({ index }) => [turn, turn.slice(0, index), turn.slice(index + 1)]);
  return cuts.findLast(([, name]) => !flaw(spelled(name))) ?? cuts[0] ?? [turn];
}

/** Quotes are a shell's, and the words of a name need none. */
function namedTurns(text) {
  const bare = (_, double, single, escaped) => double?.replace(/\\(["\\])/g, "$1") ?? single ?? escaped;
  const turns = [];
  let turn = "";
  for (const word of text.match(/(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|\S)+/g) ?? []) {
    turn = `${turn} ${word.replace(/"((?:[^"\\]|\\.)*)"|'([^']*)'|\\(.)/g, bare)}`.trimStart();
    if (!turn.includes("=")) continue;
    turns.push(namedTurn(turn));
    turn = "";
  }
  return turn ? [...turns, [turn]] : turns;
}

/** A fault's `depth` says how much of its turn made sense. It has `wider` words if those fit. */
function playTurns(position, turns, mayWiden) {
  for (const [turn, typedGuess, typed] of turns) {
    const stop = (depth, why, wider) => ({ position, fault: { turn, depth, why, wider } });
    if (!typedGuess) return stop(0, `A turn is written ${terms.guess.toUpperCase()}=REPLY.`);
    const guess = spelled(typedGuess);
    if (refusal(position, guess)) return stop(1, refusal(position, guess));
    const reply = typedReply(position, guess, typed);
    if (reply === undefined) return stop(2, `“${typed}” is not a reply to “${guess}”.`);
    const next = after(position, guess, reply, mayWiden);
    if (!next) {
      const wider = widerOutcomes(position, guess).get(reply);
      return stop(3, noFit(wider), wider);
    }
    position = next;
  }
  return { position };
}

/** As many of the written turns as can follow `position`, and the `fault` of the next. */
function parseTurns(position, text, mayWiden = false) {
  const readings = game.named ? [namedTurns(text), [namedTurn(text.trim())]] : [spacedTurns(text)];
  const results = [];
  for (const turns of [linkedTurns(text), ...readings]) {
    results.push(playTurns(position, turns, mayWiden));
    if (!results.at(-1).fault) return results.at(-1);
  }
  const reach = ({ position, fault }) => 4 * position.turns.length + fault.depth;
  return results.reduce((best, result) => (reach(result) >= reach(best) ? result : best));
}
