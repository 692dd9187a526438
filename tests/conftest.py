import gc
import os
from pathlib import Path

import pytest

# The workers fill the cores already, so a library's own threads would only spin while they wait for one.
for threads in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM", "DICETRAY_THREADS"):
    os.environ.setdefault(threads, "1")

# The run keeps all the libraries' objects, which the collector would walk far too often.
gc.set_threshold(100_000)

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The outside data, which is never committed."""
    if not SHARED.is_dir():
        pytest.skip("the outside data (photos, films, bones) is not in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def bone_shapes(shared):
    from dicetray_training.scenes.bones import load_bones

    return load_bones(shared / "bones", Path(__file__).resolve().parents[1] / "build" / "training")
