//! Parses a solution's source with tree-sitter, within limits of time and depth.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// Recovering from errors can take a parser far longer than a valid source does.
const LONGEST_PARSE: Duration = Duration::from_secs(2);
/// A source that nests deeper than this is not read.
pub const DEEPEST: u32 = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// It serves for C too.
    Cpp,
    Java,
    Python,
}

const GRAMMARS: [(&str, Grammar); 3] = [
    ("c cpp cc cxx c++ C", Grammar::Cpp),
    ("java", Grammar::Java),
    ("py py3 pypy", Grammar::Python),
];

impl Grammar {
    pub fn of(path: &Path) -> Option<Self> {
        let ending = path.extension()?;
        let row = GRAMMARS
            .iter()
            .find(|row| row.0.split(' ').any(|known| known == ending));
        row.map(|row| row.1)
    }

    pub fn parse(self, source: &str) -> Option<Tree> {
        let language = match self {
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&language.into()).ok()?;
        let start = Instant::now();
        let mut progress = |_: &ParseState| match start.elapsed() < LONGEST_PARSE {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let tree = parser.parse_with_options(
            &mut |at, _| source.as_bytes().get(at..).unwrap_or_default(),
            None,
            Some(ParseOptions::new().progress_callback(&mut progress)),
        );
        tree.filter(|tree| is_shallow(tree.root_node()))
    }
}

fn is_shallow(root: Node) -> bool {
    let (mut cursor, mut depth) = (root.walk(), 0);
    while depth < DEEPEST {
        if cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return true;
            }
            depth -= 1;
        }
    }
    false
}
