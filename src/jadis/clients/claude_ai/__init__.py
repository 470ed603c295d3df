"""Claude on the web and in its apps, whose conversations come from its data export."""

from jadis.clients.exports import Importable


class ClaudeAI(Importable):
    name, title = "claude-ai", "Claude.ai"
    # A recent export is several ZIPs, of which `conversations-000.zip` and onward hold the chats.
    export_files = ("conversations*.json", "conversations*.zip")


agent = ClaudeAI()
