//! The types, variables and functions of C, C++ and Java.

use tree_sitter::Node;

use super::{Grammar, Reader, children, fields};
use crate::infer::programs::code::{Code, Function, Kind, Parameter};

/// A hand-written reader of numbers is shorter than this, without its spaces.
const LONGEST_READER: usize = 600;

#[derive(Clone, Copy, Default)]
pub struct Type {
    kind: Kind,
    /// How many lists or maps lie around a value of that kind.
    depth: usize,
}

impl Reader<'_> {
    fn type_of(&self, node: Node) -> Type {
        let text = self.field_text(node, "type");
        let (mut kinds, mut depth) = (Vec::new(), text.matches('[').count());
        for word in text.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
            if let Some(alias) = self.aliases.get(word) {
                kinds.push(alias.kind);
                depth += alias.depth;
                continue;
            }
            kinds.push(match word {
                "vector" | "deque" | "array" | "map" | "unordered_map" | "List" | "ArrayList" => {
                    depth += 1;
                    continue;
                }
                "long" | "Long" | "int64_t" | "uint64_t" | "__int64" | "size_t" => {
                    Kind::Integer(Some(64))
                }
                "int" | "Integer" | "short" | "unsigned" | "int32_t" | "uint32_t" => {
                    Kind::Integer(Some(32))
                }
                "double" | "float" | "Double" => Kind::Real,
                "char" => Kind::Letter,
                "string" | "String" => Kind::Text,
                "ifstream" | "istringstream" | "stringstream" => Kind::Stream,
                _ => continue,
            });
        }
        // The widest decides, as in `long double` and `unsigned char`. A pair may mix any two.
        let is_mixed = text.contains(',') && kinds.iter().any(|kind| *kind != kinds[0]);
        let widest = [Kind::Real, Kind::Letter, Kind::Integer(Some(64))];
        let kind = widest.into_iter().find(|kind| kinds.contains(kind));
        let kind = kind.or(kinds.first().copied()).filter(|_| !is_mixed);
        Type {
            kind: kind.unwrap_or_default(),
            depth: depth.min(8),
        }
    }

    pub(super) fn alias(&mut self, node: Node) -> Code {
        let named = self.type_of(node);
        for name in [fields(node, "declarator"), fields(node, "name")].concat() {
            self.aliases.insert(self.text(name), named);
        }
        self.members(node)
    }

    /// The members of a struct that is defined in the type of a declaration.
    fn members(&mut self, node: Node) -> Code {
        (node.child_by_field_name("type")).map_or(Code::NOTHING, |it| self.field(it, "body"))
    }

    pub(super) fn declaration(&mut self, node: Node) -> Code {
        let mut all = vec![self.members(node)];
        for declarator in fields(node, "declarator") {
            all.push(self.variable(node, declarator));
        }
        Code::Other(all)
    }

    pub(super) fn variable(&mut self, declaration: Node, declarator: Node) -> Code {
        let Type { kind, mut depth } = self.type_of(declaration);
        let mut value = (declarator.child_by_field_name("value"))
            .or_else(|| declaration.child_by_field_name("default_value"));
        let (mut node, mut sizes, mut given) = (declarator, Vec::new(), Vec::new());
        while !node.kind().ends_with("identifier") {
            match node.kind() {
                "array_declarator" => sizes.insert(0, self.field(node, "size")),
                "pointer_declarator" => depth += 1,
                // The grammar takes `vector<int> a(n)` for a function with a parameter of type `n`.
                "function_declarator" if depth > 0 || kind == Kind::Stream => {
                    let names = fields(node, "parameters").into_iter().flat_map(children);
                    given.extend(names.map(|name| Code::Name(self.text(name).to_owned())));
                }
                "function_declarator" => return Code::NOTHING,
                "structured_binding_declarator" => {
                    let names = children(node).into_iter().map(|name| self.text(name));
                    let declare =
                        |name: &str| Code::Declare(name.into(), kind, Code::NOTHING.into());
                    return Code::Other(names.map(declare).collect());
                }
                _ => {}
            }
            let inner = (node.child_by_field_name("declarator"))
                .or_else(|| node.child_by_field_name("name"))
                .or_else(|| node.named_child(0));
            let Some(inner) = inner else {
                return Code::NOTHING;
            };
            node = inner;
        }
        if let Some(list) = value.take_if(|value| value.kind() == "argument_list") {
            given = self.all(list);
        }
        let is_array = depth + sizes.len() > 0;
        let value = match value.map(|value| self.code(value)) {
            // Such a list only clears the array.
            Some(Code::Tuple(values)) if is_array && values.len() < 2 => None,
            Some(Code::Text(text)) if text.is_empty() => None,
            value => value,
        };
        let value = value.unwrap_or_else(|| match is_array {
            true => {
                let dimensions = sizes.len() + depth;
                sizes.extend(given.drain(..).take(1));
                sizes.resize(dimensions, Code::NOTHING);
                Code::Array(kind, sizes)
            }
            false if given.len() == 1 => given.remove(0),
            false => Code::Other(given),
        });
        Code::Declare(self.text(node).to_owned(), kind, value.into())
    }

    /// `new int[n]`, or `new Scanner(System.in)`, which becomes a call of `Scanner`.
    pub(super) fn creation(&mut self, node: Node) -> Code {
        let Type { kind, depth } = self.type_of(node);
        let dimensions = [fields(node, "dimensions"), fields(node, "declarator")].concat();
        if node.child_by_field_name("value").is_some() {
            return self.field(node, "value");
        }
        if dimensions.len() + depth > 0 {
            let mut sizes = Vec::from_iter(dimensions.iter().map(|size| self.first(*size)));
            sizes.resize(dimensions.len() + depth, Code::NOTHING);
            return Code::Array(kind, sizes);
        }
        let name = self.field_text(node, "type").rsplit('.').next();
        Code::call(name.unwrap_or_default(), self.arguments(node))
    }

    pub(super) fn function(&mut self, node: Node) -> Code {
        let mut head = node;
        while head.child_by_field_name("parameters").is_none()
            && let Some(inner) = (head.child_by_field_name("declarator"))
                .or_else(|| head.named_child(0).filter(|_| head != node))
        {
            head = inner;
        }
        let name = match self.grammar {
            Grammar::Java => self.field_text(head, "name"),
            _ => self.field_text(head, "declarator"),
        };
        let parameters = fields(head, "parameters").into_iter().flat_map(children);
        let parameters = Vec::from_iter(parameters.filter_map(|parameter| {
            let text = [
                self.field_text(parameter, "declarator"),
                self.field_text(parameter, "name"),
            ]
            .concat();
            let name = text
                .split(['&', '*', '[', ' '])
                .find(|word| !word.is_empty());
            Some(Parameter {
                name: name?.to_owned(),
                is_reference: text.contains(['&', '*']),
            })
        }));
        let body: String = self.field_text(node, "body").split_whitespace().collect();
        let has = |parts: &[&str]| parts.iter().any(|part| body.contains(part));
        let builds_number = has(&["*10", "10*", "*=10", "<<3"])
            && has(&["'0'", "48", "&15"])
            && has(&["getc", "gc(", "nc(", "get(", "read", "Byte(", "buf"])
            && !has(&["print", "cout", "scanf", "cin>>"])
            && parameters.len() <= 1
            && body.len() < LONGEST_READER;
        let reads_all = parameters.iter().any(|it| it.name == "...") && has(&["cin", "read("]);
        let is_reader = name != "main" && (builds_number || reads_all);
        let function = Function {
            name: name.rsplit("::").next().unwrap_or(name).trim().to_owned(),
            reads: is_reader.then(|| self.type_of(node).kind),
            parameters,
            body: self.field(node, "body"),
        };
        Code::Function(function.into())
    }
}
