# Can knights on a 3×3 board get from one position to the other? docs/puzzles.md has the rules.
function: can_reach
cases:
  - name: no move needed
    args:
      start_board: [[W, _, _], [_, _, _], [_, _, _]]
      end_board:   [[W, _, _], [_, _, _], [_, _, _]]
    returns: true

  - name: one move
    args:
      start_board: [[W, _, _], [_, _, _], [_, _, _]]
      end_board:   [[_, _, _], [_, _, _], [_, W, _]]
    returns: true

  - name: different knights
    args:
      start_board: [[W, _, _], [_, _, _], [_, _, _]]
      end_board:   [[B, _, _], [_, _, _], [_, _, _]]
    returns: false

  - name: three moves at the least
    args:
      start_board: [[_, B, _], [_, _, _], [_, _, W]]
      end_board:   [[_, _, _], [W, _, B], [_, _, _]]
    returns: true

  - name: Guarini's puzzle
    description: It takes 16 moves.
    args:
      start_board: [[W, _, W], [_, _, _], [B, _, B]]
      end_board:   [[B, _, B], [_, _, _], [W, _, W]]
    returns: true

  - name: knights cannot pass each other
    args:
      start_board: [[W, _, W], [_, _, _], [B, _, B]]
      end_board:   [[W, _, B], [_, _, _], [B, _, W]]
    returns: false

  - name: empty boards
    args:
      start_board: [[_, _, _], [_, _, _], [_, _, _]]
      end_board:   [[_, _, _], [_, _, _], [_, _, _]]
    returns: true

  - name: the centre has no moves
    args:
      start_board: [[_, _, _], [_, W, _], [_, _, _]]
      end_board:   [[W, _, _], [_, _, _], [_, _, _]]
    returns: false

  - name: a knight in the centre is in nobody's way
    args:
      start_board: [[W, _, _], [_, B, _], [_, _, _]]
      end_board:   [[_, _, _], [_, B, _], [_, _, W]]
    returns: true

  - name: one knight too many
    args:
      start_board: [[W, _, _], [_, _, _], [_, _, _]]
      end_board:   [[W, _, W], [_, _, _], [_, _, _]]
    returns: false

  - name: a full cycle cannot turn
    args:
      start_board: [[W, W, W], [W, _, W], [W, W, B]]
      end_board:   [[B, W, W], [W, _, W], [W, W, W]]
    returns: false

  - name: one free square is enough to turn
    args:
      start_board: [[W, _, W], [W, _, W], [W, W, B]]
      end_board:   [[B, _, W], [W, _, W], [W, W, W]]
    returns: true
