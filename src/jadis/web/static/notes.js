// The user's own dated notes. No session need have touched them, so they are a list beside the graph.

/** The sliders span only the days that have sessions, so a note outside those shows until they are narrowed. */
function shownNotes() {
  const [from, until] = chosenDays();
  const isWhole = !sessions.length || (from === firstDay && until === lastDay);
  return data.notes.filter((note) => isWhole || (from <= dayNumber(note.date) && dayNumber(note.date) <= until));
}

function noteList(notes, headingOf) {
  const item = (note) => {
    const link = readerLink(note, note.title) ?? obsidianLink(note.path, note.title);
    return element("p", { className: "said note" }, link, ...prose(note.opening));
  };
  return [...Map.groupBy(notes, headingOf)].flatMap(([title, own]) => [element("h3", {}, title), ...own.map(item)]);
}

function notesOfSession(session) {
  const own = data.notes.filter((note) => session.dayNumbers.includes(dayNumber(note.date)));
  return noteList(own, () => "Your notes of that day");
}

function showNotes() {
  showPanel(() => {
    const newestFirst = shownNotes().sort((a, b) => b.date.localeCompare(a.date));
    const dayOf = (note) => fullDayName(dayNumber(note.date));
    return [element("h2", { id: "title" }, "Your notes"), noteList(newestFirst, dayOf)];
  });
}

function notesButton() {
  const number = shownNotes().length;
  return number ? [" · ", linkButton(counted(number, "note"), showNotes)] : [];
}
