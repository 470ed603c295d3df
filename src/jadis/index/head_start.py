"""Begin the first index while the archive is still being written.

The workers that read the logs also extract each new note. This index is not published: `Plan` takes it over, and adds
or replaces whatever differs from the notes. So a head start that is given up, for any reason, only costs time.
"""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from jadis.config import SESSIONS, Collection
from jadis.index.analysis import Extract
from jadis.index.rows import File
from jadis.index.store import new_folder
from jadis.index.update import extract_safely, files_in
from jadis.index.writer import IndexWriter
from jadis.system.files import is_failure, locked, make_private_folder, stamp_of
from jadis.system.workers import SideJobs


class HeadStart:
    def __init__(self, home: Path, lock: Path, sessions_folder: Path) -> None:
        self.jobs = SideJobs(partial(_extract, Collection(SESSIONS, sessions_folder, built_in=True)), self._take)
        self._folder, self._lock = new_folder(home), lock
        self._opened = ExitStack()
        self._writer: IndexWriter | None = None

    def _take(self, extracted: tuple[File, Extract] | None) -> None:
        if extracted:
            with self._giving_up_on_error():
                self._writer = self._writer or self._open()
                self._writer.put(*extracted)

    def finish(self) -> Path | None:
        """Return the folder of the index that was begun, if any."""
        with self._giving_up_on_error():
            if self._writer:
                self._writer.commit()
                return self._folder
        return None

    def close(self) -> None:
        self._writer = None
        self._opened.close()

    def _open(self) -> IndexWriter:
        """The lock is taken only now, since a purge also takes it after the archive's."""
        self._opened.enter_context(locked(self._lock, wait=0))
        make_private_folder(self._folder)
        return self._opened.enter_context(closing(IndexWriter(self._folder, is_unpublished=True)))

    @contextmanager
    def _giving_up_on_error(self) -> Iterator[None]:
        """The index's faults must not stop the archive. If one lasts, the indexing that follows reports it."""
        try:
            yield
        except BaseException as error:
            if not is_failure(error):
                raise
            self.jobs.stop()
            self.close()
            shutil.rmtree(self._folder, ignore_errors=True)  # The archive may need its room.


def _extract(sessions: Collection, note: Path) -> tuple[File, Extract] | None:
    """Return None for a note that is gone or gives a warning, which is left to `Plan`."""
    with suppress(OSError, ValueError):
        (file,) = files_in(sessions, {note.relative_to(sessions.path).as_posix(): stamp_of(note.stat())})
        found = extract_safely((file, None))
        return None if found.warning else (file, found)
    return None
