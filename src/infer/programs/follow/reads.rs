//! The ways in which programs take something from their input.

use super::Follower;
use super::values::{Place, Value};
use crate::infer::programs::code::{Code, Kind};
use crate::infer::programs::layout::{Read, Step, Unit};
use crate::infer::programs::sum::{ReadId, Sum, Term};

impl Follower {
    pub(super) fn read(&mut self, unit: Unit, kind: Kind) -> Value {
        let read = self.layout.reads.len();
        self.layout.reads.push(Read {
            unit,
            kind,
            ..Read::default()
        });
        self.layout.steps.push(Step::Read(read));
        match kind {
            Kind::Text => Value::Word(read),
            Kind::Letter => Value::of(Term::Letter(read, Some(0))),
            _ => Value::of(Term::Value(read)),
        }
    }

    pub(super) fn read_token(&mut self, kind: Kind) -> Value {
        match kind {
            Kind::Integer(_) | Kind::Real => self.read(Unit::Number, kind),
            Kind::Letter => {
                self.layout.steps.push(Step::SkipSpaces);
                self.read(Unit::Letters(1), kind)
            }
            _ => self.read(Unit::Token, kind),
        }
    }

    /// A list of the next `count` tokens, or of all that are left.
    pub(super) fn remaining(&mut self, tokens: &Value, count: Option<Sum>) -> Value {
        let mut element = None;
        self.repeat(count.clone(), &[], |this, _| {
            element = Some(this.at(tokens, &Value::Unknown))
        });
        self.new_array(Kind::Unknown, count, element)
    }

    /// `cin >> target`
    pub(super) fn extract(&mut self, target: &Code) {
        if matches!(target, Code::Name(name) if name == "ws") {
            return self.layout.steps.push(Step::SkipSpaces);
        }
        let place = self.place(target);
        match (self.load(place), self.kind_at(place)) {
            (Value::Array(_), Kind::Letter) => self.read_text(place, Unit::Token),
            (list @ Value::Array(array), kind) => {
                let count = self.length(&list).sum();
                self.repeat(count, &[], |this, _| {
                    let value = this.read_token(kind);
                    this.store(Place::Element(array, None), value);
                });
            }
            (_, kind) => {
                let value = self.read_token(kind);
                self.store(place, value);
            }
        }
    }

    /// Reads a word or a line into a string, or into an array of characters.
    pub(super) fn read_text(&mut self, place: Place, unit: Unit) {
        let (read, word) = (self.layout.reads.len(), self.read(unit, Kind::Text));
        let array = match (self.load(place), place) {
            (Value::Array(array), _) => array,
            (_, Place::Element(array, _)) if self.arrays[array].kind == Kind::Letter => array,
            _ => return self.store(place, word),
        };
        if let Some(size) = self.arrays[array].size.as_ref().and_then(Sum::as_constant) {
            self.note_at_most(&Term::Length(read).into(), size - 1);
        }
        self.arrays[array].element = None;
        self.store(
            Place::Element(array, None),
            Value::of(Term::Letter(read, None)),
        );
    }

    /// `scanf`, from its format on.
    pub(super) fn scan(&mut self, arguments: &[Code]) {
        let Some(Value::Text(format)) = arguments.first().map(|format| self.value(format)) else {
            return;
        };
        let (mut targets, mut rest) = (arguments[1..].iter(), &*format);
        while let Some(first) = rest.chars().next() {
            rest = &rest[first.len_utf8()..];
            if first != '%' {
                self.layout.steps.push(match first.is_whitespace() {
                    true => Step::SkipSpaces,
                    false => Step::Skip(first),
                });
                continue;
            }
            let Some(end) = rest.find(|letter| "diuxfegsc[".contains(letter)) else {
                return;
            };
            let (flags, conversion) = (&rest[..end], &rest[end..=end]);
            let end = if conversion == "[" {
                rest.find(']')
            } else {
                Some(end)
            };
            rest = end.map_or("", |end| &rest[end + 1..]);
            let target = (!flags.starts_with('*')).then(|| targets.next()).flatten();
            let place = target.map_or(Place::Nowhere, |target| self.place(target));
            self.convert(flags, conversion, place);
        }
    }

    /// One conversion of a format, such as `%lld`.
    fn convert(&mut self, flags: &str, conversion: &str, mut place: Place) {
        let bits = if flags.contains(['l', 'L', 'I']) {
            64
        } else {
            32
        };
        let value = match (conversion, flags.parse::<usize>()) {
            ("s" | "x", _) => return self.read_text(place, Unit::Token),
            ("[", _) => return self.read_text(place, Unit::Line),
            ("c", _) => self.read(Unit::Letters(1), Kind::Letter),
            ("f" | "e" | "g", _) => self.read_token(Kind::Real),
            (_, Ok(width)) => {
                self.layout.steps.push(Step::SkipSpaces);
                self.read(Unit::Letters(width), Kind::Unknown)
            }
            _ => self.read_token(Kind::Integer(Some(bits))),
        };
        if let Value::Array(array) = self.load(place) {
            place = Place::Element(array, Some(0));
        }
        self.store(place, value);
    }

    /// A line goes to a `StringTokenizer` or a `stringstream`, whose reads take its place.
    pub(super) fn tokenize(&mut self, line: &Value) {
        if let Some(read) = self.word(line).map(|read| &mut self.layout.reads[read])
            && read.unit == Unit::Line
        {
            read.unit = Unit::Nothing;
        }
    }

    pub(super) fn split(&mut self, text: &Value) -> Value {
        match *text {
            Value::Input => Value::Tokens(Kind::Text),
            Value::Word(read)
                if matches!(self.layout.reads[read].unit, Unit::Line | Unit::Fields) =>
            {
                let line = &mut self.layout.reads[read];
                (line.unit, line.name) = (Unit::Fields, None);
                Value::Fields(read, 0)
            }
            _ => Value::Unknown,
        }
    }

    pub(super) fn is_fields(&self, read: ReadId) -> bool {
        self.layout.reads[read].unit == Unit::Fields
    }

    /// The read of one token of a line that was split.
    pub(super) fn part(&mut self, line: ReadId, place: usize) -> ReadId {
        let reads = &mut self.layout.reads;
        while reads[line].parts.len() <= place {
            let (part, kind) = (reads.len(), reads[line].kind);
            reads[line].parts.push(part);
            reads.push(Read {
                kind,
                ..Read::default()
            });
        }
        reads[line].parts[place]
    }

    /// `int(text)`, `Long.parseLong(text)` and the like.
    pub(super) fn parse(&mut self, text: &Value, kind: Kind) -> Value {
        if let Some(Term::Letter(read, _)) = text.sum().and_then(|sum| sum.shifted()) {
            self.layout.reads[read].alphabets.insert('0');
            return Value::Unknown;
        }
        match (self.word(text), text) {
            (Some(read), _) => {
                self.layout.reads[read].kind = kind;
                Value::of(Term::Value(read))
            }
            (None, Value::Number(_)) => text.clone(),
            _ => Value::Unknown,
        }
    }
}
