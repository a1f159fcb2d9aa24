"""A bare function, as on Codewars: it reads no input and prints nothing."""

CYCLE = [(0, 0), (1, 2), (2, 0), (0, 1), (2, 2), (1, 0), (0, 2), (2, 1)]


def can_reach(start_board: list[list[str]], end_board: list[list[str]]) -> bool:
    start, end = (
        "".join(board[row][column] for row, column in CYCLE).replace("_", "")
        for board in (start_board, end_board)
    )
    if start_board[1][1] != end_board[1][1] or len(start) != len(end):
        return False
    return start == end if len(start) == len(CYCLE) else end in start + start
