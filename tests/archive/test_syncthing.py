"""Two real Syncthing instances that know only each other, on loopback. Run with JADIS_TEST_SYNCTHING=1."""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from support.helpers import read_note, said
from support.machines import SECRET, Machine, pair

# Read now, because the `home` fixture clears the variable.
pytestmark = pytest.mark.skipif(os.environ.get("JADIS_TEST_SYNCTHING") != "1", reason="needs JADIS_TEST_SYNCTHING=1")

CONFIG = """\
<configuration version="35">
  <folder id="vault" path="{vault}" rescanIntervalS="1" fsWatcherEnabled="false">
    <device id="{own}"/><device id="{other}"/><maxConflicts>10</maxConflicts>
  </folder>
  <device id="{own}"/>
  <device id="{other}"><address>tcp://127.0.0.1:{other_port}</address></device>
  <gui enabled="false"/>
  <options>
    <listenAddress>tcp://127.0.0.1:{port}</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <announceLANAddresses>false</announceLANAddresses>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
    <crashReportingEnabled>false</crashReportingEnabled>
    <urAccepted>-1</urAccepted>
    <startBrowser>false</startBrowser>
    <reconnectionIntervalS>5</reconnectionIntervalS>
  </options>
</configuration>
"""


def syncthing(machine: Machine, *arguments: str) -> list[str]:
    return ["syncthing", *arguments, f"--home={machine.home / 'syncthing'}"]


def introduce(*machines: Machine) -> None:
    ids, ports = [], []
    with ExitStack() as stack:
        for machine in machines:
            subprocess.run(syncthing(machine, "generate", "--no-default-folder"), capture_output=True, check=True)
            ids.append(subprocess.check_output(syncthing(machine, "serve", "--device-id"), text=True).strip())
            ports.append(stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1])
    for at, machine in enumerate(machines):
        text = CONFIG.format(
            vault=machine.vault, own=ids[at], other=ids[1 - at], port=ports[at], other_port=ports[1 - at]
        )
        (machine.home / "syncthing/config.xml").write_text(text)
        (machine.vault / ".stfolder").mkdir()


@contextmanager
def running(machine: Machine) -> Iterator[None]:
    command = syncthing(machine, "serve", "--no-browser", "--no-restart", "--no-upgrade")
    with open(machine.home / "syncthing/output.log", "ab") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        yield
    finally:
        process.terminate()
        process.wait(30)


def files(machine: Machine) -> dict[Path, bytes]:
    return {path.relative_to(machine.vault): path.read_bytes() for path in machine.vault.rglob("*.md")}


def wait_until(condition: Callable[[], bool]) -> None:
    for _ in range(600):
        try:
            if condition():
                return
        except FileNotFoundError:  # it was being renamed
            pass
        time.sleep(0.2)
    pytest.fail("The vaults never became the same. See syncthing/output.log in each home.")


def sync(laptop: Machine, mini: Machine) -> None:
    with running(laptop), running(mini):
        wait_until(lambda: files(laptop) == files(mini))


def test_two_machines_through_syncthing(home: Path, cli) -> None:
    machines = laptop, mini = pair(home, cli)
    introduce(laptop, mini)
    log = laptop.work("pear", 1)
    assert "Syncthing" in laptop.set_up("--exclude", "acme").out
    laptop.configure("redact = ['ACME-[0-9a-f]+']")
    laptop("context", "add", "Garden", "What grows where")
    (session,) = (path.relative_to(laptop.vault) for path in laptop.vault.glob("Jadis/Sessions/*/*.md"))
    sync(laptop, mini)

    mini.log("a", "acme").user("Run the payroll").assistant("Done.").save()
    mini.work("plum", 2).user(f"The licence is {SECRET}").save()
    assert "adopts the settings" in mini.set_up().out

    # Apart, both change the settings and one session's note. The later edit wins, and lacks the new turn.
    log.user("And the medlar").save()
    laptop("setup", "--exclude", "bank", "--yes")
    mini("setup", "--exclude", "shop", "--yes")
    annotated = mini.write(str(session), (mini.vault / session).read_text() + "Seal the wounds.\n")
    os.utime(annotated, (time.time() + 5,) * 2)
    sync(laptop, mini)
    copies = sorted(path.name.partition(".")[0] for path in files(mini) if ".sync-conflict-" in path.name)
    assert copies == [session.stem, "Settings"]
    for machine in machines:
        assert sorted(machine.config.excluded) == ["acme", "bank", "shop"]
        assert len(machine("recall", "--json").json) == 2
        assert len(machine.found("medlar")) == 1

    laptop("update")
    sync(laptop, mini)
    assert said(read_note(annotated))[-1] == "And the medlar"
    assert "Seal the wounds." in annotated.read_text()
    settled = files(laptop)
    for machine in machines:
        machine("update", "--rebuild")
        assert files(machine) == settled
    assert laptop.knowledge() == mini.knowledge()
    assert not any(word in text for text in settled.values() for word in (b"payroll", SECRET.encode()))
