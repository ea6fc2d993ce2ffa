"""Compiling hot loops with Numba. Importing this takes a while, so small jobs should not."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

F = TypeVar("F", bound=Callable[..., Any])


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A cache is only a saving: a full disk or a torn file must not stop the work."""

    def load_overload(self, signature: object, context: object) -> object:
        with suppress(Exception):
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: object, data: object) -> None:
        with suppress(Exception):
            super().save_overload(signature, data)


def kernel(function: F) -> F:
    """Compile on first call, release the GIL, and cache the code wherever that is possible.

    Numba renews the cache only when the kernel's own file changes, so keep what it calls there.
    """
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # raised where no folder can hold a cache
        dispatcher._cache = _ForgivingCache(function)
    return cast(F, dispatcher)


def inlined(function: F) -> F:
    """A small helper of kernels, compiled into each caller."""
    return cast(F, numba.njit(inline="always", error_model="numpy")(function))
