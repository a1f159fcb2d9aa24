"""Finds the one move between two boards on which everything but the pieces is noise."""

white = input().strip()
pieces = white + white.lower()


def read_board() -> list[str]:
    rows = [input().ljust(8) for _ in range(8)]
    return [square if square in pieces else "" for row in rows for square in row]


def name(square: int) -> str:
    return f"{'abcdefgh'[square % 8]}{8 - square // 8}"


before, after = read_board(), read_board()
changed = [square for square in range(64) if before[square] != after[square]]
origin, target = sorted(changed, key=lambda square: after[square])
print(name(origin) + ("x" if before[target] else "-") + name(target))
rows, columns = abs(origin // 8 - target // 8), abs(origin % 8 - target % 8)
print("Knight" if rows * columns == 2 else "Other")
