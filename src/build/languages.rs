//! The table of languages, and the user's changes to it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::checks::{C_CHECKS, CPP_CHECKS, Checks, RUST_CHECKS};
use super::install;
use super::judges::{Judge, Preset, UNCHANGED};
use super::template::Template;
use crate::limits::Limits;
use crate::sys::is_executable_file;

/// How a language's sources find their imports and must be staged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    C,
    Rust,
    Python,
    Java,
    Node,
    Other,
}

/// The form in which a language's programs say where they failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Sanitizer,
    Rust,
    Python,
    Jvm,
    Node,
    Go,
}

/// The facts about a language that `crosscheck.toml` does not change.
#[derive(Debug)]
pub(super) struct Row {
    name: &'static str,
    pub extensions: &'static [&'static str],
    /// `a|b` in the first word means whichever is installed.
    compile: &'static str,
    run: &'static str,
    /// What ends a JVM's command, after the flags that a judge may change.
    jvm_main: &'static str,
    pub family: Family,
    /// A pattern for the function that a program starts in. Scripts have none.
    pub main: Option<&'static str>,
    /// The compiler must be given each source of a folder, and not only the first.
    pub lists_sources: bool,
    /// The name to stage the source under, where the file's own could upset the language.
    pub staged_name: Option<&'static str>,
    /// Its compiler reads only UTF-8, so sources in another encoding are converted.
    pub needs_utf8: bool,
    pub env: &'static [(&'static str, &'static str)],
    /// What the runtime prints when it can get no more memory; `a|b` means either.
    pub out_of_memory: Option<&'static str>,
    pub checks: Option<&'static Checks>,
    pub dialect: Option<Dialect>,
    pub install: &'static str,
}

impl Row {
    fn command(&self, line: &str) -> Template {
        Template::built_in(&line.replace("{jvm_main}", self.jvm_main))
    }
}

const EXECUTABLE: Row = Row {
    name: "executable",
    extensions: &[],
    compile: "",
    run: "{source}",
    jvm_main: "",
    family: Family::Other,
    main: None,
    lists_sources: false,
    staged_name: None,
    needs_utf8: false,
    env: &[],
    out_of_memory: None,
    checks: None,
    dialect: None,
    install: "it",
};

/// A folder with `build` and `run` scripts.
const SCRIPTS: Row = Row {
    name: "scripts",
    // The `run` script may not exist until `build` has run.
    run: "{tree}/run",
    ..EXECUTABLE
};

const C_MAIN: &str = r"\bmain\s*\(";

const PYTHON: Row = Row {
    name: "python",
    extensions: &["py", "py3"],
    compile: "python3 -S -m py_compile {source}",
    run: "python3 {source}",
    family: Family::Python,
    // Under its own name, `bisect.py` would import itself.
    staged_name: Some("__main__.py"),
    env: &[("PYTHONUTF8", "1"), ("PYTHONDONTWRITEBYTECODE", "1")],
    out_of_memory: Some("MemoryError"),
    dialect: Some(Dialect::Python),
    install: install::PYTHON,
    ..EXECUTABLE
};

const JAVA: Row = Row {
    name: "java",
    extensions: &["java"],
    compile: "javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -proc:none -d {dir} {sources}",
    run: "java -XX:+UseSerialGC -XX:-UsePerfData -XX:+DisplayVMOutputToStderr \
          -Xss512m -Xmx{heap_mb}m -Dfile.encoding=UTF-8 -DONLINE_JUDGE=true {jvm_main}",
    jvm_main: "-Djava.io.tmpdir=. -cp {dir} {class}",
    family: Family::Java,
    main: Some(r"\bvoid\s+main\s*\("),
    lists_sources: true,
    needs_utf8: true,
    // The JVM spells class and file names in the locale's encoding.
    env: &[("LC_ALL", "C.UTF-8")],
    out_of_memory: Some("java.lang.OutOfMemoryError"),
    dialect: Some(Dialect::Jvm),
    install: install::JDK,
    ..EXECUTABLE
};

static ROWS: [Row; 9] = [
    Row {
        name: "c",
        extensions: &["c"],
        compile: "gcc|clang|cc -O2 -std=gnu17 -pipe {source} -o {binary} -lm",
        run: "{binary}",
        family: Family::C,
        main: Some(C_MAIN),
        lists_sources: true,
        checks: Some(&C_CHECKS),
        dialect: Some(Dialect::Sanitizer),
        install: install::C,
        ..EXECUTABLE
    },
    Row {
        name: "cpp",
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        // `2a` is C++20 as older compilers spell it too.
        compile: "g++|clang++|c++ -O2 -std=gnu++2a -pipe {source} -o {binary}",
        run: "{binary}",
        family: Family::C,
        main: Some(C_MAIN),
        lists_sources: true,
        out_of_memory: Some("std::bad_alloc"),
        checks: Some(&CPP_CHECKS),
        dialect: Some(Dialect::Sanitizer),
        install: install::CPP,
        ..EXECUTABLE
    },
    Row {
        name: "rust",
        extensions: &["rs"],
        compile: "rustc -O --edition=2021 --crate-name=main -Cstrip=debuginfo {source} -o {binary}",
        run: "{binary}",
        family: Family::Rust,
        main: Some(r"\bfn\s+main\s*\("),
        needs_utf8: true,
        out_of_memory: Some("memory allocation of "),
        checks: Some(&RUST_CHECKS),
        dialect: Some(Dialect::Rust),
        install: "Rust (https://rustup.rs)",
        ..EXECUTABLE
    },
    PYTHON,
    Row {
        name: "pypy",
        extensions: &["pypy"],
        compile: "pypy3 -S -m py_compile {source}",
        run: "pypy3 {source}",
        install: install::PYPY,
        ..PYTHON
    },
    JAVA,
    Row {
        name: "kotlin",
        extensions: &["kt"],
        compile: "kotlinc {source} -nowarn -include-runtime -d {dir}/main.jar",
        jvm_main: "-Djava.io.tmpdir=. -jar {dir}/main.jar",
        family: Family::Other,
        main: Some(r"\bfun\s+main\s*\("),
        staged_name: Some("Main.kt"),
        install: "Kotlin and a JDK (https://kotlinlang.org/docs/command-line.html)",
        ..JAVA
    },
    Row {
        name: "javascript",
        extensions: &["js", "cjs", "mjs"],
        compile: "node|nodejs --check {source}",
        run: "node|nodejs --stack-size={stack_kb} --max-old-space-size={heap_mb} {source}",
        family: Family::Node,
        out_of_memory: Some("JavaScript heap out of memory|Array buffer allocation failed"),
        dialect: Some(Dialect::Node),
        install: install::NODE,
        ..EXECUTABLE
    },
    Row {
        name: "go",
        extensions: &["go"],
        compile: "go build -o {binary} {source}",
        run: "{binary}",
        main: Some(r"\bfunc\s+main\s*\("),
        lists_sources: true,
        // Go treats names such as `a_test.go` specially.
        staged_name: Some("main.go"),
        needs_utf8: true,
        // A go.mod must not make it fetch and run another toolchain.
        env: &[("GOTOOLCHAIN", "local")],
        out_of_memory: Some("runtime: out of memory"),
        dialect: Some(Dialect::Go),
        install: install::GO,
        ..EXECUTABLE
    },
];

/// Other names that people give a row.
const ALIASES: [(&str, &str); 6] = [
    ("c++", "cpp"),
    ("python3", "python"),
    ("py", "python"),
    ("pypy3", "pypy"),
    ("js", "javascript"),
    ("node", "javascript"),
];

fn usual_name(typed: &str) -> String {
    let lower = typed.to_lowercase();
    let alias = ALIASES.iter().find(|(alias, _)| *alias == lower);
    alias.map_or(lower, |(_, name)| (*name).to_owned())
}

#[derive(Clone, Debug)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    pub(super) compile: Option<Template>,
    pub(super) run: Template,
    pub(super) row: &'static Row,
    /// The judge's changes. Its commands are already in `compile` and `run`, where they apply.
    pub(super) preset: &'static Preset,
    /// Where the user's own commands run, and their relative paths start.
    pub(super) root: PathBuf,
    /// Set if the language is built with run-time checks.
    pub(super) checks: Option<&'static Checks>,
    /// Set if its programs are to report what they do.
    pub(super) observed: Option<super::Observed>,
    /// The user's variables that `pass_env` names, with their values.
    pub(super) passed_env: Vec<(String, String)>,
    /// Each is `NAME` or `NAME=VALUE`.
    pub(super) defines: Vec<String>,
}

/// One `[language.NAME]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageSettings {
    extensions: Option<Vec<String>>,
    compile: Option<Template>,
    run: Option<Template>,
}

impl Language {
    fn built_in(row: &'static Row, root: &Path) -> Self {
        Self {
            name: row.name.to_owned(),
            extensions: row.extensions.iter().map(|&e| e.to_owned()).collect(),
            compile: (!row.compile.is_empty()).then(|| row.command(row.compile)),
            run: row.command(row.run),
            row,
            preset: &UNCHANGED,
            root: root.to_owned(),
            checks: None,
            observed: None,
            passed_env: Vec::new(),
            defines: Vec::new(),
        }
    }

    pub(super) fn of_scripts(folder: &Path) -> Self {
        Self::built_in(&SCRIPTS, folder)
    }

    pub(super) fn is_scripts(&self) -> bool {
        self.row.name == SCRIPTS.name
    }

    /// Whether its compiler takes the file. That of C++ takes C too.
    pub(super) fn owns(&self, file: &Path) -> bool {
        let extension = file.extension().unwrap_or_default();
        let usual = self.row.extensions.iter().copied();
        (self.extensions.iter().map(String::as_str).chain(usual))
            .any(|own| extension.eq_ignore_ascii_case(own))
    }

    /// A built-in row with the user's changes, or a new language.
    fn configured(name: &str, settings: &LanguageSettings, root: &Path) -> Result<Self, String> {
        let name = &*usual_name(name);
        let extensions: Option<Vec<String>> = settings.extensions.as_ref().map(|list| {
            let bare = list.iter().map(|e| e.trim_start_matches('.').to_owned());
            bare.collect()
        });
        let mut language = match ROWS.iter().find(|row| row.name == name) {
            Some(row) => Self::built_in(row, root),
            None => Self::added(name, extensions.as_deref(), settings, root)?,
        };
        language.extensions = extensions.unwrap_or(language.extensions);
        if let Some(run) = &settings.run {
            // Another interpreter may accept what the built-in syntax check refuses.
            if matches!(language.row.family, Family::Python | Family::Node) {
                language.compile = None;
            }
            language.run = run.clone().or_given_source();
        }
        language.compile = settings.compile.clone().or(language.compile);
        Ok(language)
    }

    fn added(
        name: &str,
        extensions: Option<&[String]>,
        settings: &LanguageSettings,
        root: &Path,
    ) -> Result<Self, String> {
        let Some(first) = extensions.and_then(<[_]>::first) else {
            let names: Vec<&str> = ROWS.iter().map(|row| row.name).collect();
            return Err(format!(
                "`{name}` is a new language, so it needs `extensions`; to change a built-in one: {}",
                crate::text::suggest(name, &names)
            ));
        };
        let makes_binary = settings.compile.as_ref().is_some_and(|c| c.uses("binary"));
        if settings.run.is_none() && !makes_binary {
            return Err(format!(
                "`{name}` needs a `run` command, or a `compile` command that writes {{binary}}"
            ));
        }
        // A new name for `.py` files still imports as Python does.
        let alike = ROWS.iter().find(|row| row.extensions.contains(&&**first));
        Ok(Self {
            name: name.to_owned(),
            compile: None,
            run: Template::built_in("{binary}"),
            ..Self::built_in(alike.unwrap_or(&EXECUTABLE), root)
        })
    }

    /// The language as `judge` has it. A command of the user's own stays as it is.
    pub fn on(&self, judge: &Judge) -> Self {
        let preset = judge.preset(self.row.name);
        let is_added = self.name != self.row.name;
        let changed = |own: &Template, line: Option<&str>| match line {
            Some(line) if !own.is_users && !is_added => self.row.command(line),
            _ => own.clone(),
        };
        Self {
            compile: (self.compile.as_ref()).map(|own| changed(own, preset.compile)),
            run: changed(&self.run, preset.run),
            preset,
            ..self.clone()
        }
    }

    /// The language with `flags` choosing its version. A command of the user's own stays as it is.
    pub fn with_standard(&self, flags: &str) -> Self {
        let mut language = self.clone();
        if let Some(Template { words, .. }) = language.compile.as_mut().filter(|it| !it.is_users) {
            words.retain(|word| !word.starts_with("-std=") && !word.starts_with("--edition="));
            words.splice(1..1, flags.split(' ').map(str::to_owned));
        }
        language
    }

    /// Each name becomes a macro, a `cfg` or a property, and in any language a variable too.
    pub fn with_defines(&self, defines: &[String]) -> Self {
        let mut language = self.clone();
        for define in defines {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            language.passed_env.push((name.into(), value.into()));
            language.defines.push(define.clone());
        }
        language
    }

    pub(super) fn rust_defines(&self) -> impl Iterator<Item = String> {
        self.defines.iter().map(|it| match it.split_once('=') {
            Some((name, value)) => format!("--cfg={name}={value:?}"),
            None => format!("--cfg={it}"),
        })
    }

    pub fn is_python(&self) -> bool {
        self.row.family == Family::Python
    }

    pub fn is_checked(&self) -> bool {
        self.checks.is_some()
    }

    /// What a solution in this language gets where the statement says `stated`.
    pub fn limits(&self, stated: Limits) -> Limits {
        self.preset.limits(stated)
    }

    /// Whether `tool` comes from the user's settings and not from the table.
    pub(super) fn names_own_tool(&self, tool: &str) -> bool {
        let mut commands = self.compile.iter().chain([&self.run]);
        commands.any(|command| command.is_users && command.tool() == Some(tool))
    }

    pub fn has_own_commands(&self) -> bool {
        self.run.is_users
            || self
                .compile
                .as_ref()
                .is_some_and(|command| command.is_users)
    }

    /// Whether the file is run as it is, with no compiler or interpreter named.
    pub fn is_executable(&self) -> bool {
        self.name == EXECUTABLE.name
    }
}

/// The languages of one workspace.
#[derive(Clone, Debug)]
pub struct Languages {
    /// If several languages have the same extension, the first one is used.
    table: Vec<Arc<Language>>,
    executable: Arc<Language>,
    /// The one that `--lang` names.
    pub chosen: Option<Arc<Language>>,
}

impl Languages {
    pub fn built_in(root: &Path) -> Self {
        let language = |row| Arc::new(Language::built_in(row, root));
        Self {
            table: ROWS.iter().map(language).collect(),
            executable: language(&EXECUTABLE),
            chosen: None,
        }
    }

    /// Applies one `[language.NAME]` table.
    pub fn configure(&mut self, name: &str, settings: &LanguageSettings) -> Result<(), String> {
        let language = Arc::new(Language::configured(name, settings, &self.executable.root)?);
        match self
            .table
            .iter()
            .position(|known| known.name == language.name)
        {
            Some(index) if settings.extensions.is_none() => self.table[index] = language,
            _ => self.table.insert(0, language),
        }
        Ok(())
    }

    /// Makes it the language of all the files that it can read, as PyPy can those of Python.
    pub fn choose(&mut self, name: &str) -> Result<(), String> {
        let usual = usual_name(name);
        self.chosen = self.table.iter().find(|it| it.name == usual).cloned();
        let names = Vec::from_iter(self.all().map(|it| &it.name));
        match self.chosen {
            Some(_) => Ok(()),
            None => Err(crate::text::suggest(name, &names)),
        }
    }

    /// Gives these variables of the user's to every language's compiler and programs.
    pub fn pass_env<'a>(&mut self, names: impl Iterator<Item = &'a String>) {
        let passed = names.filter_map(|name| Some((name.clone(), std::env::var(name).ok()?)));
        let passed = Vec::from_iter(passed);
        for language in self.table.iter_mut().chain([&mut self.executable]) {
            Arc::make_mut(language).passed_env.clone_from(&passed);
        }
    }

    /// Each language once, with its latest settings.
    pub fn all(&self) -> impl Iterator<Item = &Language> {
        let is_first = |&(at, own): &(usize, &Arc<Language>)| {
            self.table[..at].iter().all(|other| other.name != own.name)
        };
        (self.table.iter().enumerate().filter(is_first)).map(|(_, language)| &**language)
    }

    /// The language of a file: by its extension, or else because it can be run as it is.
    pub fn of(&self, path: &Path) -> Option<Arc<Language>> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let claiming = |extension: &str| {
            (self.table.iter()).find(|language| language.extensions.iter().any(|e| e == extension))
        };
        let Some(own) = claiming(&extension).or_else(|| claiming(&extension.to_lowercase())) else {
            return is_program(path).then(|| Arc::clone(&self.executable));
        };
        let reads_it = |chosen: &&Arc<Language>| match own.row.family {
            Family::Other => chosen.owns(path),
            family => chosen.row.family == family,
        };
        Some(Arc::clone(
            self.chosen.as_ref().filter(reads_it).unwrap_or(own),
        ))
    }

    /// Whether it is in a known language, and not just an executable.
    pub fn is_source(&self, path: &Path) -> bool {
        self.of(path).is_some_and(|it| !it.is_executable())
    }
}

/// The permission alone is not enough: on a Windows or FAT drive every file has it.
fn is_program(path: &Path) -> bool {
    const MAGIC: &[&[u8]] = match cfg!(windows) {
        true => &[b"MZ"],
        false => &[b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"],
    };
    let mut start = [0; 4];
    is_executable_file(path)
        && (File::open(path).and_then(|mut file| file.read_exact(&mut start))).is_ok()
        && MAGIC.iter().any(|magic| start.starts_with(magic))
}
