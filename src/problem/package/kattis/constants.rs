//! Replaces the `{{name}}` sequences in a package's programs and group files.

use std::collections::BTreeMap;

use memchr::memmem;

use super::yaml::Node;
use crate::error::Result;

/// These limits keep replacement from making a file more than a few dozen times longer.
const LONGEST_VALUE: usize = 256;
const LONGEST_NAME: usize = 128;

#[derive(Default)]
pub(super) struct Constants(BTreeMap<Vec<u8>, String>);

impl Constants {
    pub fn read(node: Option<Node>) -> Result<Self> {
        let mut constants = Self::default();
        for constant in node.map_or(Ok(Vec::new()), Node::entries)? {
            let name = constant.key();
            let mut value = constant;
            if constant.is_map() {
                for variant in constant.entries()? {
                    constants.define(format!("{name}.{}", variant.key()), variant)?;
                }
                value =
                    (constant.get("value")).ok_or_else(|| constant.must_be("given a `value`"))?;
            }
            constants.define(format!("{name}.value"), value)?;
            constants.define(name.to_owned(), value)?;
        }
        Ok(constants)
    }

    fn define(&mut self, name: String, value: Node) -> Result<()> {
        if value.text()?.len() > LONGEST_VALUE || name.len() > LONGEST_NAME {
            return Err(value.must_be("shorter, to be a constant"));
        }
        self.0.insert(name.into(), value.text()?.to_owned());
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn replace_in(&self, mut text: &[u8]) -> Vec<u8> {
        let mut replaced = Vec::new();
        while let Some(start) = memmem::find(text, b"{{") {
            let rest = &text[start + 2..];
            let end = memmem::find(&rest[..rest.len().min(LONGEST_NAME + 2)], b"}}");
            match end.and_then(|end| Some((end, self.0.get(&rest[..end])?))) {
                Some((end, value)) => {
                    replaced.extend([&text[..start], value.as_bytes()].concat());
                    text = &rest[end + 2..];
                }
                None => {
                    replaced.extend(&text[..=start]);
                    text = &text[start + 1..];
                }
            }
        }
        replaced.extend(text);
        replaced
    }
}
