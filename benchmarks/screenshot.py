"""Take the README's picture of the demo's graph. It needs Chromium, and pngquant to make the file small.

usage: python benchmarks/screenshot.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from browser import chromium
from timing import JADIS, environment, seconds

PICTURE = Path(__file__).parents[1] / "docs" / "graph.png"
POPULATE = "import pathlib, jadis.demo; jadis.demo.populate(pathlib.Path.home())"


def main():
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        env, file = environment(home, JADIS_NOW="2026-10-29T12:00:00"), Path(home, "graph.html")
        seconds([sys.executable, "-c", POPULATE], env)
        seconds([JADIS, "setup", f"{home}/vault", "--yes", "--no-semantic"], env)
        seconds([JADIS, "recall", "graph", "--no-open", "-o", str(file)], env)
        page = browser.new_page(viewport={"width": 1440, "height": 900}, color_scheme="dark")
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-ready]")
        page.screenshot(path=PICTURE)
    subprocess.run(["pngquant", "--speed", "1", "--force", "--output", PICTURE, PICTURE], check=True)
    print(f"{PICTURE}: {PICTURE.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
