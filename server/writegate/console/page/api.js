// Asking the server, and keeping the page's state in its address.

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

let token;

export async function ask(path, { method = "GET", body, signal } = {}) {
  // Read once: a console that takes over this port may have another ledger, in which the same ids mean other drafts.
  token ??= encodeURIComponent(localStorage.getItem("token"));
  const headers = { Authorization: `Bearer ${token}` };
  const reply = await fetch(`api/${path}`, { method, headers, signal, body: JSON.stringify(body) }).catch((error) => {
    throw signal?.aborted ? error : new Refusal("the console does not answer; is `writegate console` still running?", 0);
  });
  if (reply.ok) return reply.json();
  const { error } = await reply.json().catch(() => ({}));
  throw new Refusal(error ?? `the console failed with status ${reply.status}; its terminal has the cause`, reply.status);
}

/** Makes a loader that drops its last request when it starts another, so that a slow answer never replaces a newer one. */
export function latestOnly() {
  let last;
  return async (path, show, fail) => {
    last?.abort();
    const { signal } = (last = new AbortController());
    await ask(path, { signal }).then((answer) => signal.aborted || show(answer), (error) => signal.aborted || fail(error));
  };
}

export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** An empty `task` names the default task. Any other empty value is left out. */
export const query = (values) =>
  new URLSearchParams(Object.entries(values).filter(([name, value]) => value || (name === "task" && value === "")));

export function go(changes, { replace = false } = {}) {
  const address = `#${query({ ...place(), ...changes })}`;
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new Event("hashchange"));
}
