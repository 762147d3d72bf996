//! The statements and expressions of C, C++ and Java, whose grammars name most nodes alike.

use tree_sitter::Node;

use super::literals::{number, unquoted};
use super::{Reader, children, fields, switch};
use crate::infer::programs::code::Code;

impl Reader<'_> {
    pub(super) fn braces(&mut self, node: Node) -> Code {
        match node.kind() {
            "compound_statement" | "block" | "constructor_body" => Code::Block(self.all(node)),
            "expression_statement" | "parenthesized_expression" | "else_clause" => self.first(node),
            "condition_clause" => self.field(node, "value"),
            "if_statement" | "conditional_expression" | "ternary_expression" => Code::If(
                self.boxed(node, "condition"),
                self.boxed(node, "consequence"),
                self.boxed(node, "alternative"),
            ),
            "while_statement" => {
                Code::While(self.boxed(node, "condition"), self.boxed(node, "body"))
            }
            "do_statement" => {
                let body = vec![self.field(node, "body"), self.field(node, "condition")];
                Code::While(Code::NOTHING.into(), Code::Block(body).into())
            }
            "for_statement" => self.for_loop(node),
            "for_range_loop" | "enhanced_for_statement" => self.range_loop(node),
            "switch_statement" | "switch_expression" => self.switch(node),
            "return_statement" => Code::Return(self.first(node).into()),
            "break_statement" | "continue_statement" => Code::Leave,
            "catch_clause" | "sizeof_expression" | "import_declaration" => Code::NOTHING,
            "declaration" | "local_variable_declaration" => self.declaration(node),
            "field_declaration" => Code::Member(self.declaration(node).into()),
            "resource" => self.variable(node, node),
            "type_definition" | "alias_declaration" => self.alias(node),
            "function_definition"
            | "method_declaration"
            | "constructor_declaration"
            | "lambda_expression" => self.function(node),
            _ => self.expression(node),
        }
    }

    fn expression(&mut self, node: Node) -> Code {
        let text = self.text(node);
        match node.kind() {
            "identifier" | "field_identifier" => Code::Name(text.to_owned()),
            "qualified_identifier" | "template_function" => self.field(node, "name"),
            "number_literal"
            | "decimal_integer_literal"
            | "hex_integer_literal"
            | "decimal_floating_point_literal" => number(&text.replace(' ', "")),
            "true" => Code::Number(1),
            "false" => Code::Number(0),
            "char_literal" | "character_literal" => {
                Code::Number(unquoted(text).chars().next().map_or(0, u32::from).into())
            }
            "string_literal" => Code::Text(unquoted(text)),
            "concatenated_string" => {
                let parts = children(node).into_iter();
                Code::Text(parts.map(|part| unquoted(self.text(part))).collect())
            }
            "initializer_list" | "array_initializer" => Code::Tuple(self.all(node)),
            "cast_expression" => self.field(node, "value"),
            "pointer_expression" => self.field(node, "argument"),
            "field_expression" | "field_access" => {
                let name = self.field_text(node, "field").to_owned();
                Code::Field(self.first(node).into(), name)
            }
            "subscript_expression" => {
                let index = node.child_by_field_name("indices");
                let index = index.map_or(Code::NOTHING, |list| self.first(list));
                Code::Index(self.boxed(node, "argument"), index.into())
            }
            "array_access" => Code::Index(self.boxed(node, "array"), self.boxed(node, "index")),
            "binary_expression" => self.binary(node),
            "comma_expression" => {
                let left = self.field(node, "left");
                Code::binary(",", left, self.field(node, "right"))
            }
            "unary_expression" => self.unary(node),
            "update_expression" => Code::Increase {
                target: self.first(node).into(),
                by: match text.starts_with("++") || text.ends_with("++") {
                    true => 1,
                    false => -1,
                },
                is_postfix: text.ends_with(['+', '-']),
            },
            "assignment_expression" => {
                let (target, value) = (self.field(node, "left"), self.field(node, "right"));
                Code::assign(self.field_text(node, "operator"), target, value)
            }
            "call_expression" => Self::call(self.field(node, "function"), self.arguments(node)),
            "method_invocation" => Code::Call {
                object: (node.child_by_field_name("object")).map(|it| self.code(it).into()),
                name: self.field_text(node, "name").to_owned(),
                arguments: self.arguments(node),
            },
            "object_creation_expression" | "array_creation_expression" | "new_expression" => {
                self.creation(node)
            }
            _ => Code::Other(self.all(node)),
        }
    }

    pub(super) fn arguments(&mut self, node: Node) -> Vec<Code> {
        (node.child_by_field_name("arguments")).map_or(Vec::new(), |list| self.all(list))
    }

    fn for_loop(&mut self, node: Node) -> Code {
        let mut all = self.each(&[fields(node, "initializer"), fields(node, "init")].concat());
        let body = self.each(&[fields(node, "body"), fields(node, "update")].concat());
        all.push(Code::While(
            self.boxed(node, "condition"),
            Code::Block(body).into(),
        ));
        Code::Block(all)
    }

    fn range_loop(&mut self, node: Node) -> Code {
        let (variable, list) = match node.child_by_field_name("declarator") {
            Some(declarator) => (self.text(declarator), "right"),
            None => (self.field_text(node, "name"), "value"),
        };
        let names = variable.split(['&', '[', ']', ',', ' ']);
        let names = names.filter(|name| !name.is_empty());
        let mut names = Vec::from_iter(names.map(|name| Code::Name(name.to_owned())));
        let variable = match names.len() {
            1 => names.remove(0),
            _ => Code::Tuple(names),
        };
        let list = self.boxed(node, list);
        Code::Each(variable.into(), list, self.boxed(node, "body"))
    }

    fn switch(&mut self, node: Node) -> Code {
        let (mut cases, mut labels) = (Vec::new(), Vec::new());
        for case in fields(node, "body").into_iter().flat_map(children) {
            let (value, mut body) = (case.child_by_field_name("value"), Vec::new());
            for part in children(case) {
                match part.kind() {
                    "switch_label" => labels.extend(self.all(part)),
                    _ if Some(part) == value => labels.push(self.code(part)),
                    "break_statement" => body.push(Code::NOTHING),
                    _ => body.push(self.code(part)),
                }
            }
            // A case without statements shares those of the next.
            if !body.is_empty() {
                cases.push((std::mem::take(&mut labels), Code::Block(body)));
            }
        }
        switch(self.field(node, "condition"), cases)
    }
}
