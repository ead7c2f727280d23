"""How SKMT's own processes are tuned. A program that imports SKMT as a library keeps its own settings."""

import gc

_NEW_OBJECTS_BETWEEN_COLLECTIONS = 50_000

WORKER_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_THREAD_LIMIT": "1",
    "TOKENIZERS_PARALLELISM": "false",
    # By default glibc gives each batch's arrays back to the system, and the next batch faults them in page by page.
    "GLIBC_TUNABLES": "glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=134217728"
    ":glibc.malloc.top_pad=8388608:glibc.malloc.hugetlb=1",
}


def collect_garbage_seldom() -> None:
    """Imports and batches make many objects and few cycles, and the collector would go over them again and again."""
    gc.set_threshold(_NEW_OBJECTS_BETWEEN_COLLECTIONS)
