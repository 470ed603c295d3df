import pytest

from jadis.archive import bookmarks
from jadis.index import sessions as indexing


@pytest.fixture
def whole_reads(monkeypatch):
    """Record each time that a log or a session's note is read from its start."""
    calls = []
    for module, name in ((bookmarks, "read_whole"), (indexing._Session, "extract")):

        def recorded(*arguments, original=getattr(module, name), name=name, **options):  # noqa: B008
            if name == "read_whole" or arguments[-1] is None:
                calls.append(name)
            return original(*arguments, **options)

        monkeypatch.setattr(module, name, recorded)
    return calls


@pytest.fixture
def any_length(monkeypatch):
    """Even a short log gets a bookmark."""
    monkeypatch.setattr(bookmarks, "_FEWEST_RECORDS", 0)
