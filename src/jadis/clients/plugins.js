// Tells jadis what happens in each session. `jadis setup` writes this file, and `jadis uninstall` removes it.
import { spawn } from "node:child_process";

const COMMAND = ["jadis"];
const PATIENCE = 10_000; // milliseconds

// Resolves to jadis's reply, or to nothing if there is none or anything goes wrong.
function callHook(agent, payload) {
  return new Promise((resolve) => {
    const input = JSON.stringify(payload);
    const [program, ...options] = COMMAND;
    const child = spawn(program, [...options, "hook", agent], {
      stdio: ["pipe", "pipe", "ignore"],
      signal: AbortSignal.timeout(PATIENCE),
      killSignal: "SIGKILL",
      windowsHide: true,
    });
    let reply = "";
    child.on("error", () => resolve(""));
    child.on("close", () => resolve(reply));
    child.stdout.setEncoding("utf8").on("data", (piece) => (reply += piece));
    child.stdin.on("error", () => {}).end(input);
  })
    .then((reply) => JSON.parse(reply))
    .catch(() => undefined);
}

// Wraps a handler, so that an event whose shape has changed cannot break the client.
function quietly(handler) {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch {
      return undefined;
    }
  };
}
