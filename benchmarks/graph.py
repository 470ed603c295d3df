"""How soon the graph is usable, and how smoothly it moves, on a history of Claude Code logs, which is only read.

usage: python benchmarks/graph.py HOME_WITH_LOGS
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from browser import chromium
from timing import JADIS, environment, seconds

# One step of a gesture on every frame, through the page's own handlers. Gives each frame's length.
FRAMES = """async (gesture) => {
  const canvas = document.getElementById("stage"), lengths = [];
  const at = (step) => ({ clientX: 720 + 200 * Math.sin(step / 20), clientY: 450 + 120 * Math.sin(step / 14) });
  let before = await new Promise(requestAnimationFrame);
  for (let step = 0; step < 180; step++) {
    if (gesture === "zoom") canvas.dispatchEvent(new WheelEvent("wheel", { ...at(0), deltaY: step < 90 ? -8 : 8 }));
    else canvas.dispatchEvent(new PointerEvent("pointermove", { ...at(step), pointerId: 1 }));
    const now = await new Promise(requestAnimationFrame);
    lengths.push(now - before);
    before = now;
  }
  return lengths;
}"""


def opened(browser, file):
    """A new tab, and the seconds until the graph is drawn in it and a search has shown results."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    start = time.perf_counter()
    page.goto(file.as_uri())
    page.wait_for_selector("body[data-ready]")
    page.fill("#search", "e")
    page.wait_for_selector("#results li")
    return page, time.perf_counter() - start


def report(page, name, gesture):
    page.mouse.move(720, 450)
    if gesture == "pan":
        page.mouse.down()
    page.wait_for_timeout(1000)
    view = page.evaluate("camera")
    lengths = sorted(page.evaluate(FRAMES, gesture))
    if gesture == "pan":
        page.mouse.up()
        assert page.evaluate("camera") != view, "the graph did not move"
    median, slow = statistics.median(lengths), lengths[len(lengths) * 95 // 100]
    print(f"{name:<16}{1000 / statistics.mean(lengths):>3.0f} frames/s, median {median:.0f} ms, p95 {slow:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("history", type=Path)
    claude = parser.parse_args().history.resolve() / ".claude"
    with tempfile.TemporaryDirectory() as home, chromium() as browser:
        env, file = environment(home, CLAUDE_CONFIG_DIR=str(claude)), Path(home, "graph.html")
        seconds([JADIS, "update"], env)
        command = [JADIS, "recall", "graph", "last 3650 days", "--all", "--no-open", "-o", str(file)]
        print(subprocess.check_output(command, env=env, text=True).partition(":")[0])
        print(f"written in {seconds(command, env):.2f} s, {file.stat().st_size / 1000:.0f} kB")
        times = []
        for _ in range(5):
            page, elapsed = opened(browser, file)
            times.append(elapsed)
            page.close()
        print(f"usable in {statistics.median(times):.2f} s (median of 5, slowest {max(times):.2f} s)")
        page, _ = opened(browser, file)
        page.keyboard.press("Escape")
        report(page, "pan", "pan")
        report(page, "zoom", "zoom")
        page.mouse.wheel(0, -250)
        page.mouse.wheel(0, -250)
        report(page, "pan, zoomed in", "pan")


if __name__ == "__main__":
    main()
