"""The Chromium on PATH, driven by Playwright."""

import shutil
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright


@contextmanager
def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not found:
        sys.exit("This needs Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=["--disable-gpu", "--disable-quic"])
