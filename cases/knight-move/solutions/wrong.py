"""Subtly wrong: it knows a knight's move by how far apart the squares' numbers are.

So a move that crosses the board, such as h4-b4, can pass for one.
"""

white = input().strip()
pieces = white + white.lower()
squares = "".join(input().ljust(8) for _ in range(16))
boards = [square if square in pieces else "" for square in squares]
changed = [at for at in range(64) if boards[at] != boards[64 + at]]
origin, target = changed if boards[64 + changed[1]] else reversed(changed)
names = [f"{'abcdefgh'[at % 8]}{8 - at // 8}" for at in (origin, target)]
print(("x" if boards[target] else "-").join(names))
print("Knight" if abs(origin - target) in (6, 10, 15, 17) else "Other")
