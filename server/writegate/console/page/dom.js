// Building the page. A string only ever becomes a text node, so nobody's text can become markup.

// Control characters, and the marks that hide or reorder text: a person must see what they approve.
const UNSEEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;
const MARGIN = 10;
const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5";
const ICONS = {
  check: "M3 8.5l3.3 3.3L13 4.5",
  cross: "M4 4l8 8M12 4l-8 8",
  question: "M5.2 5.6a2.8 2.8 0 1 1 4.3 2.4C8.6 8.6 8 9 8 10.2M8 13.2v.1",
  none: `${RING}M3.7 12.3l8.6-8.6`,
  weak: "M8 2.2l6.3 11.3H1.7zM8 6.7v2.8M8 11.5v.1",
  guess: "M2 9.5c1.5-4 4-3.5 6-1.5s4.5 2.5 6-1.5",
  pause: "M5.7 3.5v9M10.3 3.5v9",
  flag: "M3.5 14V2.5h9l-2 3.2 2 3.3h-9",
  person: "M8 2.2a2.7 2.7 0 1 0 0 5.4 2.7 2.7 0 0 0 0-5.4M2.8 13.8c.5-5 9.9-5 10.4 0",
  eye: "M1.5 8c3-6 10-6 13 0-3 6-10 6-13 0M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3",
  clock: `${RING}M8 4.7V8l2.2 1.5`,
  pin: "M5 2.5h6M6.2 2.5v4L4 9.5h8l-2.2-3v-4M8 9.5V14",
  onward: "M3 8h10M9 4l4 4-4 4",
  back: "M13 8H3M7 4L3 8l4 4",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5L14 14",
  download: "M8 2.5v8M4.7 7.4L8 10.7l3.3-3.3M3 13.5h10",
  expand: "M9.5 2.5h4v4M13.5 2.5L9.2 6.8M6.5 13.5h-4v-4M2.5 13.5l4.3-4.3",
  theme: `${RING}M8 2v12M10 2.5v11M12 3.5v9`,
  keyboard: "M1.5 4h13v8.5h-13zM4.5 6.7h.1M8 6.7h.1M11.5 6.7h.1M5.5 9.8h5",
};

const visible = (text) => text.replace(UNSEEN, (odd) => `⟨U+${odd.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}⟩`);

/** Empty and false children are left out, so that a part can be written `condition && part`. */
export function fill(element, ...children) {
  const given = children.flat(Infinity).filter(Boolean);
  element.replaceChildren(...given.map((child) => (child instanceof Node ? child : visible(String(child)))));
  return element;
}

/** h("button.primary", {onclick, title: "…"}, "Approve"). The attributes are optional. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(children[0]?.constructor === Object ? children.shift() : {})) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false) element.setAttribute(key, value);
  }
  return fill(element, children);
}

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", true);
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export const byId = (id) => document.getElementById(id);

/** The server's messages put names between backticks. */
export const withCode = (text) => text.split(/`([^`]*)`/).map((part, at) => (at % 2 ? h("code", part) : part));

export const sentence = (text) => withCode(text.replace(/^[a-z]+(?=[ ,:;])/, (word) => word[0].toUpperCase() + word.slice(1)));

export const notice = (picture, title, ...more) => h("div.notice", icon(picture), h("h2", title), more);

export const failure = (error, retry) =>
  notice("weak", "That could not be loaded", h("p", sentence(error.message)), h("button", { onclick: retry }, "Try again"));

export function openDialog(name, title, ...content) {
  const dialog = h(`dialog.${name}`, { "aria-label": title, onclose: () => dialog.remove() },
    h("header", h("h2", title), h("button.quiet", { "aria-label": "Close", onclick: () => dialog.close() }, icon("cross"))),
    content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Scrolls this one box, and only if the element is not whole in it. */
export function reveal(element, box) {
  const inner = element.getBoundingClientRect(), outer = box.getBoundingClientRect();
  const [left, top] = [inner.left - outer.left, inner.top - outer.top];
  const [spareWidth, spareHeight] = [box.clientWidth - inner.width, box.clientHeight - inner.height];
  // Sideways it moves as little as it can, since a row's name is at its start.
  const furthest = spareWidth > 2 * MARGIN ? spareWidth - MARGIN : box.clientWidth / 4;
  const across = left < 0 ? left - furthest : Math.max(left - furthest, 0);
  box.scrollBy(across, top < 0 || top > spareHeight ? top - Math.max(spareHeight / 2, MARGIN) : 0);
}

let fading;
export function toast(message) {
  fill(byId("toast"), h("p", sentence(message)));
  clearTimeout(fading);
  fading = setTimeout(() => fill(byId("toast")), 4000 + 40 * message.length);
}
