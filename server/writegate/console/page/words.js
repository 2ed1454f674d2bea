// How the ledger's words and times are shown. Each state has a shape and a name besides its colour.
import { h, icon, withCode } from "./dom.js";

export const DECISIONS = {
  allow: { name: "Allowed", picture: "check" },
  block: { name: "Blocked", picture: "cross" },
  unverified: { name: "Unverified", picture: "question" },
};

export const VERDICTS = {
  supported: { picture: "check", evidence: "Supported by" },
  contradicted: { picture: "cross", evidence: "Contradicted by" },
  weak: { picture: "weak", evidence: "Rests on" },
  unsupported: { picture: "none" },
  unverified: { picture: "question" },
  guess: { picture: "guess" },
};

export const CLASSES = {
  live: "Read from a real system moments before",
  reference: "Maintained documentation, code or schema",
  recorded: "Read earlier in the task, or said by the user",
  memory: "Recalled, and not checked again",
  knowledge: "The model's own idea",
};

export const ACQUIRED = {
  captured: { picture: "eye", words: "Captured by Writegate" },
  declared: { picture: "weak", words: "Declared by the agent, not captured" },
  pinned: { picture: "pin", words: "Pinned by the operator" },
};

/** A claim's colour: that of its class if it stands, else that of its verdict. */
export const toneOf = (claim) => (claim.verdict === "supported" ? claim.provenance : claim.verdict);

export const badge = (tone, picture, words) => h(`span.badge.${tone}`, picture && icon(picture), words);

/** A draft's words away from the draft, where a table's bars and the stars of bold text mean nothing. */
export const quoted = (text) => withCode(text.replace(/^\| *(.*?) *\|$/, (_, cells) => cells.replace(/ +\| +/g, " · ")).replace(/(?<![\w*])\*\*(\w[^*`]*)\*\*(?!\w)/g, "$1"));

export const MARKS = { confirmed: ["allow", "check", "Confirmed"], wrong: ["plain", "flag", "Marked wrong"] };

export const figure = (number) => number.toLocaleString("en");

export const counted = (number, thing) => `${figure(number)} ${thing}${number === 1 ? "" : "s"}`;

export const signed = (points) => (points < 0 ? `−${-points}` : `+${points}`);

export function duration(seconds) {
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([size]) => seconds >= 2 * size) ?? [1, "s"];
  return `${Math.floor(Math.max(seconds, 0) / size)} ${unit}`;
}

export function ago(at) {
  const seconds = (Date.now() - new Date(at)) / 1000;
  return seconds < 60 ? "just now" : seconds < 120 ? "1 min ago" : `${duration(seconds)} ago`;
}

const MOMENT = new Intl.DateTimeFormat(undefined, {
  year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit",
  hourCycle: "h23", timeZoneName: "short",
});

export const moment = (at, words = MOMENT.format(new Date(at))) => h("time", { datetime: at, title: at }, words);
