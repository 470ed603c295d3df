// Ask the server. The token is kept for this origin alone: a cookie would also go to every other port of the host.

export const STOPPED = 0;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function queryOf(values) {
  const given = Object.entries(values).filter(([, value]) => value);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

export async function ask(name, values = {}, { key = localStorage.token, ...options } = {}) {
  let response, answer;
  try {
    const headers = { authorization: `Bearer ${key ?? ""}` };
    response = await fetch(`/api/${name}${queryOf(values)}`, { headers, ...options });
    answer = await response.json();
  } catch {
    // Only a proxy whose server is gone answers with anything but JSON.
    throw new Refusal(STOPPED, "jadis serve has stopped. Run it again.");
  }
  if (!response.ok) throw new Refusal(response.status, answer.error);
  return answer;
}

/** `key` is the token, or a ticket from the address that the server opened. */
export async function signIn(key) {
  if (!/^[!-~]+$/.test(key)) throw new Refusal(401, "That is not the token.");
  localStorage.token = (await ask("sign-in", {}, { key, method: "POST" })).token;
}
