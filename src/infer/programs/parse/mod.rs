//! Turns source text into `Code`, with tree-sitter's grammars.

mod braces;
mod declarations;
mod literals;
mod macros;
mod python;

use std::collections::HashMap;

use tree_sitter::Node;

use super::code::Code;
use crate::syntax::{DEEPEST, Grammar};

/// The whole program, with the call of `main` where the language has one.
pub fn parse(source: &str, grammar: Grammar) -> Option<Code> {
    let source = match grammar {
        Grammar::Cpp => macros::expand(source)?,
        Grammar::Java | Grammar::Python => source.to_owned(),
    };
    let tree = grammar.parse(&source)?;
    let root = tree.root_node();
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
