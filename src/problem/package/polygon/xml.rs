//! XML elements that have their position, so that an error can point at them.

use std::ops::RangeInclusive;
use std::path::Path;

use roxmltree::{Document, Node};

use crate::error::{Error, Result};
use crate::problem::package::programs::unsupported;

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    path: &'a Path,
}

/// A DTD is refused, so there is no entity to expand.
pub(super) fn parse<'a>(text: &'a str, path: &Path) -> Result<Document<'a>> {
    Document::parse(text).map_err(|fault| {
        let (cause, start) = match fault {
            roxmltree::Error::DtdDetected => ("it has a DTD".to_owned(), text.find("<!DOCTYPE")),
            _ => (fault.to_string(), offset_of(fault.pos(), text)),
        };
        let start = start.unwrap_or(0);
        let error = Error::new(format!("this is not a package's XML: {cause}"));
        error
            .at(path, text, start..start)
            .help("correct it, or download the package again")
    })
}

fn offset_of(place: roxmltree::TextPos, text: &str) -> Option<usize> {
    let earlier = text
        .split_inclusive('\n')
        .take((place.row as usize).saturating_sub(1));
    let start: usize = earlier.map(str::len).sum();
    let mut characters = text[start..].char_indices();
    Some(start + characters.nth((place.col as usize).saturating_sub(1))?.0)
}

impl<'a> Element<'a> {
    pub fn root(document: &'a Document<'a>, path: &'a Path) -> Self {
        Self {
            node: document.root_element(),
            path,
        }
    }

    pub fn name(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn blame(self, error: Error) -> Error {
        error.at(
            self.path,
            self.node.document().input_text(),
            self.node.range(),
        )
    }

    pub fn unsupported(self, what: impl std::fmt::Display) -> Error {
        self.blame(unsupported(what))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        (self.node.children().filter(Node::is_element)).map(move |node| Self { node, ..self })
    }

    /// The elements at a path such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |found, name| {
            let children = found.into_iter().flat_map(Self::children);
            children.filter(|child| child.name() == name).collect()
        })
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    pub fn child(self, path: &str) -> Result<Self> {
        self.first(path)
            .ok_or_else(|| self.lacks(&format!("<{path}>")))
    }

    /// An empty one counts as absent.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn required(self, name: &str) -> Result<&'a str> {
        self.attribute(name)
            .ok_or_else(|| self.lacks(&format!("`{name}`")))
    }

    fn lacks(self, what: &str) -> Error {
        let error = Error::new(format!("<{}> has no {what}", self.name()));
        self.blame(error.help("add it, or download the package again"))
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub fn number(self, range: RangeInclusive<u64>) -> Result<u64> {
        let number = self.text().parse().ok().filter(|it| range.contains(it));
        number.ok_or_else(|| {
            let (name, least, most) = (self.name(), range.start(), range.end());
            self.blame(Error::new(format!(
                "<{name}> must be a whole number from {least} to {most}"
            )))
        })
    }

    pub fn points(self) -> Result<Option<f64>> {
        let parse = |text: &str| {
            let points = text.parse().ok().filter(|it| (0.0..=1e15).contains(it));
            points.ok_or_else(|| {
                self.blame(Error::new("`points` must be a number, and not negative"))
            })
        };
        self.attribute("points").map(parse).transpose()
    }
}
