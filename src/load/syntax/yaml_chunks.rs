//! Parses a long list of cases in pieces, on all cores and in bounded memory.
//!
//! A cut in the wrong place (inside quotes or brackets, or between an anchor and its alias) makes
//! a piece fail to parse. Then, as on any other doubt, the caller parses the file whole.

use rayon::prelude::*;

use super::yaml::{Budget, parse_part};
use super::{Kind, Node, offset_in};

const PIECE_BYTES: usize = 128 << 10;

/// `None` unless the text is one mapping that ends in a block list, or is such a list.
pub fn parse(text: &str) -> Option<Node<'_>> {
    if text.len() < 4 * PIECE_BYTES {
        return None;
    }
    let (start, dash) = find_list(text)?;
    let item_start = format!("\n{dash}");
    let mut pieces = Vec::new();
    let mut rest = &text[start..];
    while !rest.is_empty() {
        let from = rest.ceil_char_boundary(PIECE_BYTES);
        let piece;
        (piece, rest) =
            rest.split_at(rest[from..].find(&item_start).map_or(rest.len(), |at| from + at + 1));
        pieces.push(piece);
    }
    let head = parse_piece(text, &text[..start])?;
    let items = |piece: &&'_ str| {
        let piece = &text[offset_in(text, piece) as usize..][..piece.len()];
        match parse_piece(text, piece)?.kind {
            Kind::List(items) if !piece.contains("\n...") => Some(items),
            _ => None,
        }
    };
    let lists: Vec<Vec<Node>> = pieces.par_iter().map(items).collect::<Option<_>>()?;
    let list = Kind::List(lists.into_iter().flatten().collect());
    if head.is_bare() {
        return Some(Node { kind: list, ..head });
    }
    let Kind::Map(mut entries) = head.kind else { return None };
    entries.last_mut().filter(|entry| entry.value.is_bare())?.value.kind = list;
    Some(Node { kind: Kind::Map(entries), ..head })
}

/// Where the list's first line starts, and how each item begins.
fn find_list(text: &str) -> Option<(usize, &str)> {
    let mut at_list = true;
    for line in text.split_inclusive('\n') {
        let content = line.trim_start_matches(' ');
        if content.trim().is_empty() || content.starts_with('#') || line.trim_end() == "---" {
            continue;
        }
        if at_list && content.starts_with("- ") {
            return Some((offset_in(text, line) as usize, &line[..line.len() - content.len() + 2]));
        }
        at_list = matches!(line.trim_end(), "cases:" | "tests:");
    }
    None
}

/// The pieces' budgets add up to no more than the file's.
fn parse_piece<'a>(text: &'a str, piece: &'a str) -> Option<Node<'a>> {
    let budget = Budget { text: 4 * piece.len(), nodes: piece.len() + 1 };
    let [document] = parse_part(text, piece, budget).ok()?.try_into().ok()?;
    Some(document)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn long_file(first: &str, item: &str) -> String {
        format!("solution: x\ncases:\n{first}{}", item.repeat(5 * PIECE_BYTES / item.len()))
    }

    #[test]
    fn pieces_give_the_same_tree_as_the_whole() {
        let text = long_file("", "  - input: |+\n      - 1\n\n    expected: 1.10 # note\n");
        let whole =
            parse_part(&text, &text, Budget { text: usize::MAX, nodes: usize::MAX }).unwrap();
        let cases = |node: &Node| format!("{:?}", node.get("cases").unwrap().items());
        assert!(cases(&parse(&text).unwrap()) == cases(&whole[0]));
    }

    #[test]
    fn a_doubtful_cut_is_left_to_the_whole_parse() {
        assert!(parse(&long_file("  - &a {input: 1}\n", "  - *a\n")).is_none());
        assert!(parse(&(long_file("  - input: \"\n", "  - text\n") + "  \"\n")).is_none());
        assert!(parse(&(long_file("", "  - input: 1\n") + "compare: exact\n")).is_none());
    }
}
