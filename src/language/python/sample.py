"""What the harness rehearses on, before a warm start forks it."""


def pair(first: int, second: "list[str]") -> "list[object]":
    return [first, second]
