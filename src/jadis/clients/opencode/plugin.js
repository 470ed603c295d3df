// What both versions of opencode do, in the project at `cwd`.
function watch(cwd) {
  const prompted = new Set();
  const restores = new Map(); // what each session's last compaction dropped; null until jadis has been asked
  const stops = new Set();

  // Resolves to the context that jadis has for the agent, if any.
  async function tell(name, session, more) {
    const reply = await callHook("opencode", { hook_event_name: name, session_id: session, cwd, ...more });
    return reply?.hookSpecificOutput?.additionalContext;
  }

  return {
    // There is no event for opening a session, so its first prompt here stands for that.
    async prompt(session, prompt) {
      const brief = !prompted.has(session) && tell("SessionStart", session, { source: "startup", prompt });
      prompted.add(session);
      return (await Promise.all([brief, tell("UserPromptSubmit", session, { prompt })])).filter(Boolean).join("\n");
    },

    // Only commands and MCP tools, which are named `server_tool`, can create something worth a line in the journal.
    tool({ sessionID, tool }, id, input, output, hasFailed) {
      const isShell = tool === "bash" || tool === "shell";
      if (!isShell && (!tool.includes("_") || tool === "apply_patch")) return;
      return tell("PostToolUse", sessionID, {
        tool_name: isShell ? "Bash" : `mcp__${tool.replace("_", "__")}`,
        tool_input: input,
        tool_use_id: id,
        [hasFailed ? "error" : "tool_response"]: output,
      });
    },

    compacted: (session) => restores.set(session, null),

    // A compaction often comes in the middle of a turn, where only the system prompt can be added to.
    restore(session) {
      if (restores.get(session) === null) restores.set(session, tell("SessionStart", session, { source: "compact" }));
      return restores.get(session);
    },

    idle(session) {
      if (!prompted.has(session)) return;
      const stop = tell("Stop", session).then(() => stops.delete(stop));
      stops.add(stop);
    },

    settle: () => Promise.all(stops),
  };
}

const textOf = (blocks) => blocks.map((block) => block.text ?? "").join("\n");

async function version1({ directory }) {
  const jadis = watch(directory);
  return {
    // opencode stores a skill's body in place of the command that was typed, so that is kept beside it.
    "command.execute.before": quietly(({ command, arguments: words }, { parts }) => {
      const body = parts.find((part) => part.type === "text");
      if (body) body.metadata = { ...body.metadata, jadis: { typed: `/${command} ${words}` } };
    }),
    "chat.message": quietly(async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const text = await jadis.prompt(sessionID, typed[0]?.metadata?.jadis?.typed ?? textOf(typed));
      const id = `prt_${message.id.slice(4)}jadis`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text });
    }),
    "tool.execute.after": quietly(async (call, result) => {
      const output = result.output ?? textOf(result.content);
      const hasFailed = result.isError || (result.metadata?.exit !== undefined && result.metadata.exit !== 0);
      const reminder = await jadis.tool(call, call.callID, call.args, output, hasFailed);
      if (reminder) result.output += `\n${reminder}`;
    }),
    "experimental.chat.system.transform": quietly(async ({ sessionID }, { system }) => {
      const text = await jadis.restore(sessionID);
      if (text) system.push(text);
    }),
    "shell.env": quietly(({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID; // as version 2 does by itself
    }),
    event: quietly(({ event }) => {
      if (event.type === "session.compacted") jadis.compacted(event.properties.sessionID);
      if (event.type === "session.idle") jadis.idle(event.properties.sessionID);
    }),
    dispose: jadis.settle,
  };
}

// Version 2 does not wait for its MCP servers, so a prompt sent as it starts would have no jadis tools.
async function serverStarted(ctx) {
  const deadline = Date.now() + PATIENCE;
  while (Date.now() < deadline) {
    const server = (await ctx.mcp.list()).data.find(({ name }) => name === "jadis");
    if (!["pending", "connected"].includes(server?.status.status)) return;
    if ((await ctx.tool.list()).some(({ options }) => options?.namespace === "jadis")) return;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

async function version2(ctx) {
  if (!ctx.session?.hook) return; // version 1 has a plug-in interface of this name too
  const jadis = watch(ctx.location.directory);
  let started;
  await ctx.session.hook(
    "prompt",
    quietly(async ({ sessionID, prompt }) => {
      const text = await jadis.prompt(sessionID, prompt.text);
      if (text) await ctx.session.synthetic({ sessionID, text, delivery: "steer", resume: false });
      await (started ??= serverStarted(ctx));
    }),
  );
  await ctx.session.hook(
    "context",
    quietly(async ({ sessionID, system }) => {
      const text = await jadis.restore(sessionID);
      if (text) system.push({ type: "text", text });
    }),
  );
  await ctx.tool.hook(
    "execute.after",
    quietly(async (call) => {
      const { result } = call;
      if (!result || result.metadata?.status === "running") return;
      const hasFailed = result.metadata?.exit !== undefined && result.metadata.exit !== 0;
      const text = await jadis.tool(call, call.id, call.input, textOf(result.content), hasFailed);
      if (text) result.content = [...result.content, { type: "text", text }];
    }),
  );
  const listening = new AbortController();
  quietly(async () => {
    for await (const { type, data } of ctx.event.subscribe({ signal: listening.signal })) {
      if (type === "session.compaction.ended") jadis.compacted(data.sessionID);
      if (/^session\.execution\.(?!started)/.test(type)) jadis.idle(data.sessionID);
    }
  })();
  return () => listening.abort();
}

export default { id: "jadis", server: version1, setup: version2 };
