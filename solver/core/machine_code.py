"""Keep a loop that Numba compiled as an object file, and run it later without Numba.

Importing Numba and reading its own cache take longer than toppling a million cells. LLVM's loader
alone starts about ten times sooner. That suits a function of numbers and bare pointers that
allocates nothing, raises nothing and calls only helpers that are marked `inlined`.
"""

import ctypes
import functools
import hashlib
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from platformdirs import user_cache_path

from solver.core.errors import SolverError
from solver.core.output import write

Loop = Callable[..., None]
Signature = tuple[str, ...]
"""The argument types by their NumPy names, with `*` for a pointer: `("int8*", "int64")`."""

Helper = TypeVar("Helper", bound=Callable[..., Any])

_ENTRY = "entry"
_owners: list[object] = []  # code lives only as long as the object that loaded it
_loading = threading.Lock()  # so that one thread compiles, and the others wait for it
_helpers: list[Callable[..., Any]] = []


def inlined(helper: Helper) -> Helper:
    """Let compiled loops call this function. Numba hears of it only when one is compiled."""
    _helpers.append(helper)
    return helper


def is_compiled(function: Loop, signature: Signature) -> bool:
    """Tell whether `load` would find the code in the cache, and so be quick."""
    return _read_cache(_cache_name(function, signature)) is not None


def load(function: Loop, signature: Signature) -> Loop:
    """Return the function compiled. It takes arrays for pointers, and releases the GIL."""
    with _loading:
        return _loaded(function, signature)


@functools.cache
def _loaded(function: Loop, signature: Signature) -> Loop:
    name = _cache_name(function, signature)
    if code := _read_cache(name):
        address = _link(code)
    else:
        compiled = _compile(function, signature)
        _owners.append(compiled)
        address = compiled.address
        if code := _object_code(compiled):
            _write_cache(name, code)
    arguments = [
        np.ctypeslib.ndpointer(kind[:-1], flags="C")
        if kind.endswith("*")
        else np.ctypeslib.as_ctypes_type(np.dtype(kind))
        for kind in signature
    ]
    loaded: Loop = ctypes.CFUNCTYPE(None, *arguments)(address)
    return loaded


def _compile(function: Loop, signature: Signature) -> Any:
    import numba

    arguments = [
        numba.types.CPointer(getattr(numba, kind[:-1]))
        if kind.endswith("*")
        else getattr(numba, kind)
        for kind in signature
    ]
    if numba.config.DISABLE_JIT:
        raise SolverError("this job needs Numba's compiler; unset NUMBA_DISABLE_JIT")
    for helper in _helpers:
        _register(helper)
    with _InterruptKeeper():
        return numba.cfunc(numba.void(*arguments), error_model="numpy")(function)


@functools.cache
def _register(helper: Callable[..., Any]) -> None:
    from numba.extending import register_jitable

    register_jitable(forceinline=True, error_model="numpy", no_cfunc_wrapper=True)(helper)


class _InterruptKeeper:
    """LLVM calls back into Python, and a Ctrl-C that lands there would be printed and lost."""

    def __enter__(self) -> None:
        self._usual_hook, self._interrupted = sys.unraisablehook, False
        sys.unraisablehook = self._hook

    def __exit__(self, *_: object) -> None:
        sys.unraisablehook = self._usual_hook
        if self._interrupted:  # it may also have broken the compilation
            raise KeyboardInterrupt

    def _hook(self, unraisable: Any) -> None:
        if unraisable.exc_type is KeyboardInterrupt:
            self._interrupted = True
        else:
            self._usual_hook(unraisable)


def _object_code(compiled: Any) -> bytes | None:
    """Return the function alone, or None if it cannot run without Numba's runtime."""
    llvm, machine = _llvm(), _machine()
    # Once the body is inlined into Numba's wrapper, the wrapper's error handling is dead code.
    module = llvm.parse_assembly(compiled.inspect_llvm().replace("noinline", "alwaysinline"))
    for value in (*module.functions, *module.global_variables):
        if value.name == compiled.native_name:
            value.name = _ENTRY
        elif not value.is_declaration:
            value.linkage = "internal"
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=1))
    passes.getModulePassManager().run(module, passes)
    needed = (v.name for v in (*module.functions, *module.global_variables) if v.is_declaration)
    if any(not name.startswith("llvm.") for name in needed):
        return None
    return bytes(machine.emit_object(module))


def _link(code: bytes) -> int:
    """Load object code into this process, and return the function's address."""
    llvm = _llvm()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _owners.append(engine)
    return int(engine.get_function_address(_ENTRY))


@functools.cache
def _llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def _host() -> tuple[str, str, str]:
    llvm = _llvm()
    features = ""
    with suppress(RuntimeError):  # LLVM cannot list them on every system
        features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _machine() -> Any:
    triple, cpu, features = _host()
    target = _llvm().Target.from_triple(triple)
    return target.create_target_machine(cpu=cpu, features=features, opt=3, jit=True)


def _cache_name(function: Loop, signature: Signature) -> str:
    """Return a name that changes with the source, the types, the processor and the compiler."""
    digest = hashlib.sha256(repr((signature, _host(), _llvm().llvm_version_info)).encode())
    for file in sorted({*_source_files(function), __file__}):
        digest.update(Path(file).read_bytes())
    return f"{function.__name__.strip('_')}-{digest.hexdigest()[:24]}.o"


def _source_files(function: Callable[..., Any]) -> Iterator[str]:
    """Yield a function's file, and those of the helpers that it calls."""
    yield function.__code__.co_filename
    for name in function.__code__.co_names:
        for helper in _helpers:
            if function.__globals__.get(name) is helper:
                yield from _source_files(helper)


def _cache_folders() -> list[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen)]
    return [Path(__file__).with_name("__pycache__"), user_cache_path("gridsolver", appauthor=False)]


def _read_cache(name: str) -> bytes | None:
    """Return the cached code, if the digest before it matches: running a torn file would crash."""
    for folder in _cache_folders():
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            if stored[:32] == hashlib.sha256(stored[32:]).digest():
                return stored[32:]
    return None


def _write_cache(name: str, code: bytes) -> None:
    for folder in _cache_folders():
        with suppress(OSError, SolverError):  # a cache is only a saving
            folder.mkdir(parents=True, exist_ok=True)
            write(folder / name, hashlib.sha256(code).digest() + code)
            return
