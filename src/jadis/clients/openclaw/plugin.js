function tell(name, context, more) {
  return callHook("openclaw", {
    hook_event_name: name,
    agent_id: context.agentId,
    session_id: context.sessionId,
    session_key: context.sessionKey,
    trigger: context.trigger,
    channel: context.channel ?? context.messageProvider ?? "",
    sender_id: context.senderId,
    provenance: context.inputProvenance?.kind,
    cwd: context.workspaceDir,
    ...more,
  });
}

// Only commands and MCP tools, which are named `server__tool`, can create something worth a line in the journal.
function tellOfTool(event, context) {
  const tool = String(event?.toolName);
  if (tool !== "exec" && !tool.includes("__")) return;
  return tell("after_tool_call", context, {
    tool_name: tool === "exec" ? tool : `mcp__${tool}`,
    tool_input: event.params,
    tool_use_id: event.toolCallId,
    tool_response: { content: event.result?.content, details: event.result?.details, isError: Boolean(event.error) },
  });
}

export default {
  id: "jadis",
  name: "jadis",
  register(api) {
    api.on("after_tool_call", quietly(tellOfTool));
    for (const name of ["before_prompt_build", "agent_end", "session_end"]) {
      api.on(name, quietly((event, context) => tell(name, context, { prompt: event?.prompt })));
    }
  },
};
