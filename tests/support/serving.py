"""A real `jadis serve` process, on a free port."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import takewhile
from typing import NamedTuple

import httpx2

TOKEN = "a-token-for-tests"


class Served(NamedTuple):
    process: subprocess.Popen
    address: str
    page: str
    """The address that signs a browser in."""
    http: httpx2.Client
    """A client that sends `TOKEN`."""

    def stop(self):
        """Press Ctrl-C, and return what it printed after its addresses."""
        self.process.send_signal(signal.SIGINT)
        return "".join(self.process.communicate())


@contextmanager
def serving(*arguments, environment=os.environ, opens=False, **variables):
    command = [
        sys.executable,
        "-m",
        "jadis",
        "serve",
        "--port",
        "0",
        "--json",
        *["--no-open"] * (not opens),
        *arguments,
    ]
    environment, pipe = environment | {"JADIS_TOKEN": TOKEN} | variables, subprocess.PIPE
    with subprocess.Popen(command, env=environment, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            lines = list(takewhile(lambda line: line != "}\n", process.stdout))
            assert lines, process.stderr.read()
            printed, headers = json.loads("".join(lines) + "}"), {"authorization": f"Bearer {TOKEN}"}
            with httpx2.Client(base_url=printed["address"], headers=headers, timeout=120, trust_env=False) as http:
                yield Served(process, printed["address"], printed["page"], http)
        finally:
            process.kill()
