"""One browser tab for each size of screen, which a module's tests share: opening one costs more than most tests."""

PATIENCE = 90_000  # milliseconds. Only a failing test waits that long.


class Tabs:
    def __init__(self, browser, screens, **options):
        self._browser, self._screens, self._options = browser, screens, options
        self._pages, self._requests, self._said = {}, [], []

    def open(self, address, screen):
        """Load an address in a tab that has kept nothing of the earlier views."""
        page = self._pages[screen] = self._pages.get(screen) or self._new(screen)
        # This listener runs after the one with which the graph saves its view.
        page.evaluate("location.protocol === 'about:' || addEventListener('pagehide', () => sessionStorage.clear())")
        page.goto(address)
        return page

    def showing(self, address, screen):
        """Return the tab as it is, if it is at this address already."""
        page = self._pages.get(screen)
        return page if page and page.url == address else self.open(address, screen)

    def take_record(self):
        """Return the addresses requested since the last call, and the errors, dialogs and lines of the console."""
        record, self._requests, self._said = (self._requests, self._said), [], []
        return record

    def _new(self, screen):
        options = self._options | self._screens[screen]
        page = self._browser.new_page(permissions=["clipboard-read", "clipboard-write"], **options)
        page.set_default_timeout(PATIENCE)
        page.on("request", lambda request: self._requests.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: self._said.append(str(what)))
        return page
