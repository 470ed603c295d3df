// Start.

let windowWidth = 0;

function start() {
  document.body.classList.toggle("served", Boolean(data.served));
  dressNodes();
  colourNodes();
  layOut(innerWidth > innerHeight ? 2.05 : 0.72);
  wireSearch();
  wireFilters();
  wirePointers();
  wireKeys();
  adapt();
  restoreView();
  // Keys reach a frame only if it has the focus. A control of the outer page that is in use keeps it.
  if (data.served && parent.document.activeElement.tabIndex < 0) window.focus();
  addEventListener("pagehide", saveView);
  darkScheme.onchange = () => {
    colourNodes();
    adapt();
  };
  requestAnimationFrame(() => (document.body.dataset.ready = "")); // just after the first paint
}

/** Suit the window's size. A phone's keyboard changes only its height, and should not lose the reader's place. */
function adapt() {
  const isNewWidth = innerWidth !== windowWidth;
  windowWidth = innerWidth;
  sizeCanvases();
  if (isNewWidth) {
    drawTimeline();
    applyFilters();
    moveTo(framing(nodes.filter(isDrawn)), { fits: true });
    widestScale = framing(nodes).scale / 2;
  }
  redraw({ everything: true });
}

/** A frame that is hidden has no size. */
function whenSized() {
  if (innerWidth && innerHeight) (windowWidth ? adapt : start)();
}

addEventListener("resize", whenSized);
whenSized();
