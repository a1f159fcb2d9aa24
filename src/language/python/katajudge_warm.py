"""Forks a paused interpreter for each case. The other half is `exec/os/linux/warm.rs`.

A child puts its script where the empty one was open, and returns. So CPython itself reads and runs
it, and `__main__`, tracebacks, recursion depth and the exit are those of a cold start. The function
harness is the same script in every case, so it runs up to its request before the fork.
"""

import _imp
import gc
import io
import os
import sys

import katajudge_stash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _socket import socket
    from collections.abc import Callable
    from types import FrameType
    from typing import NoReturn

LAUNCHER_FD = 3
SCRIPT_FD = 4
SCRIPT_LINK = f"/proc/self/fd/{SCRIPT_FD}"
LONGEST_REQUEST = 8192
LANDLOCK_RESTRICT_SELF = 446
HERE = os.path.dirname(__file__)
MAIN = vars(sys.modules["__main__"])
# The versions on which `katajudge_exit` is known to tell how a script ended.
CAN_EXIT_QUICKLY = (3, 10) <= sys.version_info < (3, 14)


def load_confiner() -> "Callable[[int], None]":
    """A sandbox within the sandbox keeps a case from signalling this interpreter."""
    import ctypes

    syscall = ctypes.CDLL(None).syscall

    def confine(ruleset: int) -> None:
        if syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0) != 0:
            os.abort()

    return confine


def has_threads() -> bool:
    """The sandbox lets nobody list this folder, but it has a link from each one in it."""
    return os.stat("/proc/self/task").st_nlink != 3


def is_in(folder: str) -> bool:
    """An earlier case may have removed the folder. Asking is not observed, and so is quicker."""
    try:
        return os.getcwd() == folder
    except OSError:
        return False


class Server:
    def __init__(self) -> None:
        is_as_expected = (
            sys.path[0] == os.path.realpath(HERE)
            and os.path.samestat(os.fstat(SCRIPT_FD), os.stat(sys.argv[0]))
            and not sys.getprofile()
        )
        if not is_as_expected:
            raise RuntimeError("this interpreter starts a script in another way")
        loaded = set(sys.modules) - {"gc", __name__, katajudge_stash.__name__}
        sockets = __import__("_socket")
        self.launcher: socket = sockets.socket(fileno=LAUNCHER_FD)
        self.space = sockets.CMSG_SPACE(16)
        self.quick_exit = __import__("katajudge_exit") if CAN_EXIT_QUICKLY else None
        self.confine = load_confiner() if os.environ.pop("KATAJUDGE_CONFINED", "") else None
        for name in set(sys.modules) - loaded:
            del sys.modules[name]
        self.folder = os.getcwd()
        self.stash = katajudge_stash.Stash()
        self.sought: set[str] = set()
        # The CPU time that each case would have spent on the packages.
        self.spent = 0.0
        sys.path_importer_cache.pop(sys.argv[0], None)

    def import_packages(self, names: "list[str]") -> None:
        before = sum(os.times()[:2])
        self.sought = self.stash.import_openly(names)
        self.spent = sum(os.times()[:2]) - before
        if has_threads():
            # A maths library may end its own at a fork, and start them again when it needs them.
            os.waitpid(os.fork() or os._exit(0), 0)
        if has_threads():
            raise RuntimeError("threads do not survive a fork")

    def serve(self) -> "tuple[list[str], list[int]]":
        """Returns only in a child, with its command and its files."""
        has_resource = "resource" in sys.modules
        if self.quick_exit:
            self.quick_exit.prepare()
        # The children's collector leaves frozen objects alone, and their pages stay shared.
        gc.freeze()
        self.launcher.send(b"%d" % (self.spent * 1e6))
        while True:
            message, control, _, _ = self.launcher.recvmsg(LONGEST_REQUEST, self.space)
            if not message:
                os._exit(0)
            words = os.fsdecode(message).split("\0")
            if not control:
                self.stash.add(words)
                gc.freeze()
                self.launcher.send(b"0")
                continue
            files = memoryview(control[0][2]).cast("i").tolist()
            child = os.fork()
            if child == 0:
                break
            for file in files:
                os.close(file)
            _, status, usage = os.wait4(child, 0)
            self.launcher.send(b"%d %d %d" % (status, (usage[0] + usage[1]) * 1e6, usage[2]))
        if not has_resource:
            sys.modules.pop("resource", None)  # `wait4` imported it.
        if not self.quick_exit:
            gc.unfreeze()
        return words, files

    def enter(self, words: "list[str]", files: "list[int]") -> None:
        """Gives this child the streams and arguments of the command `words`."""
        try:
            os.setpgid(0, 0)
            if not is_in(self.folder):
                os.chdir(self.folder)
            if self.confine or len(files) > LAUNCHER_FD:
                (self.confine or self.decline)(files[LAUNCHER_FD])
            for target in (0, 1, 2):
                os.dup2(files[target], target)
            for file in files:
                os.close(file)
        except OSError:
            self.decline()
        sys.argv[:] = words[1:]
        getattr(sys, "orig_argv", [])[:] = words
        sys.path_importer_cache[words[1]] = None
        self.stash.offer()

    def fork_harness(self) -> None:
        """Returns only in a child."""
        self.enter(*self.serve())
        self.launcher.close()

    def take_script(self, script: str) -> None:
        try:
            file = os.open(script, os.O_RDONLY)
            os.dup2(file, SCRIPT_FD)
            os.close(file)
            sys.path[0] = os.readlink(SCRIPT_LINK).rpartition("/")[0] or "/"
        except OSError:
            self.decline()
        if self.sought and katajudge_stash.has_any(sys.path[0], self.sought):
            self.decline()
        MAIN["__file__"] = script
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()

    def rename_once_compiled(self, script: str) -> None:
        """The compiler still has the empty script's name, so it must have nothing to say."""
        stderr, excepthook, said = sys.stderr, sys.excepthook, io.StringIO()

        def on_call(frame: "FrameType", _event: str, _argument: object) -> None:
            if frame.f_globals is not MAIN:
                return
            sys.setprofile(None)
            if said.tell():
                self.decline()
            self.launcher.close()
            sys.stderr, sys.excepthook = stderr, excepthook
            vars(_imp)["_fix_co_filename"](frame.f_code, script)

        sys.stderr, sys.excepthook = said, self.decline
        sys.setprofile(on_call)

    def decline(self, *_: object) -> "NoReturn":
        """Asks for the plain command. Nothing has been read or written yet."""
        self.launcher.send(b"cold")
        os._exit(0)


def fork_for_each_case() -> str:
    """Returns the path of the script to run. Unless that is the harness, only a child returns."""
    server = Server()
    server.import_packages(sys.argv[1:])
    if "katajudge_call" in sys.modules:
        vars(sys.modules["katajudge_call"])["warm"] = server
        return sys.argv[0]
    words, files = server.serve()
    server.enter(words, files)
    server.take_script(words[1])
    server.rename_once_compiled(words[1])
    return words[1]
