"""The models, run by ONNX Runtime for the web. `static/inference.js` is the other half."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np


class Session:
    def __init__(self, runtime: Any, path: Path) -> None:
        self._session = runtime.open(path.name)
        self._outputs: list[str] = list(self._session.outputs)

    def get_outputs(self) -> list[SimpleNamespace]:
        return [SimpleNamespace(name=name) for name in self._outputs]

    def run(self, wanted: Sequence[str] | None, given: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        """Every model has one input, and its outputs are all floats."""
        (array,) = given.values()
        data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
        found = self._session.run(array.dtype.name, list(array.shape), data, list(wanted or self._outputs))
        return [np.asarray(each.data.to_py()).reshape(list(each.shape)) for each in found]
