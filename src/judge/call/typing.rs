//! Which parameters and results of a function hold nodes, and of which structure.
//!
//! The signature tells, or else the `types` setting. Where neither does and the source looks as if
//! it wanted nodes, the case is JE with the line to write. A plain list must not be passed then,
//! since a right solution would fail on it and a wrong one might pass.

use std::cell::OnceCell;
use std::path::Path;

use crate::language::nodes::{NODE_LINKS, NodeType, Structure, members};
use crate::language::outline::Function;
use crate::language::source_text;

/// LeetCode also gives these names to plain lists, so they count only beside a use of `val`.
const SHARED_NAMES: &[&str] =
    &["l1", "l2", "list1", "list2", "lists", "trees", "node", "t1", "t2", "p", "q"];

/// A type that holds nodes of a known structure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Nodes {
    pub class: &'static str,
    pub structure: Structure,
    /// How many lists or maps lie around each node.
    pub depth: usize,
    /// It is a tuple or a map, which may hold other things beside the nodes.
    pub is_mixed: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Untold {
    #[error(
        "cannot tell which structure `Node` is; keep the site's comment that defines it, or write \
         `types: [NaryNode]` beside the cases (or GraphNode, RandomNode or NextNode)"
    )]
    Node,
    #[error(
        "`{parameter}` has no type, and the solution seems to take nodes; write `types: [{types}]` \
         beside the cases (`list` in that place passes a plain list)"
    )]
    Parameter { parameter: String, types: String },
}

pub struct Typing<'t> {
    entry: Option<&'t Path>,
    /// The site is LeetCode, so its names for parameters, such as `root` and `head`, stand for their types.
    pub is_leetcode: bool,
    /// It is read only if a type is missing or is `Node`.
    source: OnceCell<String>,
    members: OnceCell<Vec<String>>,
}

impl<'t> Typing<'t> {
    pub fn new(entry: Option<&'t Path>, is_leetcode: bool) -> Self {
        Self { entry, is_leetcode, source: OnceCell::new(), members: OnceCell::new() }
    }

    pub fn source(&self) -> &str {
        let read = || self.entry.and_then(|entry| source_text::read(entry).ok());
        self.source.get_or_init(|| read().unwrap_or_default())
    }

    fn members(&self) -> &[String] {
        self.members.get_or_init(|| members(self.source()).map(String::from).collect())
    }

    fn uses(&self, member: &str) -> bool {
        self.members().iter().any(|used| used == member)
    }

    /// For each argument, its nodes. `stated` is the `types` setting.
    pub fn parameters(
        &self,
        function: &Function,
        stated: &[String],
        values: &[&[u8]],
    ) -> Result<Vec<Option<Nodes>>, Untold> {
        let mut all: Vec<Option<Nodes>> = Vec::with_capacity(values.len());
        let mut first_untyped = None;
        for (at, value) in values.iter().enumerate() {
            let declared = function.types.get(at).map_or("", String::as_str);
            let stated = stated.get(at).map_or("", String::as_str);
            let first_byte = value.trim_ascii_start().first();
            // A map is a record, whatever its class is called.
            let is_record = first_byte == Some(&b'{')
                && NodeType::parse(declared).is_some_and(|it| it.depth == 0);
            let nodes = if is_record {
                None
            } else if is_untyped(declared) && stated.is_empty() {
                let name = function.parameters.get(at).map_or("", String::as_str);
                let nodes = self.by_name(name, first_byte == Some(&b'['), &all);
                if nodes.is_some() {
                    first_untyped.get_or_insert(name);
                }
                nodes
            } else {
                self.resolve(declared, stated)?
            };
            all.push(nodes);
        }
        match first_untyped {
            Some(name) if !self.is_leetcode => {
                Err(Untold::Parameter { parameter: name.into(), types: types_line(&all, stated) })
            }
            _ => Ok(all),
        }
    }

    /// `node` is the structure that `Node` has among the arguments. A result whose structure is not
    /// known is written like any other object.
    pub fn result(&self, function: &Function, node: Option<Structure>) -> Option<Nodes> {
        let declared = NodeType::parse(&function.result)?;
        let structure =
            declared.structure.or(node).or_else(|| Structure::of_node_in(self.source()))?;
        Some(nodes_of(declared, structure, &function.result))
    }

    fn resolve(&self, declared: &str, stated: &str) -> Result<Option<Nodes>, Untold> {
        let of_setting = NodeType::parse(stated);
        let (found, text) = match (NodeType::parse(declared), of_setting) {
            (Some(found), _) => (found, declared),
            (None, Some(found)) => (found, stated),
            (None, None) => return Ok(None),
        };
        let structure = found
            .structure
            .or(of_setting.and_then(|it| it.structure))
            .or_else(|| Structure::of_node_in(self.source()));
        match structure {
            Some(structure) => Ok(Some(nodes_of(found, structure, text))),
            None if of_setting.is_none() && !stated.is_empty() => Ok(None),
            None => Err(Untold::Node),
        }
    }

    /// What LeetCode means by a parameter of this name, if the source follows such links.
    fn by_name(&self, name: &str, is_list: bool, earlier: &[Option<Nodes>]) -> Option<Nodes> {
        if !is_list {
            let structure = earlier.iter().flatten().last()?;
            return if matches!(name, "p" | "q") { Some(*structure) } else { None };
        }
        let name = name.to_lowercase();
        let is_tree = name.starts_with("root") || name.ends_with("root");
        let is_chain = name.starts_with("head");
        let is_shared = SHARED_NAMES.contains(&&*name) && self.uses("val");
        let structure = if is_chain && self.uses("next") {
            if self.uses("random") { Structure::Random } else { Structure::List }
        } else if is_tree || is_shared {
            Structure::with_fields(self.members())?
        } else {
            return None;
        };
        if is_tree && structure == Structure::List {
            return None;
        }
        Some(Nodes::of(structure, usize::from(name == "lists" || name == "trees")))
    }

    /// The line to write, if an error shows that the solution took a plain list for a node.
    pub fn mistaken_list(
        &self,
        error: &str,
        function: &Function,
        values: &[&[u8]],
    ) -> Option<Untold> {
        let names_a_list = error.contains("'list' object") || error.contains("Array");
        let is_link = |word: &str| word == "val" || NODE_LINKS.contains(&word);
        if !names_a_list || !error.split(['\'', '`']).any(is_link) {
            return None;
        }
        let structure = Structure::with_fields(self.members())?;
        let is_suspect = |at: usize| {
            values[at].trim_ascii_start().starts_with(b"[")
                && function.types.get(at).is_none_or(|text| is_untyped(text))
        };
        let at = (0..values.len()).find(|at| is_suspect(*at))?;
        let mut all = vec![None; values.len()];
        all[at] = Some(Nodes::of(structure, 0));
        let parameter = function.parameters.get(at)?.clone();
        Some(Untold::Parameter { parameter, types: types_line(&all, &[]) })
    }
}

impl Nodes {
    pub fn is_one_list(self) -> bool {
        self.structure == Structure::List && self.depth == 0
    }

    fn of(structure: Structure, depth: usize) -> Self {
        Self { class: structure.class(), structure, depth, is_mixed: false }
    }
}

fn nodes_of(found: NodeType, structure: Structure, text: &str) -> Nodes {
    let is_mixed = found.depth > 0 && text.contains(',');
    Nodes { class: found.class, structure, depth: found.depth, is_mixed }
}

pub fn is_untyped(text: &str) -> bool {
    matches!(text, "" | "*" | "any" | "Any" | "mixed")
}

/// The `types` setting that gives these nodes.
fn types_line(all: &[Option<Nodes>], stated: &[String]) -> String {
    let spell = |(at, nodes): (usize, &Option<Nodes>)| match (stated.get(at), nodes) {
        (Some(text), _) if text.contains('[') => format!("'{text}'"),
        (Some(text), _) => text.clone(),
        (None, Some(nodes)) if nodes.depth > 0 => format!("'{}[]'", nodes.structure.name()),
        (None, Some(nodes)) => nodes.structure.name().into(),
        (None, None) => "any".into(),
    };
    all.iter().enumerate().map(spell).collect::<Vec<_>>().join(", ")
}
