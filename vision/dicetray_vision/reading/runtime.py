"""Loading an ONNX model and checking it against its contract."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from dicetray_vision.dice import VisionError


def _threads() -> int:
    setting = os.environ.get("DICETRAY_THREADS", "").strip()
    if not setting:
        return min(2, os.cpu_count() or 1)
    if not setting.isdecimal() or int(setting[:9]) < 1:
        raise VisionError(f"DICETRAY_THREADS must be a whole number from 1 up, not {setting!r}")
    return min(int(setting[:9]), os.cpu_count() or 1)


def _onnxruntime(path: Path, threads: int) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is read on import; a dice tray reports to nobody
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # or an idle tray runs hot
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


open_session: Callable[[Path, int], Any] = _onnxruntime
"""A host that has no onnxruntime for Python replaces this. It needs only `run` and `get_outputs`."""


def load_model(path: Path, outputs: Sequence[str], threads: int | None = None) -> Any:
    return _session(path, tuple(outputs), threads or _threads())


@lru_cache(maxsize=8)
def _session(path: Path, outputs: tuple[str, ...], threads: int) -> Any:
    try:
        session = open_session(path, threads)
    except ImportError:
        raise
    except Exception as error:  # onnxruntime's errors share no other base
        raise VisionError(f"the model {path} is missing or damaged: install dicetray again") from error
    given = tuple(output.name for output in session.get_outputs())
    if given != outputs:
        raise VisionError(f"the model {path} gives {', '.join(given)}, not {', '.join(outputs)}")
    return session
