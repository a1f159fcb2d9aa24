//! Can knights on a 3×3 board get from one position to another?
//!
//! The centre has no moves and the other squares form one cycle, on which knights cannot pass each
//! other. So the centre must match, and the order of colours around the cycle must be the same.

use crate::model::value::Value;
use crate::text::{preview, quoted};

type Board = [u8; 9];

const EMPTY: u8 = b'_';
const CENTRE: usize = 4;
/// The outer squares, each a knight's move from the next.
const CYCLE: [usize; 8] = [0, 5, 6, 1, 8, 3, 2, 7];

pub fn solve(input: &[u8]) -> Result<String, String> {
    let Some(Value::List(boards)) = Value::parse(input) else {
        let found = quoted(input.trim_ascii());
        return Err(format!("the input {found} is not the JSON array [start_board, end_board]"));
    };
    let [start, end] = &boards[..] else {
        return Err(format!("expected 2 boards, start_board and end_board, got {}", boards.len()));
    };
    let reachable = can_reach(&read_board(start, "start_board")?, &read_board(end, "end_board")?);
    Ok(format!("{reachable}\n"))
}

fn can_reach(start: &Board, end: &Board) -> bool {
    let (knights, colours) = colours_around(start);
    let (end_knights, end_colours) = colours_around(end);
    if start[CENTRE] != end[CENTRE] || knights != end_knights {
        return false;
    }
    // An empty cycle has nothing to move, and a full one nowhere to go.
    if knights == 0 || knights == CYCLE.len() {
        return start == end;
    }
    let doubled = colours << knights | colours;
    (0..knights).any(|turn| doubled >> turn & ((1 << knights) - 1) == end_colours)
}

/// How many knights stand on the cycle, and one bit for each that is set for white.
fn colours_around(board: &Board) -> (usize, u32) {
    let knights = CYCLE.iter().map(|&square| board[square]).filter(|&piece| piece != EMPTY);
    knights.fold((0, 0), |(count, bits), piece| (count + 1, bits << 1 | u32::from(piece == b'W')))
}

fn read_board(value: &Value, name: &str) -> Result<Board, String> {
    let shown = |value: &Value| preview(value.to_string().as_bytes(), 40);
    let rows = three(value)
        .ok_or_else(|| format!("{name}: expected a list of 3 rows, got {}", shown(value)))?;
    let mut board = [EMPTY; 9];
    for (row, value) in (1..).zip(rows) {
        let squares = three(value).ok_or_else(|| {
            format!("{name}, row {row}: expected a list of 3 squares, got {}", shown(value))
        })?;
        for (column, square) in (1..).zip(squares) {
            board[(row - 1) * 3 + column - 1] = match square {
                Value::Text(text) if matches!(&**text, "W" | "B" | "_") => text.as_bytes()[0],
                other => {
                    return Err(format!(
                        r#"{name}, row {row}, column {column}: unknown square {}; use "W", "B" or "_""#,
                        shown(other)
                    ));
                }
            };
        }
    }
    Ok(board)
}

fn three<'v, 'a>(value: &'v Value<'a>) -> Option<&'v [Value<'a>]> {
    match value {
        Value::List(items) if items.len() == 3 => Some(items),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    fn all_boards() -> Vec<Board> {
        let board =
            |code: usize| std::array::from_fn(|at| b"_WB"[code / 3usize.pow(at as u32) % 3]);
        (0..19_683).map(board).collect()
    }

    /// Flood fill by the rules of the puzzle, knowing nothing of the cycle.
    fn classes(boards: &[Board]) -> Vec<usize> {
        let mut class_of: HashMap<Board, usize> = HashMap::new();
        for (class, &first) in boards.iter().enumerate() {
            let mut open = vec![first];
            while let Some(board) = open.pop() {
                if class_of.contains_key(&board) {
                    continue;
                }
                class_of.insert(board, class);
                for (from, to) in (0..81usize).map(|pair| (pair / 9, pair % 9)) {
                    let jump = (from / 3).abs_diff(to / 3) * (from % 3).abs_diff(to % 3) == 2;
                    if jump && board[from] != EMPTY && board[to] == EMPTY {
                        let mut next = board;
                        next.swap(from, to);
                        open.push(next);
                    }
                }
            }
        }
        boards.iter().map(|board| class_of[board]).collect()
    }

    #[test]
    #[ignore = "slow"]
    fn agrees_with_a_plain_search_on_every_board() {
        let boards = all_boards();
        let classes = classes(&boards);
        let mut members: HashMap<usize, Vec<Board>> = HashMap::new();
        for (board, class) in boards.iter().zip(&classes) {
            members.entry(*class).or_default().push(*board);
        }
        assert_eq!(members.len(), 942);
        assert_eq!(members.values().map(|class| class.len().pow(2)).sum::<usize>(), 3_415_467);
        for (start, own_class) in boards.iter().zip(&classes) {
            assert!(members[own_class].iter().all(|end| can_reach(start, end)), "{start:?}");
            for (class, others) in &members {
                assert_eq!(can_reach(start, &others[0]), class == own_class, "{start:?}");
            }
        }
    }
}
