"""Run a prepared model on ONNX Runtime."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from jadis.models.prepared import GRAPH, TABLE

INPUT = "tokens"

Floats = NDArray[np.float32]


class Network:
    """Turns tokens into numbers, on the calling thread alone. Several threads may call `run` at once."""

    def __init__(self, folder: Path, *, for_many: bool = True) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import. Otherwise it reports to its makers
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # Windows has a channel of its own
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it would keep a plan for every length of text
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # it is built fused
        if not for_many:  # Packing the weights takes as long as it saves on a dozen texts.
            options.add_session_config_entry("session.disable_prepacking", "1")
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, ["CPUExecutionProvider"])
        self._table = np.load(folder / TABLE, mmap_mode="r")  # a text needs only a few of its rows

    def run(self, tokens: list[int]) -> Floats:
        output: Floats = self._session.run(None, {INPUT: widen(self._table[tokens])[None]})[0].ravel()
        return output


def widen(values: NDArray[Any]) -> Floats:
    """Return the values as float32. NumPy has no bfloat16, so it is held as uint16."""
    if values.dtype == np.uint16:
        return (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32)
