// Words as people type them, and as the game scores them.

// The rules of case, accents and tiles come as a table, of each letter that is not simply lowered.
const letterTyped = new Map(game.letters.map(([typed, spelled, scored]) => [typed, { spelled, scored }]));
const longestTyped = Math.max(1, ...game.letters.map(([typed]) => typed.length));
const masked = new Set(game.masked);
const revealed = new Set();
const listedWords = game.key ? game.extraGuesses : [...endingOf.keys(), ...game.extraGuesses];
const widerWords = game.wider ? [...game.wider.words, ...game.extraGuesses] : [];
const cellsOf = new Map(game.cells);

/** An offensive word shows in full only once the player has typed it, or asked to see it. */
const isMasked = (word) => masked.has(word) && !revealed.has(word);

function discreet(word) {
  return isMasked(word) ? [...word].map((letter, place) => (place ? "•" : letter)).join("") : word;
}

/** Where the game scores Hangul by its jamo, those of a syllable. */
function jamo(syllable) {
  const parts = /^[가-힣]$/.test(syllable) ? [...syllable.normalize("NFD")] : [];
  return letterTyped.has(parts[0]) ? parts.map((part) => letterTyped.get(part)?.scored ?? part).join("") : undefined;
}

/** `text` cut into letters, each as `{ spelled, scored }`. */
function tilesOf(text) {
  const tiles = [];
  for (let rest = text.normalize("NFC"); rest;) {
    let size = longestTyped;
    while (size && !letterTyped.has(rest.slice(0, size))) size -= 1;
    const typed = size ? rest.slice(0, size) : String.fromCodePoint(rest.codePointAt(0));
    const tile = letterTyped.get(typed) ?? { spelled: typed.toLowerCase(), scored: jamo(typed) ?? typed.toLowerCase() };
    if (tile.scored) tiles.push(tile);
    rest = rest.slice(typed.length);
  }
  return tiles;
}

const lettersCache = new Map();
const scoredLetters = (word) => tilesOf(word).flatMap(({ scored }) => [...scored]);
const lettersOf = (word) => entry(lettersCache, word, scoredLetters);

/** What stands on each tile of `word`. One character may be several letters, as ß may be ss. */
const lettersShown = (word) => tilesOf(word).flatMap(({ spelled, scored }) => ([...scored][1] ? [...scored] : [spelled]));

/** What two spellings of one word have in common. */
const keyOf = (word) => (game.named ? loose(word) : lettersOf(word).join(""));

/** Of `names`, the one that `text` stands for. Case counts only where it tells two apart. */
function nameTyped(text, names, key = keyOf) {
  if (names.includes(text)) return text;
  const wanted = key(text);
  const alike = names.filter((name) => key(name) === wanted);
  return alike.length === 1 ? alike[0] : undefined;
}

/** Typed text, spelled as the lists spell it. */
function spelled(typed) {
  const text = typed.trim().normalize("NFC");
  return (
    nameTyped(text, listedWords) ??
    (game.named
      ? text
      : tilesOf(text)
          .map((tile) => tile.spelled)
          .join(""))
  );
}

/** Why the game cannot take `word` as a guess, as the end of a sentence; empty if it can. */
function flaw(word) {
  if (listedWords.includes(word)) return "";
  if (game.table || game.named) return `is not one of this game's ${terms.guesses}`;
  const letters = lettersOf(word);
  const isSymbol = (text) => (game.alphabet ? game.alphabet.includes(text) : /^[\p{L}\p{M}]$/u.test(text));
  if (!tilesOf(word).every((tile) => isSymbol(tile.spelled) || [...tile.spelled].length > 1)) {
    return game.alphabet ? `has a symbol outside ${game.alphabet}` : "is not a word of letters";
  }
  const [least, most] = game.lengths;
  const noun = game.alphabet ? "symbol" : "letter";
  if (letters.length < least || letters.length > most) {
    return `has ${counted(letters.length, noun)}, and this game takes ${least === most ? least : `${least} to ${most}`}`;
  }
  return game.noRepeats && new Set(letters).size < letters.length ? `repeats a ${noun}, which this game forbids` : "";
}

const allNames = () => namesOf([...endingOf.keys()]);

/** The secrets that hold `text`, those that start with it first. A masked one needs all of it. */
function secretsLike(text) {
  const part = keyOf(text);
  const matches = (secret) => (masked.has(secret) ? keyOf(secret) === part : keyOf(secret).includes(part));
  const found = allNames().filter(matches).sort();
  const starts = (secret) => keyOf(secret).startsWith(part);
  return [...found.filter(starts), ...found.filter((secret) => !starts(secret))];
}
