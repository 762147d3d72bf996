//! A compile command as the compiler will read it: its `@files` opened, and its search folders.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::sys::RealPath;

/// How one kind of search folder is given.
pub(super) struct Search {
    flags: &'static str,
    variables: &'static str,
}

pub(super) const HEADERS: Search = Search {
    flags: "-I -iquote -isystem -idirafter --include-directory",
    variables: "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH",
};
pub(super) const LIBRARIES: Search = Search {
    flags: "-L --library-path --library-directory",
    variables: "LIBRARY_PATH",
};
pub(super) const CLASSES: Search = Search {
    flags: "-cp -classpath --class-path -sourcepath --source-path --module-path -processorpath \
        --processor-path",
    variables: "CLASSPATH",
};

pub(super) struct Arguments<'a> {
    /// The command's words. A word that contains others, such as `-Wl,a,b`, is followed by its
    /// parts.
    pub words: Vec<String>,
    /// Where the command runs.
    folder: &'a Path,
    opened: BTreeSet<PathBuf>,
}

impl<'a> Arguments<'a> {
    pub fn of(words: impl IntoIterator<Item = impl AsRef<str>>, folder: &'a Path) -> Self {
        let mut arguments = Self {
            words: Vec::new(),
            folder,
            opened: BTreeSet::new(),
        };
        for word in words {
            arguments.add(word.as_ref());
        }
        arguments
    }

    fn add(&mut self, word: &str) {
        self.words.push(word.to_owned());
        let mut inner = (word.strip_prefix('@')).map_or(Vec::new(), |name| self.open(name));
        if word.contains(char::is_whitespace) {
            inner.extend(split(word));
        } else if let Some(list) = word.strip_prefix("-Wl,") {
            inner.extend(list.split(',').map(str::to_owned));
        }
        for part in inner.iter().filter(|part| *part != word) {
            self.add(part);
        }
    }

    /// Each file is opened once, since files may name each other.
    fn open(&mut self, name: &str) -> Vec<String> {
        let bytes = (self.folder.join(name).real_path().ok())
            .filter(|file| file.is_file() && self.opened.insert(file.clone()))
            .and_then(|file| fs::read(file).ok())
            .unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        // To rustc, each whole line is a word.
        (split(&text)
            .into_iter()
            .chain(text.lines().map(str::to_owned)))
        .collect()
    }

    /// Every path that a word may name. Most do not exist.
    pub fn paths(&self) -> BTreeSet<PathBuf> {
        const JOINED: &str = "@ -I -L -T -iquote -isystem -idirafter -include -imacros";
        let names = self.words.iter().flat_map(|word| {
            let after_flag = JOINED.split(' ').filter_map(|flag| word.strip_prefix(flag));
            after_flag.chain(word.split(['=', ':'])).chain([&**word])
        });
        (names.filter(|name| !name.is_empty()))
            .map(|name| self.folder.join(name))
            .collect()
    }

    /// The folders, or for classes also the jars, that flags and variables give.
    pub fn searched(&self, search: &Search) -> BTreeSet<PathBuf> {
        let mut found = BTreeSet::new();
        for (at, word) in self.words.iter().enumerate() {
            for rest in (search.flags.split(' ')).filter_map(|flag| word.strip_prefix(flag)) {
                let value = match rest {
                    "" => self.words.get(at + 1).map_or("", String::as_str),
                    _ => rest,
                };
                // As in `--class-path=a:b`, and rustc's `-L native=a`.
                let list = value.split_once('=').map_or(value, |(_, list)| list);
                found.extend(std::env::split_paths(list).chain([value.into()]));
            }
        }
        for list in search.variables.split(' ').filter_map(std::env::var_os) {
            found.extend(std::env::split_paths(&list));
        }
        found.iter().map(|name| self.folder.join(name)).collect()
    }
}

fn split(line: &str) -> Vec<String> {
    crate::text::split_command(line)
        .unwrap_or_else(|| line.split_whitespace().map(str::to_owned).collect())
}
