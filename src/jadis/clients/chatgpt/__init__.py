"""ChatGPT, whose conversations come from its data export."""

from jadis.clients.exports import Importable


class ChatGPT(Importable):
    name, title = "chatgpt", "ChatGPT"
    # A large export is split into `conversations-000.json` and onward. The privacy portal's has a ZIP inside its ZIP.
    export_files = ("conversations*.json", "conversations*.zip")


agent = ChatGPT()
