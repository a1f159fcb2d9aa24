"""Skips the interpreter's teardown, most of a warm case's time, where nobody could tell."""

import atexit
import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STREAMS = (sys.stdout, sys.stderr)
MAIN = vars(sys.modules["__main__"])
preloaded: "set[str]" = set()


class Exit:
    """`atexit` drops this after all threads and handlers, just before the teardown."""

    def __del__(self) -> None:
        if has_returned():
            leave_if_nothing_is_left()
        # The script's globals can only be collected together with the frozen objects.
        gc.unfreeze()


def leave_early() -> None:
    """For the harness, which knows that it has ended well. The one handler is our own."""
    if vars(atexit)["_ncallbacks"]() == 1 and "threading" not in sys.modules:
        leave_if_nothing_is_left()


def leave_if_nothing_is_left() -> None:
    try:
        if not has_native_code() and not has_finalizers():
            for stream in STREAMS:
                stream.flush()
            os._exit(0)
    except BaseException:
        pass  # The teardown meets the same error, and reports it.


def has_returned() -> bool:
    """CPython takes two names back after a script, unless `SystemExit` ended it."""
    has_run = type(MAIN.get("__loader__")).__name__ == "SourceFileLoader"
    has_exited = "__file__" in MAIN or "__cached__" in MAIN
    return has_run and not has_exited and not hasattr(sys, "last_value")


def has_native_code() -> bool:
    """It may hold output in C's buffers."""
    for name in reversed(sys.modules):
        if name in preloaded:
            break
        if name in sys.stdlib_module_names:
            continue
        if (getattr(sys.modules[name], "__file__", None) or "").endswith(".so"):
            return True
    return "_ctypes" in sys.modules


def has_finalizers() -> bool:
    if not {sys.stdout, sys.stderr} <= set(STREAMS):
        return True
    # Frozen objects are not listed, so these are the script's own.
    made = gc.get_objects()
    kinds = {
        kind
        for kind in set(map(type, made)) - {Exit}
        if hasattr(kind, "__del__") or hasattr(kind, "__callback__") or "Proxy" in kind.__name__
    }
    return bool(kinds) and any(acts_when_freed(one) for one in made if type(one) in kinds)


def acts_when_freed(value: "Any") -> bool:
    kind = type(value)
    if kind.__module__ == "_io":
        return bool(not value.closed and value.writable())
    if kind.__name__ == "ReferenceType":
        # `_destroy` only tidies the caches of abstract classes.
        return value.__callback__ is not None and value.__callback__.__name__ != "_destroy"
    return True


def prepare() -> None:
    preloaded.update(sys.modules)
    atexit.register(id, Exit())
