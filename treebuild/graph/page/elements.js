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

const word = (text) => element("bdi", { class: "word" }, text);
const note = (text) => element("span", { class: "note" }, text);

function replyBadge(reply) {
  if (reply === WIN) return element("span", { class: "reply win" }, "Win");
  if (tree.family !== "wordle") return element("span", { class: "reply" }, reply);
  const tiles = [...reply].map((mark) => element("span", { class: `mark-${mark}` }, mark));
  return element("span", { class: "tiles" }, ...tiles);
}

function costText(node) {
  const left = `${grouped(tree.secrets[node])} left`;
  return `${left}, mean ${tree.mean[node].toFixed(2)}, worst ${tree.worst[node]}`;
}

function anagramTag(node) {
  const starts = tree.anagramRun[node] && !tree.anagramRun[parentOf[node]];
  return starts ? element("span", { class: "anagrams" }, "only anagrams left") : "";
}

function turnRow({ from, reply, left }) {
  return element(
    "li",
    {},
    element("span", { class: "turn" }, tree.turn[from]),
    word(tree.guess[from]),
    replyBadge(reply),
    note(left ? `${grouped(left)} left` : ""),
    anagramTag(from),
  );
}

function secretButton(secret) {
  return button({}, () => show(`secret:${secret}`), word(secret));
}

/** Fills `holder` with `render(count)`, for a count that grows by `step` at each request. */
function inSteps(holder, total, step, render, count = step) {
  holder.replaceChildren(...render(count));
  if (count >= total) return holder;
  const showMore = () => {
    const shown = holder.children.length - 1;
    inSteps(holder, total, step, render, count + step);
    (holder.children[shown].querySelector("button") ?? holder.children[shown]).focus();
  };
  holder.append(button({ class: "more" }, showMore, `Show more (${grouped(total - count)} left)`));
  return holder;
}
