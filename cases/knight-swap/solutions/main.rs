//! Reads `[start_board, end_board]` as JSON, and searches all positions that can be reached.

use std::collections::HashSet;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).expect("the input is text");
    let squares: Vec<u8> = input.bytes().filter(|byte| b"WB_".contains(byte)).collect();
    let (start, end) = squares.split_at(9);
    let mut seen = HashSet::from([start.to_vec()]);
    let mut open = vec![start.to_vec()];
    while let Some(board) = open.pop() {
        for (from, to) in (0..81usize).map(|pair| (pair / 9, pair % 9)) {
            let is_jump = (from / 3).abs_diff(to / 3) * (from % 3).abs_diff(to % 3) == 2;
            if is_jump && board[from] != b'_' && board[to] == b'_' {
                let mut next = board.clone();
                next.swap(from, to);
                if seen.insert(next.clone()) {
                    open.push(next);
                }
            }
        }
    }
    println!("{}", seen.contains(end));
}
