"""Turn texts into vectors with a prepared embedding model."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from jadis.models.prepared import VOCABULARY
from jadis.models.runtime import Floats, Network
from jadis.models.tokens import Tokenizer

MOST_TOKENS = 1024  # a whole passage, even in Chinese
MOST_CHARACTERS = 4 * MOST_TOKENS

Vector = Floats


class Encoder:
    """Turns texts into vectors that have a length of 1."""

    def __init__(self, folder: Path, *, for_many: bool = True) -> None:
        self._network, self._tokenizer = Network(folder, for_many=for_many), Tokenizer(folder / VOCABULARY)

    def embed(self, text: str) -> Vector:
        return self._vector(self._tokens(text))

    def embed_all(self, texts: Iterable[str], workers: int) -> Iterator[Vector]:
        """Yield the texts' vectors in order. A few are started before the one that is due, so that no core waits."""
        from concurrent.futures import Future, ThreadPoolExecutor

        pool = ThreadPoolExecutor(workers)
        started: deque[Future[Vector]] = deque()
        try:
            for text in texts:
                started.append(pool.submit(self._vector, self._tokens(text)))
                if len(started) > 4 * workers:
                    yield started.popleft().result()
            yield from (each.result() for each in started)
        finally:
            pool.shutdown(cancel_futures=True)

    def _tokens(self, text: str) -> list[int]:
        *tokens, last = self._tokenizer.encode(text[:MOST_CHARACTERS])
        return [*tokens[: MOST_TOKENS - 1], last]

    def _vector(self, tokens: list[int]) -> Vector:
        vector = self._network.run(tokens)
        return vector / np.linalg.norm(vector)


@lru_cache(1)
def encoder(folder: Path, *, for_many: bool = True) -> Encoder:
    """Load a prepared model. It is kept, so that a server loads it only once."""
    return Encoder(folder, for_many=for_many)
