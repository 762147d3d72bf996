//! Chooses the command that compiles a language, and the parts of it that go into a cache key.

use super::builder::{Builder, DEFINE};
use super::cache::KeyHasher;
use super::languages::Family;
use super::probe::{PROCESSOR, Prober, is_for_this_processor};
use super::template::Template;
use super::toolchain::{Driver, Tool};
use super::unlisted::Unlisted;
use super::{BuildFailure, Language};

pub(super) const STATIC_RUST: &str = "-Ctarget-feature=+crt-static -Crelocation-model=static";

/// With these, MinGW prints `%lld` and `%Lf` rightly, and testlib wants no `\r` in an input.
const AS_ON_LINUX: [&str; 2] = ["-D__USE_MINGW_ANSI_STDIO=1", "-DFOR_LINUX"];

/// Inherited variables that change what a compiler finds.
const COMPILER_VARIABLES: &str = "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH \
    COMPILER_PATH GCC_EXEC_PREFIX SDKROOT DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET \
    NIX_CFLAGS_COMPILE NIX_LDFLAGS CLASSPATH GOPATH GOROOT GO111MODULE GOWORK CGO_ENABLED \
    CGO_CFLAGS CGO_LDFLAGS";

/// A compile command whose tool has been found.
pub(super) struct Compiler<'a> {
    pub template: Template,
    pub tool: Tool,
    pub language: &'a Language,
    pub env: &'a [(String, String)],
    pub unlisted: Unlisted,
}

impl Builder<'_> {
    pub(super) fn compiler<'c>(
        &self,
        template: &Template,
        language: &'c Language,
        env: &'c [(String, String)],
        online_judge: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Compiler<'c>, BuildFailure> {
        let tool = self.tool(template.tool().unwrap_or(&template.words[0]), language)?;
        let mut template = template.clone();
        template.words[0] = tool.path.display().to_string();
        if !template.is_users {
            let arguments = self
                .prober(&tool)
                .choose_flags(&template.words[1..], warnings)?;
            template.words.splice(1.., arguments);
        }
        if let Some(checks) = language.checks {
            if !tool.driver.links() {
                let why = "its `compile` command does not start gcc, clang or rustc";
                return Err(BuildFailure::NoToolchain(why.to_owned()));
            }
            checks.apply_to(&mut template, tool.driver);
        }
        match language.observed {
            Some(observed) if tool.driver.links() => observed.apply_to(&mut template, tool.driver),
            Some(_) if language.row.family != Family::Python => {
                let why = "only gcc, clang and rustc can make an observed build";
                return Err(BuildFailure::NoToolchain(why.to_owned()));
            }
            _ => {}
        }
        match tool.driver {
            // First, so that the user's own `-U` wins.
            Driver::Gcc | Driver::Clang if online_judge => {
                template.words.insert(1, format!("-D{DEFINE}"));
            }
            Driver::Rustc if online_judge => template.words.insert(1, format!("--cfg={DEFINE}")),
            _ => {}
        }
        match tool.driver {
            Driver::Gcc | Driver::Clang => {
                (template.words).splice(1..1, language.defines.iter().map(|it| format!("-D{it}")));
            }
            Driver::Rustc => _ = template.words.splice(1..1, language.rust_defines()),
            _ => {}
        }
        if matches!(tool.driver, Driver::Gcc | Driver::Clang) {
            // As on the judges, also where the processor's own `char` is unsigned, as on Arm.
            template.words.insert(1, "-fsigned-char".to_owned());
            let for_windows = AS_ON_LINUX.iter().filter(|_| cfg!(windows));
            template
                .words
                .splice(1..1, for_windows.map(|&it| it.to_owned()));
        }
        Ok(Compiler {
            unlisted: Unlisted::of(&template, tool.driver, language, self.cache().root()),
            template,
            tool,
            language,
            env,
        })
    }

    pub(super) fn prober<'p>(&'p self, tool: &'p Tool) -> Prober<'p> {
        Prober {
            tool,
            cache: self.cache(),
            cancelled: self.cancelled,
        }
    }
}

impl Compiler<'_> {
    pub fn add_to(&self, key: &mut KeyHasher) {
        key.add(&self.tool.identity);
        key.add_env(|name| COMPILER_VARIABLES.split(' ').any(|known| known == name));
        for word in &self.template.words {
            key.add(word);
            if is_for_this_processor(word) {
                key.add(PROCESSOR.as_deref().unwrap_or_default());
            }
        }
        for (name, value) in self.env {
            key.add(name).add(value);
        }
        if self.template.is_users {
            key.add(self.language.root.as_os_str().as_encoded_bytes());
        }
        self.unlisted.add_to(key);
    }

    /// Clang refuses a precompiled header unless it and the program agree on `-static`.
    pub fn precompiles_as_static(&self) -> bool {
        self.tool.driver == Driver::Clang && is_static(self.link_attempts()[0])
    }

    /// Static linking more than halves a small program's start-up; `gold` links it sooner.
    pub fn link_attempts(&self) -> Vec<&'static str> {
        let needs_loader = (self.language.checks).is_some_and(|it| it.needs_loader.is_some());
        let attempts: &[&str] = match self.tool.driver {
            // Another program's copy of libstdc++ often comes first on `PATH` there.
            Driver::Gcc if cfg!(windows) && !self.template.is_users => &["-static"],
            _ if self.template.is_users || needs_loader || !cfg!(target_os = "linux") => &[],
            // Before glibc 2.34, static threads crash unless the whole library is there.
            Driver::Gcc | Driver::Clang => &[
                "-static -s -Wl,--whole-archive -lpthread -Wl,--no-whole-archive -fuse-ld=gold",
                "-static -s -Wl,--whole-archive -lpthread -Wl,--no-whole-archive",
            ],
            Driver::Rustc => &[STATIC_RUST],
            _ => &[],
        };
        [attempts, &[""]].concat()
    }
}

pub(super) fn is_static(link_flags: &str) -> bool {
    link_flags.starts_with("-static")
}
