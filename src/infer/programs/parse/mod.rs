//! Turns source text into `Code`, with tree-sitter's grammars.

mod braces;
mod declarations;
mod literals;
mod macros;
mod python;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser};

use super::code::Code;

/// Recovering from errors can take a parser far longer than a valid source does.
const LONGEST_PARSE: Duration = Duration::from_secs(2);
/// A source that nests deeper than this is not read.
const DEEPEST: u32 = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    /// It serves for C too.
    Cpp,
    Java,
    Python,
}

/// The whole program, with the call of `main` where the language has one.
pub fn parse(source: &str, grammar: Grammar) -> Option<Code> {
    let (source, language) = match grammar {
        Grammar::Cpp => (macros::expand(source)?, tree_sitter_cpp::LANGUAGE),
        Grammar::Java => (source.to_owned(), tree_sitter_java::LANGUAGE),
        Grammar::Python => (source.to_owned(), tree_sitter_python::LANGUAGE),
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
    )?;
    let root = tree.root_node();
    is_shallow(root).then_some(())?;
    let mut reader = Reader {
        source: &source,
        grammar,
        aliases: HashMap::new(),
    };
    let mut all = reader.all(root);
    if grammar != Grammar::Python {
        all.push(Code::call("main", Vec::new()));
    }
    Some(Code::Other(all))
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

struct Reader<'a> {
    source: &'a str,
    grammar: Grammar,
    /// What `typedef` and `using` have named.
    aliases: HashMap<&'a str, declarations::Type>,
}

/// The named children, without comments.
fn children(node: Node) -> Vec<Node> {
    let mut cursor = node.walk();
    let all = node.named_children(&mut cursor);
    all.filter(|it| it.is_error() || !it.is_extra()).collect()
}

fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk())
        .collect()
}

impl<'a> Reader<'a> {
    fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn field_text(&self, node: Node, name: &str) -> &'a str {
        (node.child_by_field_name(name)).map_or("", |field| self.text(field))
    }

    fn code(&mut self, node: Node) -> Code {
        match self.grammar {
            Grammar::Python => self.python(node),
            Grammar::Cpp | Grammar::Java => self.braces(node),
        }
    }

    fn each(&mut self, nodes: &[Node]) -> Vec<Code> {
        nodes.iter().map(|node| self.code(*node)).collect()
    }

    fn all(&mut self, node: Node) -> Vec<Code> {
        self.each(&children(node))
    }

    fn first(&mut self, node: Node) -> Code {
        (children(node).first()).map_or(Code::NOTHING, |child| self.code(*child))
    }

    fn field(&mut self, node: Node, name: &str) -> Code {
        (node.child_by_field_name(name)).map_or(Code::NOTHING, |field| self.code(field))
    }

    fn boxed(&mut self, node: Node, name: &str) -> Box<Code> {
        self.field(node, name).into()
    }

    fn binary(&mut self, node: Node) -> Code {
        let operator = match self.field_text(node, "operator") {
            "and" => "&&",
            "or" => "||",
            "//" => "/",
            other => other,
        };
        let left = self.field(node, "left");
        Code::binary(operator, left, self.field(node, "right"))
    }

    fn unary(&mut self, node: Node) -> Code {
        match (self.field_text(node, "operator"), self.first(node)) {
            ("!" | "not", operand) => Code::Not(operand.into()),
            ("-", Code::Number(number)) => Code::Number(-number),
            (_, operand) => Code::Other(vec![operand]),
        }
    }

    /// A call of whatever `function` is: a name, or a field of an object.
    fn call(function: Code, arguments: Vec<Code>) -> Code {
        match function {
            Code::Name(name) => Code::call(&name, arguments),
            Code::Field(object, name) => Code::Call {
                object: Some(object),
                name,
                arguments,
            },
            other => Code::Other([vec![other], arguments].concat()),
        }
    }
}

/// A `switch` or a `match` as a chain of `if`s. A case without labels is the default.
fn switch(subject: Code, cases: Vec<(Vec<Code>, Code)>) -> Code {
    let name = || Code::Name("switch".to_owned());
    let (defaults, cases): (Vec<_>, Vec<_>) = cases.into_iter().partition(|it| it.0.is_empty());
    let mut chain = Code::Block(defaults.into_iter().map(|(_, body)| body).collect());
    for (labels, body) in cases.into_iter().take(DEEPEST as usize).rev() {
        let test = Code::binary("in", name(), Code::Tuple(labels));
        chain = Code::If(test.into(), body.into(), chain.into());
    }
    let declaration = Code::Declare("switch".to_owned(), Default::default(), subject.into());
    Code::Block(vec![declaration, chain])
}
