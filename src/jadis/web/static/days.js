// The timeline: bars of activity, marks that say when, and two handles. All three stand on one scale of days.

const dayCount = lastDay - firstDay + 1;
const NARROWEST_BAR = 5; // pixels
const startsMonths = (step) => (date) =>
  date.getUTCDate() === 1 && (12 * date.getUTCFullYear() + date.getUTCMonth()) % step === 0;
/** `room` is the pixels that a unit needs for its mark. */
const UNITS = [
  { name: "day", days: 1, room: 48, starts: () => true },
  { name: "week", days: 7, room: 48, starts: (date) => date.getUTCDay() === 1 },
  { name: "month", days: 30, room: 36, starts: startsMonths(1) },
  { name: "quarter", days: 91, room: 36, starts: startsMonths(3) },
  { name: "year", days: 365, room: 36, starts: startsMonths(12) },
  { name: "decade", days: 3650, room: 0, starts: startsMonths(120) },
];
let bins = [];

/** The handles stand on the borders between days. */
const chosenDays = () => [firstDay + byId("from").valueAsNumber, firstDay + byId("until").valueAsNumber - 1];
const isAllDays = () => byId("until").value - byId("from").value === dayCount;
const share = (days) => `${(100 * days) / dayCount}%`;

function setDays(first, last) {
  byId("from").value = first - firstDay;
  byId("until").value = last - firstDay + 1;
}

function chooseDays(first, last) {
  setDays(first, last);
  applyFilters();
  fit();
}

function startsOf(unit) {
  return Array.from({ length: dayCount }, (_, at) => firstDay + at).filter((day) => unit.starts(new Date(day * DAY)));
}

/** Make the finest bars and marks that the width has room for. */
function drawTimeline() {
  const dayWidth = byId("bars").clientWidth / dayCount;
  const unit = UNITS.find(({ days }) => days * dayWidth >= NARROWEST_BAR) ?? UNITS.at(-1);
  const starts = [...new Set([firstDay, ...startsOf(unit)])];
  bins = starts.map((first, at) => {
    const last = (starts[at + 1] ?? lastDay + 1) - 1;
    const bar = element("div", { onclick: () => bins[at].count && chooseDays(first, last) });
    bar.style.width = share(last - first + 1);
    bar.style.setProperty("--freshness", `${100 * freshness(last)}%`);
    return { first, last, bar, count: 0 };
  });
  byId("bars").replaceChildren(...bins.map(({ bar }) => bar));
  byId("unit").textContent = `sessions by ${unit.name}`;

  const marked = UNITS.find(({ days, room }) => days * dayWidth >= room);
  const fitsIn = (day) => (lastDay + 1 - day) * dayWidth >= 0.75 * marked.room;
  const marks = startsOf(marked).filter(fitsIn);
  byId("marks").replaceChildren(...marks.map((day) => markAt(day, marked)));
}

function markAt(day, unit) {
  const isYear = unit.days > 7 && startsMonths(12)(new Date(day * DAY));
  const format = isYear ? { year: "numeric" } : { month: "short", day: unit.days > 7 ? undefined : "numeric" };
  const made = element(isYear ? "b" : "span", {}, dateFormat(format).format(day * DAY));
  made.style.left = share(day - firstDay);
  return made;
}

/** Show the chosen days, and how many of these sessions each bar holds. */
function showDays(some) {
  const [from, until] = chosenDays();
  for (const bin of bins) bin.count = 0;
  for (const { dayNumbers } of some)
    for (const bin of new Set(dayNumbers.map((day) => bins.find(({ last }) => day <= last)))) bin.count++;
  const most = Math.max(1, ...bins.map(({ count }) => count));
  for (const { first, last, bar, count } of bins) {
    bar.style.setProperty("--height", `${(100 * count) / most}%`);
    bar.classList.toggle("empty", !count);
    bar.title = `${DATE.formatRange(first * DAY, last * DAY)}: ${counted(count, "session")}`;
  }
  byId("time").style.setProperty("--from", share(from - firstDay));
  byId("time").style.setProperty("--until", share(until - firstDay + 1));
  byId("from").ariaValueText = byId("first-day").textContent = dayName(from);
  byId("until").ariaValueText = byId("last-day").textContent = dayName(until);
  byId("all-days").hidden = isAllDays();
  byId("unit").hidden = !isAllDays();
}

function wireDays() {
  const [from, until] = [byId("from"), byId("until")];
  from.max = until.max = dayCount;
  setDays(firstDay, lastDay);
  from.oninput = () => {
    from.value = Math.min(from.value, until.value - 1);
    applyFilters();
  };
  until.oninput = () => {
    until.value = Math.max(until.value, from.valueAsNumber + 1);
    applyFilters();
  };
  from.onchange = until.onchange = keepInView;
  byId("all-days").onclick = () => chooseDays(firstDay, lastDay);
  byId("time").hidden = dayCount < 2;
}
