"""Inner loops that run as plain Python on a small page, since starting numba takes longer than the page."""

import sys
import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

from subdag_loaders.common import advice

Function = TypeVar("Function", bound=Callable[..., Any])

_starting = threading.Lock()
_steps_left = 300_000  # which Python does in about half the time that numba needs to start


def late_kernel(steps: Callable[..., int]) -> Callable[[Function], Function]:
    """A `kernel`, once this process has had enough work for it. `steps` tells a call's from its arguments."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def run(*arguments: Any) -> Any:
            global _steps_left
            _steps_left -= steps(*arguments)
            is_worth_it = _steps_left < 0 or "numba" in sys.modules
            return (_compiled(function) if is_worth_it else function)(*arguments)

        return cast(Function, run)

    return decorate


@cache
def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    start_numba()
    from subdag_loaders.common.kernels import kernel

    return kernel(function)


def expect_large_work() -> None:
    """A command starts numba meanwhile, as it waits for Neo4j."""
    if advice.on_command_line and "numba" not in sys.modules:
        threading.Thread(target=start_numba, daemon=True).start()


def start_numba() -> None:
    """numba imports scipy.linalg only to see if it is there. We hide it where nobody else can miss it."""
    blas = "scipy.linalg.cython_blas"
    is_ours = advice.on_command_line and threading.current_thread() is threading.main_thread()
    with _starting:
        is_hidden = is_ours and sys.modules.setdefault(blas, None) is None  # type: ignore[arg-type]
        try:
            import numba.np.arraymath  # noqa: F401
        finally:
            if is_hidden:
                del sys.modules[blas]
