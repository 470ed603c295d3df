"""What turns texts into vectors: a model on this machine, or an endpoint. This imports nothing heavy."""

from collections.abc import Generator, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from jadis.config import Config
from jadis.errors import NoVectorsError
from jadis.models import prepared
from jadis.models.specs import EMBEDDING_MODELS, EmbeddingModel, VectorModel
from jadis.system.jobs import Reporter
from jadis.system.places import Places

if TYPE_CHECKING:
    from jadis.models.encoder import Vector


class Provider(Protocol):
    """Its vectors have a length of 1. It raises `NoVectorsError`, with the cause and the fix, when it can give none."""

    characters_a_second: int
    """How fast one worker embeds, roughly."""

    @property
    def model(self) -> VectorModel: ...

    def obstacle(self) -> str | None:
        """Say why it is not ready and what to do, or return None if it is. This never uses the network."""

    def install(self, source: Path | None, reporter: Reporter) -> None:
        """Make it ready. `source` is a folder with the model's files, to use instead of a download."""

    def vector_of(self, question: str) -> "Vector": ...

    def vectors_of(self, passages: Iterable[str], workers: int, *, is_urgent: bool) -> "Generator[Vector]":
        """Yield each passage's vector, in order. It is urgent when a search is waiting."""


def chosen_provider(config: Config) -> Provider:
    """Return the provider that the settings ask for. It raises `NoVectorsError` if they make no sense."""
    settings = config.embedding
    if settings.url:
        from jadis.models.endpoint import Endpoint

        return Endpoint(settings, config.places)
    if model := EMBEDDING_MODELS.get(settings.model):
        return OnThisMachine(model, config.places)
    raise NoVectorsError(
        f"`embedding.model` is {settings.model!r} in {config.places.config_file}. "
        f"Choose {' or '.join(map(repr, EMBEDDING_MODELS))}, or add the `url` of the server that has this model."
    )


class OnThisMachine:
    def __init__(self, model: EmbeddingModel, places: Places) -> None:
        self.model, self._places = model, places
        self.characters_a_second = model.characters_a_second

    def obstacle(self) -> str | None:
        return prepared.obstacle(self.model, self._places)

    def install(self, source: Path | None, reporter: Reporter) -> None:
        from jadis.models.install import install

        install(self.model, self._places, source)

    def vector_of(self, question: str) -> "Vector":
        from jadis.models.encoder import encoder

        return encoder(self.model.folder(self._places), for_many=False).embed(question)

    def vectors_of(self, passages: Iterable[str], workers: int, *, is_urgent: bool) -> "Generator[Vector]":
        from jadis.models.encoder import encoder

        yield from encoder(self.model.folder(self._places), for_many=not is_urgent).embed_all(passages, workers)
