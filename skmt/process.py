"""How SKMT's own processes are tuned. A program that imports SKMT as a library keeps its own settings."""

import atexit
import ctypes
import gc
import os
import sys
from typing import Any

from ontology.errors import SkmtError

_NEW_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_NEW_OBJECTS_AT_START = 300_000
# The numbers of glibc's M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD, each with its value in bytes.
_MALLOC_OPTIONS = {-1: 32 << 20, -2: 4 << 20, -3: 16 << 20}

WORKER_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_THREAD_LIMIT": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


def tune_process() -> None:
    # Imports and batches make many objects and few cycles, and the collector would go over them again and again.
    gc.set_threshold(_NEW_OBJECTS_AT_START)
    gc.callbacks.append(lambda *_: gc.set_threshold(_NEW_OBJECTS_BETWEEN_COLLECTIONS))
    atexit.register(gc.freeze)
    # By default glibc gives each batch's arrays back to the system, and the next batch faults them in page by page.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for option, value in _MALLOC_OPTIONS.items():
            mallopt(option, value)


def return_free_memory() -> None:
    """Give the system back what glibc keeps for later."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def onnx_runtime() -> Any:
    """The library, which in its official builds reports its use to its maker unless it is told before it loads."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime
    except ModuleNotFoundError as error:
        raise SkmtError("ONNX Runtime is not made for this platform and Python. Use Python 3.13.") from error
    onnxruntime.disable_telemetry_events()
    return onnxruntime
