"""Which model jadis uses, where it lies, and whether it can run here. This imports nothing heavy."""

from importlib.util import find_spec
from pathlib import Path

from jadis.places import Places

REPOSITORY = "ibm-granite/granite-embedding-97m-multilingual-r2"
REVISION = "d0638e6c9b1f30388df3fd3187951b547c422883"
SHA256 = {
    "config.json": "de948b0bdc6f356afad7a84b276d8dd7e7fe10fb9add1bb5e610621c28e41ebc",
    "tokenizer.json": "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f",
    "model.safetensors": "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be",
}
DOWNLOAD_MB = 220
DIMENSIONS = 384

NAME = f"granite-97m-{REVISION[:7]}-1"
"""Names the prepared model and its vectors. Its last number changes with the graph, or the texts it is given."""
GRAPH, TABLE, VOCABULARY = "graph.onnx", "table.npy", "vocabulary.sqlite"

NO_RUNTIME = (
    "Search by meaning needs ONNX Runtime, which is not installed. If it has a build for this system, "
    "install `onnxruntime` and `onnx` beside jadis. Keyword search needs neither."
)


def folder(places: Places) -> Path:
    return places.cache / "models" / NAME


def vectors_file(places: Places) -> Path:
    return places.cache / "vectors" / f"{NAME}.bin"


def is_ready(places: Places) -> bool:
    return all((folder(places) / name).is_file() for name in (GRAPH, TABLE, VOCABULARY))


def has_runtime() -> bool:
    return find_spec("onnxruntime") is not None
