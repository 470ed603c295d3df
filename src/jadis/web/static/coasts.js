// An island's coast is a smooth line around what is shown of it.

const SHORE = 12; // the least space between a node and the coast
const TURN = Math.PI / 32;
const DIRECTIONS = Array.from({ length: 64 }, (_, at) => [Math.cos(at * TURN), Math.sin(at * TURN)]);

function traceCoasts() {
  for (const island of islands) {
    const own = [...island.members, ...actions.filter((action) => action.island === island)];
    const shown = own.filter((node) => node.shown);
    island.sessionCount = sum(shown, (node) => node.type === "session");
    island.coast = shown.length ? coastOf([...new Set(shown.map((node) => node.folder ?? node))]) : [];
  }
}

/** A convex shape is known by how far it reaches in each direction, and blurring those reaches rounds its corners. */
function coastOf(discs) {
  const centre = { x: sum(discs, ({ x }) => x) / discs.length, y: sum(discs, ({ y }) => y) / discs.length };
  const reaches = DIRECTIONS.map(([dx, dy]) =>
    discs.reduce((most, { x, y, radius }) => Math.max(most, (x - centre.x) * dx + (y - centre.y) * dy + radius), 0),
  );
  const beside = (values, at, by) => values.at((at + by) % values.length);
  const blur = (values) => values.map((_, at) => sum([-3, -2, -1, 0, 1, 2, 3], (by) => beside(values, at, by)) / 7);
  const smooth = blur(blur(reaches));
  const margin = SHORE + Math.max(...reaches.map((reach, at) => reach - smooth[at]));
  return DIRECTIONS.map(([dx, dy], at) => {
    const [out, along] = [smooth[at] + margin, (beside(smooth, at, 1) - beside(smooth, at, -1)) / (2 * TURN)];
    return { x: centre.x + out * dx - along * dy, y: centre.y + out * dy + along * dx };
  });
}
