// Playing against someone who holds the secret.

const MOST_REPLY_BUTTONS = 12;
const NEXT_MARK = { B: "Y", Y: "G", G: "B" };
// Stands among the marks for a column that has none yet.
const UNMARKED = "_";

// The marks tapped so far, for each guess at each position, so that no other action loses them.
const marksMade = new Map();
const marksKey = (position, guess) => formatTurns([...position.turns, { guess, reply: "" }]);

/** `own` is a guess that the player has put in the place of the advised one. */
function renderPlay(position, own) {
  const { turns, isOver } = position;
  const guess = isOver ? undefined : (own ?? advised(position));
  const [choices, others] = isOver ? [[], []] : replyChoices(position, guess);
  byId("undo").disabled = byId("restart").disabled = !turns.length && own === undefined;
  byId("prompt").replaceChildren(...(isOver ? theEnd(position) : nextGuess(position, guess)));
  byId("replies").replaceChildren(...choices);
  byId("all-replies").replaceChildren(...others);
  byId("own").hidden = isOver;
  byId("own").reset();
  byId("own-fault").replaceChildren();
  byId("history").replaceChildren(...turnRows(turns));
}

function largeWords(words) {
  const size = words.join("").length > 12 ? "long" : "";
  const shown = element("p", { class: `guess ${size}`, dir: direction }, ...joined(words.map(word), " or "));
  return [shown, ...words.map(revealButton)];
}

function theEnd({ turns, secrets }) {
  if (!game.key) return [hint(`Won in ${turnCount(turns.length)}. The secret is`), ...largeWords(secrets)];
  const asked = turns.filter(({ reply }) => reply !== SKIPPED);
  const cost = priceOf.size ? `, at a cost of ${amount(sum(asked, ({ guess }) => priceOf.get(guess)))}` : "";
  const isStuck = !isOver(SKIPPED, secrets);
  return [
    hint(`Answered in ${turnCount(asked.length)}${cost}. The answer is`),
    ...largeWords(answersOf(secrets)),
    isStuck ? aside(`Only a question that was skipped could tell these apart.`) : "",
  ];
}

function nextGuess(position, guess) {
  const last = position.turns.at(-1);
  const lead = last ? [", after ", word(last.guess), " ", replyBadge(last.reply)] : [];
  const number = position.turns.filter(({ reply }) => reply !== SKIPPED).length + 1;
  const heading = [hint(`${capital(terms.guess)} ${number}`, ...lead), ...largeWords([guess])];
  const price = priceOf.size ? `This question costs ${amount(priceOf.get(guess))}. ` : "";
  const left = followsTree(position, guess) ? costText(position.node) : `${grouped(namesOf(position.secrets).length)} left`;
  const notes = guess === advised(position) ? adviceNotes(position) : ownNotes(position, guess);
  if (position.isWide) notes.unshift(`The secret is not on this tree's list, but may be in ${game.wider.name}. `);
  return [...heading, notes.length ? aside(...notes) : "", hint(`${left}. ${price}What is the reply?`)];
}

function adviceNotes(position) {
  const { guess, chance, isExact } = adviceAt(position);
  const isTrees = followsTree(position, guess);
  const within = `within ${turnCount(limitAt(position) ?? 0)}`;
  if (chance < 1) {
    if (isExact) return [`No plan is sure to win ${within}. This guess has the best chance: ${percent(chance)}.`];
    if (isTrees) return [`From here the tree's chance of winning ${within} is ${percent(chance)}.`];
    return [`No sure win ${within} was found. This guess has the best chance found: ${percent(chance)}.`];
  }
  if (isTrees) return [];
  const unproven = `It looks one ${terms.guess} ahead, and nothing is proven of it.`;
  return [`This advice is no longer the tree's. ${chance ? `It is still sure to win ${within}.` : unproven}`];
}

function ownNotes(position, guess) {
  const why = game.key ? "" : objection(guess, position);
  return [`Your own ${terms.guess}, in place of `, word(advised(position)), ".", why && ` It ${why}.`];
}

/** What the player needs on the screen to give a reply, and what may lie below it. */
function replyChoices(position, guess) {
  const parts = outcomes(position, guess);
  const secretsLeft = button({ class: "link", "data-show": "left" }, () => show("left"), "List the secrets left");
  const list = () => replyButtons(position, guess, parts);
  if (game.columns.length || (game.marks && parts.size > MOST_REPLY_BUTTONS)) {
    const all = folded(counted(parts.size, "possible reply", "possible replies"), () => [list()]);
    return [(game.columns.length ? columnPicker : tilePicker)(position, guess, parts), [all, secretsLeft]];
  }
  const skip = () => moveTo(after(position, guess, SKIPPED));
  const cannot = game.key && canScore ? button({ id: "skip" }, skip, "I cannot answer that") : "";
  return [[list(), cannot, otherReplies(position, guess, parts)], [secretsLeft]];
}

function replyButtons(position, guess, parts) {
  // Many replies must share a phone's screen, so each says less.
  const isCrowded = parts.size > MOST_REPLY_BUTTONS;
  const count = (names) => (isCrowded ? grouped(names.length) : counted(names.length, "secret"));
  const leaves = (reply, part) => (game.key && isOver(reply, part) ? "ends the key" : count(namesOf(part)));
  const choice = ([reply, part]) =>
    button(
      { "data-reply": reply },
      () => moveTo(after(position, guess, reply, true)),
      replyBadge(reply),
      note(leaves(reply, part)),
    );
  const list = element("div", { class: `choices ${game.marks ? "marks" : ""}` }, ...[...parts].map(choice));
  list.classList.toggle("crowded", isCrowded);
  list.style.setProperty("--longest", Math.max(...[...parts.keys()].map((reply) => reply.length)));
  return list;
}

/** For a reply that no listed secret gives: the wider dictionary first, and only then a slip. */
function otherReplies(position, guess, parts) {
  const slip = hint("Any other reply fits no secret: undo, and check the earlier ones.");
  if (!game.wider || position.isWide) return position.turns.length && !game.key ? slip : "";
  const fill = () => {
    const wider = new Map([...widerOutcomes(position, guess)].filter(([reply]) => !parts.has(reply)));
    if (!wider.size) return [hint(`No word of ${game.wider.name} gives another reply.`), slip];
    const offer = hint(`No listed secret gives these replies, but a word of ${game.wider.name} does.`);
    return [offer, replyButtons(position, guess, wider), slip];
  };
  return folded("Got another reply?", fill, { id: "other-replies" });
}

/**
 * The button that enters `marks`, and a line on what they leave. `refresh` follows a tap.
 * `reply()` is undefined while the marks are incomplete.
 */
function marksForm(position, guess, parts, marks, reply, paint) {
  const key = marksKey(position, guess);
  const status = element("span", { class: "note", "aria-live": "polite" });
  let wider;
  const enter = () => (parts.has(reply()) || wider ? moveTo(after(position, guess, reply(), true)) : tapped());
  const submit = button({ id: "enter", class: "primary" }, enter);
  function refresh() {
    paint();
    const part = parts.get(reply());
    // Marks that have not been touched get no complaint.
    const isWrong = !part && reply() !== undefined && marksMade.has(key);
    wider = isWrong ? widerOutcomes(position, guess).get(reply()) : undefined;
    submit.disabled = reply() === undefined || (isWrong && !wider);
    submit.textContent = wider ? widenLabel(wider) : "Enter reply";
    if (part) status.textContent = reply() === WIN ? "That wins." : `Leaves ${counted(part.length, "secret")}.`;
    else status.textContent = isWrong ? noFit(wider) : "";
  }
  function tapped() {
    marksMade.set(key, marks);
    refresh();
    rewriteAddress();
  }
  refresh();
  return { tapped, row: element("p", { class: "submit" }, submit, status) };
}

/** Wordle has too many replies to list, so each letter is tapped until it has its mark. */
function tilePicker(position, guess, parts) {
  const letters = lettersShown(guess).map((letter, place) => (place && isMasked(guess) ? "•" : letter));
  const marks = marksMade.get(marksKey(position, guess)) ?? letters.map(() => "B");
  const tap = (place) => {
    marks[place] = NEXT_MARK[marks[place]];
    form.tapped();
  };
  const tiles = letters.map((letter, place) => button({}, () => tap(place), isolated(letter), element("small", {})));
  const paint = () =>
    tiles.forEach((tile, place) => {
      tile.className = `mark-${marks[place]}`;
      tile.lastChild.textContent = marks[place];
    });
  const reply = () => (marks.every((mark) => mark === "G") ? WIN : marks.join(""));
  const form = marksForm(position, guess, parts, marks, reply, paint);
  const picker = element("div", { class: "picker", role: "group", "aria-label": "Marks", dir: direction }, ...tiles);
  picker.style.maxWidth = `${3.25 * tiles.length}rem`;
  return [picker, hint("Tap a letter to change its mark: B, Y, G."), form.row];
}

/** In an attribute game each column gets its mark. All may be equal without a win, so that has a button. */
function columnPicker(position, guess, parts) {
  const marks = marksMade.get(marksKey(position, guess)) ?? game.columns.map(() => UNMARKED);
  const tap = (place, mark) => {
    marks[place] = mark;
    form.tapped();
  };
  const choices = game.columns.map((column, place) =>
    [...column.marks].map((mark) => button({ "data-mark": mark }, () => tap(place, mark), capital(game.meanings[mark]))),
  );
  const paint = () =>
    choices.forEach((row, place) =>
      row.forEach((choice) => {
        const isChosen = choice.dataset.mark === marks[place];
        choice.setAttribute("aria-pressed", isChosen);
        choice.className = isChosen ? markClass(marks[place]) : "";
      }),
    );
  const reply = () => (marks.includes(UNMARKED) ? undefined : typedReply(position, guess, marks.join("")));
  const form = marksForm(position, guess, parts, marks, reply, paint);
  const cells = cellsOf.get(guess) ?? [];
  const row = ({ name }, place) =>
    element(
      "fieldset",
      { class: "column" },
      element("legend", {}, element("bdi", {}, name), " ", note(element("bdi", {}, cells[place] ?? ""))),
      ...choices[place],
    );
  const win = () => moveTo(after(position, guess, WIN));
  return [
    parts.has(WIN) ? button({ id: "win" }, win, "That is the secret") : "",
    hint("Mark how the secret compares with this guess."),
    ...game.columns.map(row),
    form.row,
  ];
}

/** The marks that `text` has for `guess`, if they are whole. */
function marksOf(guess, text) {
  const choices = game.columns.length
    ? game.columns.map(({ marks }) => marks + UNMARKED)
    : lettersOf(guess).map(() => "BYG");
  const fits = game.marks && text.length === choices.length && choices.every((marks, at) => marks.includes(text[at]));
  return fits ? [...text] : undefined;
}

/** Takes back an own guess, or else the last reply, whose marks come back for mending. */
function undo(position, own) {
  if (own !== undefined) return moveTo(position);
  const { guess, reply } = position.turns.at(-1);
  const earlier = before(position);
  const marks = marksOf(guess, reply === WIN && !game.named ? "G".repeat(lettersOf(guess).length) : reply);
  if (marks) marksMade.set(marksKey(earlier, guess), marks);
  moveTo(earlier, guess);
}

const widenLabel = (wider) => `Go on with ${wider.length === 1 ? "it" : "them"}`;

/** The button that plays the turns of `text` again, now with the wider dictionary. */
function widenButton(position, text, { wider }) {
  const widen = () => moveTo(parseTurns(position, text, true).position);
  return wider ? button({ id: "widen", class: "primary" }, widen, widenLabel(wider)) : "";
}

/** `text` is a reply, a guess, or whole turns such as `crane=2`. */
function playTyped(position, own, text) {
  const complain = (...parts) => {
    byId("own-fault").replaceChildren(...parts);
    byId("own-fault").scrollIntoView({ block: "nearest" });
  };
  const asTurns = (turns) => {
    const { position: reached, fault } = parseTurns(position, turns);
    return fault ? complain(fault.why, " ", widenButton(position, turns, fault)) : moveTo(reached);
  };
  const [waiting, guess] = [own ?? advised(position), spelled(text)];
  const asGuess = () => {
    revealed.add(guess);
    moveTo(position, guess);
  };
  const asReply = () => asTurns(formatTurns([{ guess: waiting, reply: text }]));
  const why = refusal(position, guess);
  if (typedReply(position, waiting, text) !== undefined) {
    if (why || !listedWords.includes(guess)) return asReply();
    const choices = [button({}, asReply, "The reply"), " ", button({}, asGuess, `My own ${terms.guess}`)];
    return complain("That could be either. ", ...choices);
  }
  if (!why) return asGuess();
  const isOneSum = game.alphabet.includes("=") && text.split("=").length === 2;
  return text.includes("=") && !isOneSum ? asTurns(text) : complain(`${why} Nor is it a reply here.`);
}
