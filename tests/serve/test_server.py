"""`jadis serve` as a real process: its guard, its JSON, and MCP behind the SDK's client."""

import json
import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from support.helpers import ClaudeLog, session_paths
from support.serving import TOKEN, serving

from jadis.mcp import server as mcp_server
from jadis.memory.browsing import BrowsableMemory
from jadis.serve.access import Access
from jadis.system.jobs import Reporter


@pytest.fixture
def orchard(home, vault, memory):
    vault.write("Scab.md", "---\nstatus: open\n---\nSpray the apples against scab in April.\n")
    ClaudeLog(home).user("Prune the espalier apples").assistant("Pruned, <system-reminder>twice.").save()
    memory.update()
    return vault


@pytest.mark.slow
def test_the_api_answers_as_the_command_does_and_sees_what_changes(orchard, home, cli, memory):
    with serving() as served:

        def search(**arguments):
            return served.http.get("/api/search", params=arguments)

        assert search(q="apples").json() == cli("search", "apples", "--json").json
        assert "<system" not in search(q="pruned twice").text
        assert [each["title"] for each in search(where="status=open", kind=["other", "action"]).json()] == ["Scab"]
        assert "keyword only" in json.loads(search(q="apples", mode="hybrid").headers["jadis-notices"])[0]
        for wrong, cause in [({}, "Say what"), ({"limit": "x"}, "`limit`"), ({"period": "today"}, "`period`")]:
            assert (search(**wrong).status_code, cause in search(**wrong).json()["error"]) == (400, True)

        orchard.write("Scab.md", "Quinces get it too.")
        assert [each["title"] for each in search(q="quinces").json()] == ["Scab"]
        ClaudeLog(home, "second").user("Graft the medlars").assistant("Grafted.").save()
        with ThreadPoolExecutor(4) as pool:
            asked = [pool.submit(search, q="espalier") for _ in range(20)]
            memory.update(rebuild=True)
        assert {len(each.result().json()) for each in asked} == {1}
        assert [each["session_id"] for each in search(q="medlars").json()] == ["second"]
        assert (served.stop(), served.process.returncode) == ("", 0)


@pytest.mark.slow
def test_the_guard(orchard, home, cli):
    os.mkfifo(opened := home / "opened")
    (browser := home / "browser").write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o700)
    with serving("--allow-host", "mini.example", opens=True, JADIS_TOKEN="", BROWSER=str(browser)) as served:
        token = cli("serve", "--token").out.strip()
        assert (home / ".local/state/jadis/token").stat().st_mode & 0o777 == 0o600

        def ask(path="/api/search?q=apples", key=token, method="GET", content=None, **headers):
            return served.http.request(
                method, path, headers={"authorization": f"Bearer {key}"} | headers, content=content
            )

        assert ask().status_code == 200
        assert {ask(key=key).status_code for key in (TOKEN, token[:-1])} == {401}
        assert ask("/mcp", TOKEN, "POST").status_code == 401
        assert ask(f"/api/search?q=apples&token={token}", TOKEN).status_code == 401

        data = "results note note/page choices recent timeline projects project graph rule".split()
        assert {ask(f"/api/{name}", TOKEN).status_code for name in data} == {401}
        assert "script-src 'self'" in ask("/", TOKEN).headers["content-security-policy"]

        for address in (opened.read_text().strip(), served.page):  # Each signs in once, and neither holds the token.
            page, ticket = address.split("/#ticket=")
            assert (page, ask(key=ticket).status_code) == (served.address, 401)
            assert ask("/api/sign-in", ticket, "POST").json() == {"token": token}
            assert ask("/api/sign-in", ticket, "POST").status_code == 401

        assert [ask(host=name).status_code for name in ("localhost:9", "mini.example", "other.example")] == [
            200,
            200,
            421,
        ]
        origins = (served.address, "http://other.example", "http://127.0.0.1:1", "null")
        assert [ask(origin=origin).status_code for origin in origins] == [200, 403, 403, 403]

        as_json = {"content-type": "application/json"}
        assert ask("/mcp", method="POST", content=b" " * 1_000_001, **as_json).status_code == 413
        assert ask("/mcp", method="POST", content=iter([b" " * 600_000] * 2), **as_json).status_code == 413
        assert ask("/api/search?q=" + "a" * 61_000).status_code == 414
        assert "default-src 'none'" in ask().headers["content-security-policy"]
        assert token not in served.stop()


@pytest.mark.slow
def test_mcp_has_the_same_tools_and_reads_only_the_collections(orchard, home, memory):
    (home / "diary.md").write_text("Private words")

    async def converse(address):
        http = httpx2.AsyncClient(headers={"authorization": f"Bearer {TOKEN}"}, timeout=120, trust_env=False)
        async with http, Client(streamable_http_client(f"{address}/mcp", http_client=http)) as client:
            offered = [tool.name for tool in (await client.list_tools()).tools]
            assert offered == [tool.name for tool in await mcp_server.list_tools()]
            assert "import_export" not in offered
            assert "in April" in (await client.call_tool("search", {"query": "scab"})).content[0].text
            for ref in (str(home / "diary.md"), "jadis://notes/../diary.md"):
                assert "No note matches" in (await client.call_tool("get", {"ref": ref})).content[0].text
            assert not (await client.call_tool("remember", {"text": "Pears go north"})).is_error

    with serving(CLAUDE_CODE_SESSION_ID="the-one-that-started-it") as served:
        anyio.run(converse, served.address)
        assert served.http.get("/api/note", params={"ref": str(home / "diary.md")}).status_code == 404
    [line] = memory.actions()
    assert (line.title, line.session_id or None, line.project or None) == ("Pears go north", None, None)


@pytest.mark.parametrize(
    ("host", "on_loopback", "on_a_network"),
    [
        ("[::1]:5234", True, True),
        ("LOCALHOST", True, True),
        ("100.64.0.7:5234", False, True),
        (socket.gethostname().partition(".")[0] + ".local", False, True),
        ("127.0.0.1.other.example", False, False),
        ("", False, False),
        ("[", False, False),
    ],
)
def test_the_names_that_it_answers_to(host, on_loopback, on_a_network):
    assert Access(TOKEN, "127.0.0.1", [], is_loopback=True).allows_host(host) == on_loopback
    assert Access(TOKEN, "0.0.0.0", [], is_loopback=False).allows_host(host) == on_a_network


def test_a_ticket_expires(monkeypatch):
    access = Access(TOKEN, "127.0.0.1", [], is_loopback=True)
    ticket, later = access.new_ticket(), time.time() + 16 * 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert access.token_for(ticket) is None


def test_a_large_archive_is_checked_by_its_folders_and_the_vault_note_by_note(orchard, home, memory, monkeypatch):
    monkeypatch.setattr("jadis.index.warm._FEWEST_NOTES", 1)
    warm, [note] = BrowsableMemory(Reporter()), session_paths(home)
    assert warm.search("espalier")
    orchard.write("Scab.md", "Quinces get it too.")
    assert warm.search("quinces")
    note.with_name("copy.md").write_text("Medlars, brought by a sync.")
    assert warm.search("medlars")

    note.write_text(note.read_text() + "Walnuts, typed in place.")
    assert not warm.search("walnuts")
    later = time.monotonic() + 31
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert warm.search("walnuts")

    note.write_text(note.read_text() + " Damsons, which another process indexes.")
    memory.update()
    assert warm.search("damsons")
    assert memory.update().changed == 0


def test_what_stops_it_from_starting_is_named(cli, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = cli("serve", "--port", taken.getsockname()[1])
    assert (refused.code, "is in use" in refused.err, "--port" in refused.err) == (1, True, True)
    assert "from 0 to 65535" in cli("serve", "--port", "70000").err
    assert "Cannot listen on a..b" in cli("serve", "--host", "a..b").err
    monkeypatch.setenv("JADIS_TOKEN", "two words")
    assert "JADIS_TOKEN has a space" in cli("serve").err
