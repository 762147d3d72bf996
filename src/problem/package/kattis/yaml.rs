//! YAML as a tree in which every value has its position, so that an error can point at it.

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, MessageFormatter, Spanned, UserMessageFormatter};

use crate::error::{Error, Result};
use crate::problem::package::programs::unsupported;
use crate::text::suggest;

pub(super) struct Document {
    path: PathBuf,
    text: String,
    root: Spanned<Value>,
}

enum Value {
    Null,
    Text(String),
    /// A number or a boolean. Its spelling is in the document.
    Plain,
    List(Vec<Spanned<Value>>),
    Map(Vec<(Spanned<String>, Spanned<Value>)>),
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    document: &'a Document,
    key: Option<&'a Spanned<String>>,
    value: &'a Spanned<Value>,
}

impl Document {
    /// The parser's default budget bounds depth and the expansion of aliases.
    pub fn parse(path: PathBuf, text: String) -> Result<Self> {
        match serde_saphyr::from_str(&text) {
            Ok(root) => Ok(Self { path, text, root }),
            Err(fault) => {
                let cause = UserMessageFormatter.format_message(fault.without_snippet());
                let span = fault.location().map_or(0..0, |at| span_of(at, &text));
                let error = Error::new(format!("this is not valid YAML: {cause}"));
                Err(error.at(&path, &text, span).help("correct the file"))
            }
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node {
            document: self,
            key: None,
            value: &self.root,
        }
    }
}

fn span_of(location: Location, text: &str) -> Range<usize> {
    let span = location.span();
    if let (Some(start), Some(length)) = (span.byte_offset(), span.byte_len()) {
        return start as usize..(start + length) as usize;
    }
    let mut starts = text.char_indices().map(|(at, _)| at);
    let start = starts.nth(span.offset() as usize).unwrap_or(text.len());
    start..start
}

impl<'a> Node<'a> {
    pub fn key(self) -> &'a str {
        self.key.map_or("", |key| &key.value)
    }

    /// Points `error` at this value, or at its key where the value may take many lines.
    pub fn blame(self, error: Error) -> Error {
        match self.value.value {
            Value::Text(_) | Value::Plain => self.point(error, self.value.referenced),
            _ => self.blame_key(error),
        }
    }

    pub fn blame_key(self, error: Error) -> Error {
        self.point(
            error,
            self.key.map_or(self.value.referenced, |k| k.referenced),
        )
    }

    fn point(self, error: Error, location: Location) -> Error {
        let Document { path, text, .. } = self.document;
        error.at(path, text, span_of(location, text))
    }

    pub fn unsupported(self, what: impl fmt::Display) -> Error {
        self.blame(unsupported(what))
    }

    pub fn must_be(self, what: &str) -> Error {
        let subject = (self.key).map_or("the file".to_owned(), |key| format!("`{}`", key.value));
        self.blame(Error::new(format!("{subject} must be {what}")))
    }

    pub fn unknown(self, word: &str, known: &[&str]) -> Error {
        let error = Error::new(format!("unknown value `{word}` for `{}`", self.key()));
        self.blame(error.help(suggest(word, known)))
    }

    pub fn is_map(self) -> bool {
        matches!(self.value.value, Value::Map(_))
    }

    /// A key with no value counts as absent.
    pub fn get(self, key: &str) -> Option<Self> {
        let mut entries = self.entries().ok()?.into_iter();
        entries.find(|entry| entry.key() == key && !matches!(entry.value.value, Value::Null))
    }

    pub fn entries(self) -> Result<Vec<Self>> {
        let entry = |(key, value): &'a (_, _)| Self {
            key: Some(key),
            value,
            ..self
        };
        match &self.value.value {
            Value::Map(entries) => Ok(entries.iter().map(entry).collect()),
            Value::Null => Ok(Vec::new()),
            _ => Err(self.must_be("a map of keys to values")),
        }
    }

    /// Refuses unknown keys. Each item of `known` is a list of keys, separated by spaces.
    pub fn allow_only(self, known: &[&str]) -> Result<Self> {
        let known: Vec<&str> = known.iter().flat_map(|keys| keys.split(' ')).collect();
        match (self.entries()?.into_iter()).find(|entry| !known.contains(&entry.key())) {
            Some(entry) => {
                let error = Error::new(format!("unknown key `{}`", entry.key()));
                Err(entry.blame_key(error.help(suggest(entry.key(), &known))))
            }
            None => Ok(self),
        }
    }

    /// A list's items. Anything else is a list of one.
    pub fn items(self) -> Vec<Self> {
        match &self.value.value {
            Value::List(items) => items.iter().map(|value| Self { value, ..self }).collect(),
            _ => vec![self],
        }
    }

    pub fn text(self) -> Result<&'a str> {
        let source = &self.document.text;
        let text = match &self.value.value {
            Value::Text(text) => Some(text.as_str()),
            Value::Plain => source.get(span_of(self.value.defined, source)),
            _ => None,
        };
        text.ok_or_else(|| self.must_be("a single value"))
    }

    /// A list's items, or the words of one string.
    pub fn words(self) -> Result<Vec<String>> {
        match &self.value.value {
            Value::List(_) => (self.items().iter().map(|item| Ok(item.text()?.into()))).collect(),
            _ => Ok(self.text()?.split_whitespace().map(Into::into).collect()),
        }
    }

    pub fn one_of(self, known: &[&str]) -> Result<&'a str> {
        let text = self.text()?;
        (known.contains(&text).then_some(text)).ok_or_else(|| self.unknown(text, known))
    }

    pub fn number(self, range: RangeInclusive<f64>) -> Result<f64> {
        let number = self.text().ok().and_then(|text| text.parse().ok());
        (number.filter(|number| range.contains(number))).ok_or_else(|| {
            self.must_be(&format!(
                "a number from {} to {}",
                range.start(),
                range.end()
            ))
        })
    }

    pub fn number_at(self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        self.get(key).map(|node| node.number(range)).transpose()
    }

    pub fn is_true(self) -> Result<bool> {
        match self.text()?.to_ascii_lowercase().as_str() {
            "true" | "yes" => Ok(true),
            "false" | "no" => Ok(false),
            _ => Err(self.must_be("true or false")),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value, a list or a map")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Value, E> {
        Ok(Value::Plain)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Value, E> {
        Ok(Value::Plain)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Value, E> {
        Ok(Value::Plain)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Value, E> {
        Ok(Value::Plain)
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Value::Map)
    }
}
