// A month of days and the years' months, each as dark as it was busy.

import { el, icon } from "./dom.js";
import { counted, dateOf, dayOf, monthName, shortDay } from "./wording.js";

const MONTHS = "JFMAMJJASOND";

/** Return 0 for nothing, and then 1 to 4. The root keeps one busy day from making the others pale. */
export const heat = (number, most) => Math.ceil(4 * Math.sqrt(number / (most || 1)));

export function calendar({ calendar: { sessions, notes }, first, last, today }, addressOf) {
  const days = {};
  const months = {};
  for (const [day, number] of [...Object.entries(sessions), ...Object.entries(notes)]) {
    days[day] = (days[day] ?? 0) + number;
    months[day.slice(0, 7)] = (months[day.slice(0, 7)] ?? 0) + number;
  }
  const month = last.slice(0, 7);
  const busy = Object.keys(months).sort();

  function cell(period, text, name, { counts, most, isChosen }) {
    if (!counts[period]) return el("span", { "aria-current": isChosen }, text);
    const about = { href: addressOf(period), title: name, "aria-label": name, "data-control": period };
    return el("a", { ...about, "data-heat": heat(counts[period], most), "aria-current": isChosen }, text);
  }

  const mostInADay = Math.max(...Object.values(days));
  const dayCells = daysOf(month).map((day) => {
    const what = [sessions[day] && counted(sessions[day], "session"), notes[day] && counted(notes[day], "note")];
    const name = [shortDay(day), ...what.filter(Boolean)].join(", ");
    const node = cell(day, String(Number(day.slice(8))), name, {
      counts: days,
      most: mostInADay,
      isChosen: first === day && last === day,
    });
    node.classList.toggle("today", day === today);
    return node;
  });
  dayCells[0].style.gridColumnStart = dateOf(`${month}-01`).getUTCDay() || 7;

  const mostInAMonth = Math.max(...Object.values(months));
  const year = (number) => [
    el("b", number),
    [...MONTHS].map((letter, at) => {
      const each = `${number}-${String(at + 1).padStart(2, "0")}`;
      return cell(each, letter, monthName(`${each}-01`), {
        counts: months,
        most: mostInAMonth,
        isChosen: each === month,
      });
    }),
  ];

  const arrow = (side, target) =>
    el(
      "a.arrow",
      { href: target && addressOf(target), "aria-label": `The ${side} month with activity`, "data-control": side },
      icon(side),
    );
  return el(
    "nav.calendar.card",
    { "aria-label": "Calendar" },
    el(
      "header",
      el("a", { href: addressOf(month) }, monthName(last)),
      arrow(
        "previous",
        busy.findLast((each) => each < month),
      ),
      arrow(
        "next",
        busy.find((each) => each > month),
      ),
    ),
    el(
      "div.month",
      [..."MTWTFSS"].map((letter) => el("b", letter)),
      dayCells,
    ),
    el("div.years", [...new Set(busy.map((each) => each.slice(0, 4)))].reverse().map(year)),
  );
}

function daysOf(month) {
  const start = dateOf(`${month}-01`);
  const days = Array.from({ length: 31 }, (_, at) => dayOf(new Date(start.getTime() + at * 86_400_000)));
  return days.filter((day) => day.startsWith(month));
}
