"""Take the README's picture of the page, on the demo's history. It needs Chromium, and pngquant.

usage: python benchmarks/page_screenshot.py
"""

import subprocess
import sys
import tempfile
from base64 import b64encode
from pathlib import Path

from browser import chromium
from screenshot import POPULATE
from serve import TOKEN, served
from timing import JADIS, environment, seconds

PICTURE = Path(__file__).parents[1] / "docs" / "page.png"
VIEWS = [("?q=cut+the+silences", 930, "light"), ("timeline", 390, "dark")]
STYLE = """<style>
body { margin: 0; padding: 36px; display: flex; gap: 32px; background: #ddd4f3 }
img { height: 800px; border-radius: 16px; box-shadow: 0 0 0 1px #1d14361f }
</style>"""


def picture_of(browser, address, view, width, scheme):
    with browser.new_page(
        viewport={"width": width, "height": 800}, color_scheme=scheme, device_scale_factor=1.5
    ) as page:
        page.goto(f"{address}/#ticket={TOKEN}")
        page.wait_for_selector(".row")
        page.goto(f"{address}/#/{view}")
        page.wait_for_selector(".result, .calendar")
        return f'<img src="data:image/png;base64,{b64encode(page.screenshot()).decode()}">'


def main():
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        env = environment(home, JADIS_NOW="2026-10-29T12:00:00")
        seconds([sys.executable, "-c", POPULATE], env)
        seconds([JADIS, "setup", f"{home}/vault", "--yes", "--no-semantic"], env)
        with served(env) as (_, address):
            pictures = [picture_of(browser, address, *view) for view in VIEWS]
        page = browser.new_page(viewport={"width": 1424, "height": 872}, device_scale_factor=1.5)
        page.set_content(f"<!doctype html>{STYLE}{''.join(pictures)}")
        page.screenshot(path=PICTURE)
    subprocess.run(["pngquant", "--speed", "1", "--force", "--output", PICTURE, PICTURE], check=True)
    print(f"{PICTURE}: {PICTURE.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
