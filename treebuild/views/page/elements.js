// Small pieces of the page. Words only ever enter it as text nodes and attribute values.

const byId = (id) => document.getElementById(id);

function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function button(attributes, onClick, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", onClick);
  return made;
}

// Intl.NumberFormat would load its locale data while the page opens.
const grouped = (number) => String(number).replace(/\B(?=(\d{3})+$)/g, ",");

function counted(number, noun, plural = `${noun}s`) {
  return `${grouped(number)} ${number === 1 ? noun : plural}`;
}

const turnCount = (number) => counted(number, terms.guess, terms.guesses);
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const amount = (number) => String(Number(number.toPrecision(12)));

const isolated = (text) => element("bdi", { class: "word" }, text);
const word = (text) => isolated(discreet(text));
const note = (...parts) => element("span", { class: "note" }, ...parts);
const hint = (...parts) => element("p", { class: "hint" }, ...parts);
const aside = (...parts) => element("p", { class: "aside" }, ...parts);
const direction = game.rightToLeft ? "rtl" : "ltr";
const joined = (items, between) => items.flatMap((item) => [between, item]).slice(1);

const markClass = (mark) => `mark-${{ "+": "higher", "-": "lower" }[mark] ?? mark}`;

/** A part of the page that gets its contents from `fill` when it is first opened. */
function folded(title, fill, attributes = {}) {
  const summary = element("summary", {}, title);
  const details = element("details", attributes, summary);
  summary.addEventListener("click", () => details.append(...fill()), { once: true });
  return details;
}

/** A masked word needs a press of this too, so that no single tap brings it on show. */
function revealButton(text) {
  const reveal = () => {
    revealed.add(text);
    renderAgain();
  };
  return isMasked(text) ? button({ class: "link reveal" }, reveal, "Show this offensive word") : "";
}

/** What a key's answer adds to the row of the turn that ends on `cases`. */
function answerTag(cases) {
  return game.key && cases ? element("bdi", { class: "answer" }, answersOf(cases).join(" or ")) : "";
}

function replyBadge(reply) {
  if (reply === SKIPPED) return note("skipped");
  if (reply === WIN) return element("span", { class: "reply win" }, "Win");
  if (!game.marks) return element("bdi", { class: "reply" }, reply);
  const tiles = [...reply].map((mark, place) =>
    element("span", { class: markClass(mark), title: game.columns[place]?.name ?? "" }, mark),
  );
  return element("span", { class: "tiles", dir: direction }, ...tiles);
}

function costText(node) {
  const left = `${grouped(tree.secrets[node])} left`;
  return `${left}, ${terms.mean} ${tree.mean[node].toFixed(2)}, worst ${tree.worst[node]}`;
}

function anagramTag(node) {
  const starts = tree.anagramRun[node] && !tree.anagramRun[parentOf[node]];
  return starts ? element("span", { class: "anagrams" }, "only anagrams left") : "";
}

/** `turns` as a list, without the first `skipped`. */
function turnRows(turns, skipped = 0) {
  const row = ({ from, guess, reply, left, ends }, place) =>
    element(
      "li",
      {},
      element("span", { class: "turn" }, skipped + place + 1),
      word(guess),
      replyBadge(reply),
      note(left ? `${grouped(left)} left` : "", from === undefined ? `${left ? ", " : ""}off the tree` : ""),
      anagramTag(from),
      answerTag(ends),
    );
  return turns.slice(skipped).map(row);
}

function secretButton(secret) {
  // The address must not spell out a masked word either.
  const shown = masked.has(secret) ? `masked:${game.masked.indexOf(secret)}` : `secret:${secret}`;
  return button({ "data-show": shown }, () => show(shown), word(secret));
}

const countsShown = new Map();

/** Fills `holder` with `render(count)`. The count grows by `step` on request, and `key` recalls it. */
function inSteps(holder, key, total, step, render) {
  const count = countsShown.get(key) ?? step;
  holder.replaceChildren(...render(count));
  if (count >= total) return holder;
  const showMore = () => {
    countsShown.set(key, count + step);
    const first = inSteps(holder, key, total, step, render).children[count];
    (first.querySelector("button") ?? first).focus();
  };
  holder.append(button({ class: "more" }, showMore, `Show more (${grouped(total - count)} left)`));
  return holder;
}
