// Playing against someone who holds the secret.

const MOST_REPLY_BUTTONS = 12;
const NEXT_MARK = { B: "Y", Y: "G", G: "B" };

// The marks tapped so far, for each guess at each position, so that no other action loses them.
const marksMade = new Map();
const marksKey = (position, guess) => formatTurns([...position.turns, { guess, reply: "" }]);

/** `own` is a guess that the player has put in the place of the advised one. */
function renderPlay(position, own) {
  const { turns, won } = position;
  const guess = won ? undefined : (own ?? advised(position));
  const [choices, others] = won ? [[], []] : replyChoices(position, guess);
  byId("undo").disabled = byId("restart").disabled = !turns.length && own === undefined;
  byId("prompt").replaceChildren(...(won ? victory(position) : nextGuess(position, guess)));
  byId("replies").replaceChildren(...choices);
  byId("all-replies").replaceChildren(...others);
  byId("own").hidden = won || !canScore;
  byId("own").reset();
  byId("own-fault").textContent = "";
  byId("history").replaceChildren(...turnRows(turns));
}

function largeWords(words) {
  const size = words.join("").length > 12 ? "long" : "";
  return element("p", { class: `guess ${size}`, dir: direction }, ...joined(words.map(isolated), " or "));
}

function victory({ turns, secrets }) {
  return [hint(`Won in ${counted(turns.length, "guess", "guesses")}. The secret is`), largeWords(secrets)];
}

function nextGuess(position, guess) {
  const last = position.turns.at(-1);
  const lead = last ? [", after ", word(last.guess), " ", replyBadge(last.reply)] : [];
  const heading = [hint(`Guess ${position.turns.length + 1}`, ...lead), largeWords([guess])];
  if (followsTree(position, guess)) return [...heading, hint(`${costText(position.node)}. What is the reply?`)];
  const aside = (...parts) => element("p", { class: "aside" }, ...parts);
  const left = hint(`${grouped(position.secrets.length)} left. What is the reply?`);
  if (guess === advised(position)) {
    return [
      ...heading,
      aside("This advice is no longer the tree's. It looks one guess ahead, and nothing is proven of it."),
      left,
    ];
  }
  const why = objection(guess, position);
  return [...heading, aside("Your own guess, in place of ", word(advised(position)), ".", why && ` It ${why}.`), left];
}

/** What the player needs on the screen to give a reply, and what may lie below it. */
function replyChoices(position, guess) {
  const parts = outcomes(position, guess);
  const enter = (reply) => moveTo(after(position, guess, reply));
  const choice = ([reply, part]) =>
    button({ "data-reply": reply }, () => enter(reply), replyBadge(reply), note(counted(part.length, "secret")));
  const list = element("div", { class: `choices ${game.marks ? "marks" : ""}` }, ...[...parts].map(choice));
  list.style.setProperty("--longest", Math.max(...[...parts.keys()].map((reply) => reply.length)));
  const secretsLeft = button({ class: "link", "data-show": "left" }, () => show("left"), "List the secrets left");
  if (!game.marks || parts.size <= MOST_REPLY_BUTTONS) {
    const slip = position.turns.length ? hint("Any other reply fits no secret: undo, and check the earlier ones.") : "";
    return [[list], [slip, secretsLeft]];
  }
  const summary = element("summary", {}, `All ${parts.size} possible replies`);
  return [
    tilePicker(marksKey(position, guess), guess, parts, enter),
    [element("details", {}, summary, list), secretsLeft],
  ];
}

/** Wordle has too many replies to list, so each letter is tapped until it has its mark. */
function tilePicker(key, guess, parts, enter) {
  const letters = tilesOf(guess).map((tile) => tile.spelled);
  const marks = marksMade.get(key) ?? letters.map(() => "B");
  const reply = () => (marks.every((mark) => mark === "G") ? WIN : marks.join(""));
  const status = element("span", { class: "note", "aria-live": "polite" });
  const mark = () => {
    marksMade.set(key, marks);
    refresh();
  };
  const submit = button(
    { id: "enter", class: "primary" },
    () => (parts.has(reply()) ? enter(reply()) : mark()),
    "Enter reply",
  );
  const tiles = letters.map((_, place) =>
    button({}, () => {
      marks[place] = NEXT_MARK[marks[place]];
      mark();
    }),
  );
  tiles.forEach((tile, place) => tile.append(isolated(letters[place]), element("small", {})));
  function refresh() {
    tiles.forEach((tile, place) => {
      tile.className = `mark-${marks[place]}`;
      tile.lastChild.textContent = marks[place];
    });
    const part = parts.get(reply());
    submit.disabled = !part && marksMade.has(key);
    if (part) status.textContent = reply() === WIN ? "That wins." : `Leaves ${counted(part.length, "secret")}.`;
    else status.textContent = submit.disabled ? "No secret fits. Check this reply, or undo an earlier one." : "";
  }
  refresh();
  const picker = element("div", { class: "picker", role: "group", "aria-label": "Marks", dir: direction }, ...tiles);
  picker.style.maxWidth = `${3.25 * tiles.length}rem`;
  return [picker, hint("Tap a letter to change its mark: B, Y, G."), element("p", { class: "submit" }, submit, status)];
}

/** Takes back an own guess, or else the last reply, whose marks come back for mending. */
function undo(position, own) {
  if (own !== undefined) return moveTo(position);
  const { guess, reply } = position.turns.at(-1);
  const earlier = before(position);
  if (game.marks)
    marksMade.set(
      marksKey(earlier, guess),
      lettersOf(guess).map((_, place) => (reply === WIN ? "G" : reply[place])),
    );
  moveTo(earlier, guess);
}

/** `text` is a guess, or whole turns such as `crane=2`. */
function playTyped(position, text) {
  const guess = spelled(text);
  let why = refusal(position, guess);
  if (!why) return moveTo(position, guess);
  if (text.includes("=") && !(game.alphabet.includes("=") && text.split("=").length === 2)) {
    const { position: reached, fault } = parseTurns(position, text);
    if (!fault) return moveTo(reached);
    why = fault.why;
  }
  byId("own-fault").textContent = why;
  byId("own-fault").scrollIntoView({ block: "nearest" });
}
