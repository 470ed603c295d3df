// Agents, numbers and dates in words. Days are the server's own, as text, so that no time zone moves them.

import { AGENTS } from "./agents.js"; // The server writes this one.

export const agentName = (name) => AGENTS.get(name)?.title ?? name;
export const isResumable = (name) => AGENTS.get(name)?.resumable;

export const counted = (number, noun, plural = `${noun}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;

export const dateOf = (day) => new Date(`${day.slice(0, 10)}T00:00Z`);
export const dayOf = (date) => date.toISOString().slice(0, 10);

const formatter = (options) => {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
  return (day) => (isNaN(dateOf(day)) ? day : format.format(dateOf(day)));
};

export const shortDay = formatter({ day: "numeric", month: "short", year: "numeric" });
export const longDay = formatter({ weekday: "long", day: "numeric", month: "long", year: "numeric" });
export const monthName = formatter({ month: "long", year: "numeric" });
export const clock = (time) => time.slice(11, 16);

export const SPEAKERS = { person: "You", assistant: "Assistant", subagent: "Subagent", summary: "Summary" };
