//! The statements and expressions of Python.

use tree_sitter::Node;

use super::literals::{number, unquoted};
use super::{Reader, children, fields, switch};
use crate::infer::programs::code::{Code, Function, Kind, Parameter};

/// A chain of `elif`s or of a comprehension's loops nests, so it is cut at this length.
const LONGEST_CHAIN: usize = 100;

impl Reader<'_> {
    pub(super) fn python(&mut self, node: Node) -> Code {
        match node.kind() {
            "block" => Code::Block(self.all(node)),
            "expression_statement" | "parenthesized_expression" => self.first(node),
            "if_statement" => self.if_chain(node),
            "while_statement" => {
                Code::While(self.boxed(node, "condition"), self.boxed(node, "body"))
            }
            "for_statement" => {
                let body = self.field(node, "body");
                self.for_in(node, body)
            }
            "match_statement" => self.match_cases(node),
            "function_definition" | "lambda" => self.definition(node),
            "return_statement" => Code::Return(self.first(node).into()),
            "break_statement" | "continue_statement" => Code::Leave,
            "except_clause" | "import_statement" | "import_from_statement" => Code::NOTHING,
            "assignment" => Code::Assign(self.boxed(node, "left"), self.boxed(node, "right")),
            "named_expression" => Code::Assign(self.boxed(node, "name"), self.boxed(node, "value")),
            "augmented_assignment" => {
                let (target, value) = (self.field(node, "left"), self.field(node, "right"));
                Code::assign(self.field_text(node, "operator"), target, value)
            }
            _ => self.python_expression(node),
        }
    }

    fn python_expression(&mut self, node: Node) -> Code {
        match node.kind() {
            "identifier" => Code::Name(self.text(node).to_owned()),
            "integer" | "float" => number(self.text(node)),
            "true" => Code::Number(1),
            "false" => Code::Number(0),
            "string" if children(node).iter().all(|it| it.kind() != "interpolation") => {
                Code::Text(unquoted(self.text(node)))
            }
            "tuple" | "list" | "set" | "dictionary" | "expression_list" | "pattern_list"
            | "tuple_pattern" | "list_pattern" => Code::Tuple(self.all(node)),
            // A dictionary is known by its keys, which may be keywords of the input.
            "pair" => {
                let value = self.field(node, "value");
                Code::binary(",", value, self.field(node, "key"))
            }
            "list_splat" | "list_splat_pattern" => Code::Rest(self.first(node).into()),
            "keyword_argument" => self.field(node, "value"),
            "attribute" => {
                let name = self.field_text(node, "attribute").to_owned();
                Code::Field(self.boxed(node, "object"), name)
            }
            "subscript" => match node.child_by_field_name("subscript") {
                Some(slice) if slice.kind() == "slice" => Code::Call {
                    object: Some(self.boxed(node, "value")),
                    name: "slice".to_owned(),
                    arguments: self.all(slice),
                },
                _ => Code::Index(self.boxed(node, "value"), self.boxed(node, "subscript")),
            },
            "binary_operator" | "boolean_operator" => self.binary(node),
            "unary_operator" => self.unary(node),
            "not_operator" => Code::Not(self.boxed(node, "argument")),
            "comparison_operator" => match <[Code; 2]>::try_from(self.all(node)) {
                Ok([left, right]) => match self.field_text(node, "operators") {
                    "not in" => Code::Not(Code::binary("in", left, right).into()),
                    operator => Code::binary(operator, left, right),
                },
                Err(chain) => Code::call("compare", chain),
            },
            "conditional_expression" => match <[Code; 3]>::try_from(self.all(node)) {
                Ok([then, test, otherwise]) => Code::If(test.into(), then.into(), otherwise.into()),
                Err(all) => Code::Other(all),
            },
            "call" => {
                let arguments = match node.child_by_field_name("arguments") {
                    Some(list) if list.kind() == "argument_list" => self.all(list),
                    _ => vec![self.field(node, "arguments")],
                };
                Self::call(self.field(node, "function"), arguments)
            }
            "list_comprehension"
            | "set_comprehension"
            | "generator_expression"
            | "dictionary_comprehension" => self.comprehension(node),
            _ => Code::Other(self.all(node)),
        }
    }

    fn if_chain(&mut self, node: Node) -> Code {
        let mut clauses = [vec![node], fields(node, "alternative")].concat();
        clauses.truncate(LONGEST_CHAIN);
        (clauses.into_iter().rev()).fold(Code::NOTHING, |rest, clause| match clause.kind() {
            "else_clause" => self.field(clause, "body"),
            _ => Code::If(
                self.boxed(clause, "condition"),
                self.boxed(clause, "consequence"),
                rest.into(),
            ),
        })
    }

    fn match_cases(&mut self, node: Node) -> Code {
        let mut cases = Vec::new();
        for case in fields(node, "body").into_iter().flat_map(children) {
            let pattern = children(case).first().map_or("_", |it| self.text(*it));
            let labels = pattern.split('|').map(str::trim).filter(|it| *it != "_");
            let label = |text: &str| match text.starts_with(['"', '\'']) {
                true => Code::Text(unquoted(text)),
                false => number(text),
            };
            cases.push((labels.map(label).collect(), self.field(case, "consequence")));
        }
        switch(self.field(node, "subject"), cases)
    }

    fn for_in(&mut self, node: Node, body: Code) -> Code {
        let variable = self.boxed(node, "left");
        Code::Each(variable, self.boxed(node, "right"), body.into())
    }

    fn comprehension(&mut self, node: Node) -> Code {
        let mut code = Code::Yield(self.boxed(node, "body"));
        for clause in children(node).into_iter().take(LONGEST_CHAIN).rev() {
            code = match clause.kind() {
                "for_in_clause" => self.for_in(clause, code),
                "if_clause" => {
                    Code::If(self.first(clause).into(), code.into(), Code::NOTHING.into())
                }
                _ => code,
            };
        }
        Code::Collect(code.into())
    }

    fn definition(&mut self, node: Node) -> Code {
        let parameters = fields(node, "parameters").into_iter().flat_map(children);
        let names = parameters.map(|it| self.text(it.named_child(0).unwrap_or(it)));
        let mut names = Vec::from_iter(names.filter(|name| *name != "self"));
        let parameters = Vec::from_iter(names.iter().map(|name| Parameter {
            name: (*name).to_owned(),
            is_reference: false,
        }));
        let body = match node.kind() {
            "lambda" => Code::Return(self.boxed(node, "body")),
            _ => self.field(node, "body"),
        };
        // Whatever it assigns to is its own, unless it says otherwise.
        let statements = fields(node, "body").into_iter().flat_map(children);
        let shared =
            statements.filter(|it| matches!(it.kind(), "global_statement" | "nonlocal_statement"));
        names.extend(shared.flat_map(children).map(|name| self.text(name)));
        let own = body.assigned().into_iter().filter(|it| !names.contains(it));
        let declare = |name: &str| Code::Declare(name.into(), Kind::Unknown, Code::NOTHING.into());
        let declarations = Code::Other(own.map(declare).collect());
        let function = Function {
            name: self.field_text(node, "name").to_owned(),
            parameters,
            body: Code::Block(vec![declarations, body]),
            reads: None,
        };
        Code::Function(function.into())
    }
}
