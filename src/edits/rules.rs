//! Which edits each kind of syntax node gets.

use std::ops::Range;

use tree_sitter::Node;

use super::Edit;
use super::Kind::{self, *};
use crate::syntax::Grammar;

const OPERATORS: [(&str, &str, Kind); 15] = [
    ("<", "<=", Comparison),
    ("<=", "<", Comparison),
    (">", ">=", Comparison),
    (">=", ">", Comparison),
    ("==", ">=", Comparison),
    ("==", "<=", Comparison),
    ("!=", ">", Comparison),
    ("&&", "||", OtherOperation),
    ("||", "&&", OtherOperation),
    ("and", "or", OtherOperation),
    ("or", "and", OtherOperation),
    ("+", "-", OtherOperation),
    ("-", "+", OtherOperation),
    ("+=", "=", OtherOperation),
    ("//", "/", NarrowType),
];

const TYPES: [(&str, &str); 10] = [
    ("long long", "int"),
    ("long long int", "int"),
    ("long", "int"),
    ("int64_t", "int"),
    ("ll", "int"),
    ("unsigned long long", "unsigned"),
    ("uint64_t", "unsigned"),
    ("__int128", "long long"),
    ("long double", "float"),
    ("double", "float"),
];

/// A function, and what is called in its place.
const CALLS: [(&str, &str, Kind); 7] = [
    ("min", "max", OtherOperation),
    ("max", "min", OtherOperation),
    ("abs", "", DroppedStatement),
    ("sorted", "list", DroppedStatement),
    ("lower_bound", "upper_bound", Comparison),
    ("upper_bound", "lower_bound", Comparison),
    ("bisect_left", "bisect_right", Comparison),
];

/// A statement with one of these only reads, prints or sets up, so no test is needed to miss it.
const PLUMBING: [&str; 12] = [
    "cin",
    "cout",
    "cerr",
    "scanf",
    "printf",
    "puts",
    "sync_with_stdio",
    "input",
    "print",
    "stdin",
    "stdout",
    "System",
];

pub(super) struct Rules<'a> {
    pub source: &'a str,
    pub grammar: Grammar,
}

fn edit(kind: Kind, range: Range<usize>, new: impl Into<String>) -> Edit {
    let new = new.into();
    Edit { kind, range, new }
}

fn after(node: Node) -> Range<usize> {
    node.end_byte()..node.end_byte()
}

impl Rules<'_> {
    fn text(&self, node: Node) -> &str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn either<'t>(&self, python: &'t str, others: &'t str) -> &'t str {
        match self.grammar {
            Grammar::Python => python,
            Grammar::Cpp | Grammar::Java => others,
        }
    }

    /// Checks, and code that is only for the author's machine.
    pub fn is_left_alone(&self, node: Node) -> bool {
        let text = self.text(node);
        match node.kind() {
            "assert_statement" | "preproc_ifdef" => true,
            "expression_statement" => {
                text.starts_with("assert") || text.starts_with("cerr") || text.contains(".tie(")
            }
            "comparison_operator" => text.contains("__name__"),
            _ => false,
        }
    }

    pub fn edits_at(&self, node: Node) -> Vec<Edit> {
        let (text, whole) = (self.text(node), node.byte_range());
        match node.kind() {
            "binary_expression"
            | "binary_operator"
            | "comparison_operator"
            | "boolean_operator"
            | "assignment_expression"
            | "augmented_assignment" => self.of_operation(node),
            "number_literal" | "integer" | "float" | "decimal_integer_literal" => {
                of_number(text, whole)
            }
            "sized_type_specifier"
            | "primitive_type"
            | "type_identifier"
            | "integral_type"
            | "floating_point_type"
            | "preproc_arg" => {
                let text = text.trim_end();
                let narrower = TYPES.iter().filter(|(wide, _)| *wide == text);
                let own = whole.start..whole.start + text.len();
                let types = narrower.map(|(_, narrow)| edit(NarrowType, own.clone(), *narrow));
                types.chain(of_number(text, own.clone())).collect()
            }
            "if_statement" | "elif_clause" => Vec::from_iter(self.without_branch(node)),
            "break_statement" | "continue_statement" => {
                vec![edit(DroppedBranch, whole, self.either("pass", ";"))]
            }
            "call" | "call_expression" | "method_invocation" => self.of_call(node),
            "array_declarator" => {
                let size = node
                    .child_by_field_name("size")
                    .filter(|it| it.kind() != "number_literal");
                Vec::from_iter(size.map(|it| {
                    edit(
                        SmallerConstant,
                        it.byte_range(),
                        format!("({}) / 2", self.text(it)),
                    )
                }))
            }
            "expression_statement" if self.may_be_forgotten(node) => {
                vec![edit(DroppedStatement, whole, self.either("pass", ";"))]
            }
            _ => Vec::new(),
        }
    }

    fn of_operation(&self, node: Node) -> Vec<Edit> {
        let parts = Vec::from_iter(node.children(&mut node.walk()));
        let mut edits = Vec::new();
        for part in parts.windows(3).filter(|it| !it[1].is_named()) {
            let (left, operator, right) = (part[0], self.text(part[1]), part[2]);
            let others = OPERATORS.iter().filter(|(old, ..)| *old == operator);
            edits.extend(others.map(|&(_, new, kind)| edit(kind, part[1].byte_range(), new)));
            let (rest, start) = (
                left.end_byte()..right.end_byte(),
                left.start_byte()..right.start_byte(),
            );
            let is_modulus = || match self.text(right).parse::<u64>() {
                Ok(number) => number >= 1000,
                Err(_) => true,
            };
            let ends_loop = node.parent().is_some_and(|it| it.kind() == "for_statement");
            match operator {
                "+" | "-" if self.text(right) == "1" => edits.push(edit(OffByOne, rest, "")),
                "%" if is_modulus() && left.kind() != "string" => {
                    edits.push(edit(DroppedModulus, rest, ""))
                }
                "%=" if is_modulus() => edits.push(edit(DroppedModulus, rest, " += 0")),
                "&&" | "||" | "and" | "or" => {
                    edits.extend([rest, start].map(|it| edit(DroppedBranch, it, "")))
                }
                "<" if ends_loop => edits.push(edit(OffByOne, after(right), " - 1")),
                _ => {}
            }
        }
        edits
    }

    fn without_branch(&self, node: Node) -> Option<Edit> {
        let condition = node.child_by_field_name("condition")?;
        let never = match self.grammar {
            Grammar::Cpp => "(0)",
            Grammar::Java => "(false)",
            Grammar::Python => "(False)",
        };
        (!self.is_left_alone(condition)).then(|| edit(DroppedBranch, condition.byte_range(), never))
    }

    fn of_call(&self, node: Node) -> Vec<Edit> {
        let Some(function) = node
            .child_by_field_name("function")
            .or(node.child_by_field_name("name"))
        else {
            return Vec::new();
        };
        let (whole, end) = (self.text(function), function.end_byte());
        let name = whole.rsplit(['.', ':']).next().unwrap_or(whole);
        let others = CALLS
            .iter()
            .filter(|(old, new, _)| *old == name && (!new.is_empty() || name == whole));
        let mut edits =
            Vec::from_iter(others.map(|&(_, new, kind)| edit(kind, end - name.len()..end, new)));
        if whole == "range"
            && let Some(arguments) = node.child_by_field_name("arguments")
        {
            let stop = arguments
                .named_children(&mut arguments.walk())
                .take(2)
                .last();
            edits.extend(stop.map(|it| edit(OffByOne, after(it), " - 1")));
        }
        edits
    }

    fn may_be_forgotten(&self, statement: Node) -> bool {
        let mut words = self
            .text(statement)
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        let (Some(inner), Some(block)) = (statement.named_child(0), statement.parent()) else {
            return false;
        };
        // Outside any branch or loop, Python's `x = 0` is a declaration, and nothing runs without it.
        let is_outermost = block
            .parent()
            .is_none_or(|it| it.kind() == "function_definition");
        let is_declaration = inner.kind() == "assignment" && is_outermost;
        !is_declaration && inner.kind() != "string" && !words.any(|word| PLUMBING.contains(&word))
    }
}

fn of_number(text: &str, whole: Range<usize>) -> Vec<Edit> {
    let digits = text.trim_end_matches(['l', 'L']);
    let Ok(value) = digits.replace(['_', '\''], "").parse::<f64>() else {
        return Vec::new();
    };
    let is_modulus = [1e9 + 7.0, 1e9 + 9.0, 998_244_353.0].contains(&value);
    let (number, to) = (value as u64, |kind, new: u64| {
        edit(kind, whole.clone(), new.to_string())
    });
    let mut edits = match number {
        _ if value.fract() != 0.0 || !value.is_finite() || value < 0.0 || is_modulus => Vec::new(),
        0 => vec![to(OffByOne, 1)],
        1..100 => vec![to(OffByOne, number - 1), to(OffByOne, number + 1)],
        100..10_000_000_000 => vec![to(SmallerConstant, number / 2), to(OffByOne, number - 1)],
        _ => vec![to(SmallerConstant, 1_000_000_000)],
    };
    if digits != text {
        edits.push(edit(NarrowType, whole, digits));
    }
    edits
}
