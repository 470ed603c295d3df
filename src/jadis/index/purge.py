"""Leave no trace of removed text in the cache.

Tantivy keeps a deleted passage's words and SQLite its pages, so only a fresh index is clean.
"""

from pathlib import Path

from jadis.archive.forgetting.purge import purge_request
from jadis.config import Config
from jadis.index.access import Indexer
from jadis.index.embedder import Embedder
from jadis.index.update import Indexed
from jadis.system.files import locked
from jadis.system.jobs import Reporter


def update_or_purge(config: Config, reporter: Reporter, *, rebuild: bool, begun: Path | None = None) -> Indexed:
    """Index what changed, or purge if the archive asks for it."""
    indexer, request = Indexer(config, reporter), purge_request(config.places)
    if not request.exists():
        return indexer.update(rebuild=rebuild, begun=begun)
    from jadis.archive import bookmarks

    with locked(config.places.state / "archive.lock"):  # so that nothing more is removed meanwhile
        indexed = indexer.update(rebuild=rebuild or request.exists())
        for page in config.places.cache.glob("*graph.html*"):  # a killed write's draft too
            page.unlink(missing_ok=True)
        bookmarks.discard_all(config.places)
        Embedder(config, reporter).purge()
        request.unlink(missing_ok=True)
    return indexed
