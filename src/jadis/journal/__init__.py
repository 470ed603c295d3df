"""What the agents did: actions recognised in tool calls, and the journal that points to them."""
