// Resolves to the context that jadis has for the agent, if any.
async function tell(name, { sessionManager, cwd, hasUI }, more) {
  const reply = await callHook("pi", {
    hook_event_name: name,
    session_id: sessionManager.getSessionId(),
    transcript_path: sessionManager.getSessionFile() ?? "",
    cwd,
    scripted: !hasUI,
    ...more,
  });
  return reply?.hookSpecificOutput?.additionalContext;
}

// The model reads such a message, and neither the terminal nor the archive shows it.
const hidden = (content) => ({ customType: "jadis", content, display: false });

export default function (pi) {
  const on = (name, handler) => pi.on(name, quietly(handler));
  const handOver = (context) => void (context && pi.sendMessage(hidden(context), { triggerTurn: false }));
  let brief; // It is fetched while the person types, and goes with their first prompt.
  let restore;

  on("session_start", (event, ctx) => {
    const isResumed = ctx.sessionManager.getEntries().some((entry) => entry.message?.role === "user");
    if (!isResumed && !ctx.hasUI) pi.appendEntry("jadis", { scripted: ctx.sessionManager.getSessionId() });
    const source = isResumed ? "resume" : event.reason === "new" ? "clear" : "startup";
    brief = quietly(tell)("SessionStart", ctx, { source });
  });

  on("before_agent_start", async (event, ctx) => {
    // A skill's body has already taken the place of its command.
    const prompt = event.prompt?.startsWith("<skill ") ? "" : event.prompt;
    const contexts = [brief, prompt && tell("UserPromptSubmit", ctx, { prompt })];
    brief = undefined;
    const content = (await Promise.all(contexts)).filter(Boolean).join("\n");
    return content ? { message: hidden(content) } : undefined;
  });

  on("tool_result", async (event, ctx) => {
    const isShell = ["bash", "powershell"].includes(event.toolName);
    if (!isShell && !event.toolName.startsWith("mcp__")) return;
    const output = event.content.map((block) => block.text ?? "").join("\n");
    const call = {
      tool_name: isShell ? "Bash" : event.toolName,
      tool_input: event.input,
      tool_use_id: event.toolCallId,
      [event.isError ? "error" : "tool_response"]: output,
    };
    handOver(await tell("PostToolUse", ctx, call));
  });

  on("session_compact", async (_, ctx) => handOver((restore = await tell("SessionStart", ctx, { source: "compact" }))));

  // In the middle of a run, pi stores the restore only after the next reply, which needs it most.
  on("context", ({ messages }) => {
    const content = restore;
    restore = undefined;
    if (!content || messages.some((message) => message.content === content)) return;
    return { messages: [...messages, { role: "custom", ...hidden(content), timestamp: Date.now() }] };
  });

  on("agent_settled", (_, ctx) => void quietly(tell)("Stop", ctx));
  on("session_shutdown", (event, ctx) => tell("SessionEnd", ctx, { reason: event.reason === "new" ? "clear" : "" }));
}
