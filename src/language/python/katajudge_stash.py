"""Modules of the standard library that were imported before the fork, and are kept out of sight.

An import brings one back with exactly the modules that importing it would have loaded, and only if
it would have found the same files. So a forgotten import still fails, and a user's file still wins.
"""

import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

# CPython looks this function up by name for each module that is not in `sys.modules`.
IMPORTER = vars(sys.modules["_frozen_importlib"])
FIND_AND_LOAD = IMPORTER["_find_and_load"]
# For each folder that a case has looked into: when it last changed, and the modules it might hold.
# Only a forked child fills it, so each case starts with none.
LISTINGS: "dict[str, tuple[int, list[str]]]" = {}


def has_any(folder: str, names: "set[str]") -> bool:
    """Whether an import of one of `names` might find something in `folder`."""
    try:
        # Python too lists a folder again only when that has changed.
        if folder not in LISTINGS or LISTINGS[folder][0] != os.stat(folder).st_mtime_ns:
            LISTINGS[folder] = listing_of(folder)
    except PermissionError:
        return False
    except OSError:
        return True
    return not names.isdisjoint(LISTINGS[folder][1])


def listing_of(folder: str) -> "tuple[int, list[str]]":
    opened = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        changed = os.fstat(opened).st_mtime_ns
        return changed, [entry.partition(".")[0] for entry in os.listdir(opened)]
    finally:
        os.close(opened)


class Bundle:
    """What the import of one stashed module amounts to."""

    def __init__(self) -> None:
        # The stashed modules that come with it.
        self.modules: dict[str, ModuleType] = {}
        # The modules that it imports, and that were loaded as Python started.
        self.relied_on: dict[str, ModuleType] = {}
        # The top-level names that it looks for.
        self.sought: set[str] = set()


class Stash:
    def __init__(self) -> None:
        self.modules: dict[str, ModuleType] = {}
        # The namespaces of the packages that have a stashed module as an attribute.
        self.holders: dict[str, dict[str, Any]] = {}
        # What each module imports as it loads, or tries to.
        self.imports: dict[str, set[str]] = {}
        self.bundles: dict[str, Bundle] = {}
        self.search, self.finders = sys.path[1:], sys.meta_path[:]
        self.shown: set[str] = set()
        # The import system leaves its own frames out of tracebacks and warnings by this name.
        code = Stash.find_and_load.__code__
        Stash.find_and_load.__code__ = code.replace(co_filename=FIND_AND_LOAD.__code__.co_filename)

    def import_openly(self, names: "list[str]") -> "set[str]":
        """Returns the top-level names that were looked for."""
        sought = set()
        loading: list[set[str]] = [set()]
        plain_import = builtins.__import__

        def find_and_load(name: str, importer: object) -> object:
            sought.add(name.partition(".")[0])
            loading[-1].add(name)
            loading.append(self.imports.setdefault(name, set()))
            before = set(sys.modules)
            try:
                return FIND_AND_LOAD(name, importer)
            finally:
                loading.pop().update(sys.modules.keys() - before, name.rpartition(".")[:1])

        def noting_import(name: str, *rest: "Any", **named: "Any") -> "Any":
            module = plain_import(name, *rest, **named)
            members = rest[2] if len(rest) > 2 else None
            full = module.__name__ if len(rest) > 3 and rest[3] else name
            inner = {f"{full}.{member}" for member in members or ()}
            loading[-1].update(inner & sys.modules.keys(), [full])
            return module

        IMPORTER["_find_and_load"], vars(builtins)["__import__"] = find_and_load, noting_import
        try:
            for name in names:
                plain_import(name)
        finally:
            IMPORTER["_find_and_load"], builtins.__import__ = FIND_AND_LOAD, plain_import
        return sought

    def add(self, names: "list[str]") -> None:
        in_sight = set(sys.modules)
        self.show(self.modules)
        self.import_openly(names)
        self.modules = {name: one for name, one in sys.modules.items() if name not in in_sight}
        for name, module in self.modules.items():
            package, _, attribute = name.rpartition(".")
            holder = getattr(sys.modules.get(package), "__dict__", None)
            if isinstance(holder, dict) and holder.get(attribute) is module:
                self.holders[name] = holder
                del holder[attribute]
        for name in self.modules:
            del sys.modules[name]
        for name in (self.modules.keys() & self.imports.keys()) - self.bundles.keys():
            self.bundles[name] = self.bundle(name, in_sight)

    def bundle(self, name: str, in_sight: "set[str]") -> Bundle:
        bundle = Bundle()
        reached, waiting = set(), [name]
        while waiting:
            one = waiting.pop()
            if one in in_sight:
                bundle.relied_on[one] = sys.modules[one]
            elif one and one not in reached:
                reached.add(one)
                waiting += self.imports.get(one, ())
        bundle.modules = {one: self.modules[one] for one in reached if one in self.modules}
        bundle.sought = {one.partition(".")[0] for one in reached}
        return bundle

    def show(self, modules: "dict[str, ModuleType]") -> None:
        for name in modules.keys() & self.holders.keys():
            self.holders[name][name.rpartition(".")[2]] = modules[name]
        sys.modules.update(modules)

    def offer(self) -> None:
        if self.bundles:
            IMPORTER["_find_and_load"] = self.find_and_load

    def find_and_load(self, name: str, importer: object) -> object:
        if name not in self.bundles or name in sys.modules or not self.is_as_if_new(name):
            return FIND_AND_LOAD(name, importer)
        modules = self.bundles[name].modules
        self.show(modules)
        self.shown.update(modules)
        return modules[name]

    def is_as_if_new(self, name: str) -> bool:
        bundle = self.bundles[name]
        for one, module in bundle.modules.items():
            # The solution has put another in its place, or has removed it to get a new one.
            if sys.modules.get(one, self if one in self.shown else module) is not module:
                return False
        for one, module in bundle.relied_on.items():
            if sys.modules.get(one) is not module:
                return False
        is_usual = sys.path[1:] == self.search and sys.meta_path == self.finders
        return is_usual and not has_any(sys.path[0], bundle.sought)
