"""Most of a short command's time goes on importing libraries and on tearing them down."""

import atexit
import gc
import os


def spare_the_collector() -> None:
    """Imports make many objects that live to the end. Scanning them costs a third of a whole `infer`."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)


def start_no_blas_threads() -> None:
    """They would spin from numpy's import on. A user's own setting stands."""
    for library in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(library, "1")
