//! A folder as one program: its language, its entry point, and which of its files are compiled.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex_lite::Regex;
use walkdir::{DirEntry, WalkDir};

use super::imports::{closure_of, read_text, strict_closure, without_comments};
use super::languages::Family;
use super::{BuildFailure, Language, Languages, Source, java};
use crate::error::{Error, IoContext, Result};
use crate::sys::RealPath;
use crate::text::{list, show_path};

pub(super) const MANIFEST: &str = "Cargo.toml";
const MOST_FILES: usize = 2000;
/// An entry point's name, in either case and without its extension. The first wins.
const ENTRY_STEMS: [&str; 2] = ["__main__", "main"];

/// What is staged of a folder. All paths start with its real one, unless they are imports.
pub(super) struct Contents {
    pub folder: PathBuf,
    /// The entry point is first.
    pub files: Vec<PathBuf>,
    /// Those that are neither sources nor imported.
    pub data: BTreeSet<PathBuf>,
    /// Those that the compiler is given, the entry point first. None if it finds them itself.
    pub units: Vec<PathBuf>,
    pub has_several: bool,
}

impl Contents {
    pub fn of(source: &Source) -> Result<Self, BuildFailure> {
        let folder = source.path.real_path().or_cannot("read", &source.path)?;
        let (language, all) = (&*source.language, files_under(&folder)?);
        let mut sources: Vec<PathBuf> = all.iter().filter(|f| language.owns(f)).cloned().collect();
        let entry = match &source.entry {
            _ if language.is_scripts() => (["run", "build"].iter().map(|name| folder.join(name)))
                .find(|script| script.is_file()),
            Some(given) => given_entry(given, &folder, &sources, language),
            None if language.is_executable() => {
                conventional_entry(&folder, &all).or(only(&all)).cloned()
            }
            None => found_entry(&folder, &sources, language).cloned(),
        };
        let entry = entry.ok_or_else(|| no_entry(source))?;
        sources.retain(|file| *file != entry);
        sources.insert(0, entry);
        let mut files = match language.row.family {
            Family::Other => sources.clone(),
            family => closure_of(&sources, family),
        };
        // These compilers read only what the sources name, and their programs run elsewhere.
        let needs_data = !matches!(language.row.family, Family::C | Family::Rust | Family::Java);
        let data: BTreeSet<PathBuf> = all
            .into_iter()
            .filter(|f| needs_data && !files.contains(f))
            .collect();
        files.extend(data.iter().cloned());
        Ok(Self {
            units: units(&sources, source),
            has_several: sources.len() > 1,
            folder,
            files,
            data,
        })
    }
}

pub fn is_cargo_project(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

/// The language of a folder that is known to be one program.
pub fn language_of_folder(folder: &Path, languages: &Languages) -> Result<Arc<Language>> {
    if let Some(rust) = languages
        .of("main.rs".as_ref())
        .filter(|_| is_cargo_project(folder))
    {
        return Ok(rust);
    }
    let (files, shown) = (files_under(folder)?, show_path(folder));
    let (programs, sources): (Vec<_>, Vec<_>) = (files.iter())
        .filter_map(|file| Some((file.clone(), languages.of(file)?)))
        .partition(|(_, language)| language.is_executable());
    let mut known = if sources.is_empty() {
        programs
    } else {
        sources
    };
    // C beside C++ is compiled with it.
    if let Some((_, cpp)) = known.iter().find(|(_, l)| l.name == "cpp").cloned() {
        (known.iter_mut().filter(|(_, l)| l.name == "c")).for_each(|(_, l)| *l = Arc::clone(&cpp));
    }
    let names = |known: &[(PathBuf, Arc<Language>)]| {
        Vec::from_iter(BTreeSet::from_iter(
            known.iter().map(|(_, l)| l.name.clone()),
        ))
    };
    let all_names = names(&known);
    if all_names.len() > 1 {
        known.retain(|(file, _)| conventional_entry(folder, std::slice::from_ref(file)).is_some());
    }
    match names(&known).len() {
        1 => Ok(known.swap_remove(0).1),
        _ if all_names.is_empty() => Err(Error::new(format!(
            "{shown} has no source in a known language"
        ))
        .help("add one, or add its language to crosscheck.toml")),
        _ => Err(
            Error::new(format!("{shown} has sources in {}", list(&all_names, 5)))
                .help("name the one that it starts in `main`, as in main.cpp, and no other"),
        ),
    }
}

/// Whether the folder is one program, so that judging it as such leaves out no other.
pub fn is_one_program(folder: &Path, languages: &Languages) -> bool {
    is_cargo_project(folder) || has_one_start(folder, languages).unwrap_or(false)
}

fn has_one_start(folder: &Path, languages: &Languages) -> Option<bool> {
    let folder = &folder.real_path().ok()?;
    let language = &*language_of_folder(folder, languages).ok()?;
    let (family, files) = (language.row.family, files_under(folder).ok()?);
    let (sources, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|f| language.owns(f));
    let is_product = |file: &PathBuf| {
        let name = file.file_stem();
        file.extension().is_none_or(|e| e == "exe")
            && (name == folder.file_name() || sources.iter().any(|s| s.file_stem() == name))
    };
    let holds_other_program = others
        .iter()
        .any(|f| languages.of(f).is_some() && !is_product(f));
    let holds_linked_folder = (WalkDir::new(folder).into_iter().flatten())
        .any(|entry| entry.path_is_symlink() && entry.path().is_dir());
    if holds_other_program || holds_linked_folder {
        return Some(false);
    }
    let named = conventional_entry(folder, &sources);
    if language.row.main.is_some() {
        let entry = only(&with_main(&sources, language)).copied()?;
        let lies_at_top = match family {
            Family::Java => {
                let class = java::Outline::of(&read_text(entry)).main_class?;
                entry.ancestors().nth(class.split('.').count()) == Some(folder)
            }
            _ => entry.parent() == Some(folder),
        };
        return Some(lies_at_top && named.map_or(sources.len() > 1, |named| named == entry));
    }
    // Any script could be an entry point, so a script counts as a part only if it is imported.
    let entry = named?;
    let imported = strict_closure(entry, family);
    let is_part = |file: &PathBuf| {
        file.ends_with("__init__.py")
            || (imported.contains(file)
                && family != Family::Other
                && !read_text(file).contains("__main__"))
    };
    Some(
        entry.ends_with("__main__.py") || sources.iter().all(|file| file == entry || is_part(file)),
    )
}

/// Its files, but for hidden ones, cases, and what tools have left there.
pub(super) fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |entry: &DirEntry| {
        let (name, path) = (entry.file_name(), entry.path());
        let is_case = (path.extension()).is_some_and(|e| e == "in" || e == "out" || e == "ans");
        let is_left_over = name == "__pycache__"
            || name == "__MACOSX"
            || (name == "target" && path.with_file_name(MANIFEST).exists());
        entry.depth() == 0
            || !(name.as_encoded_bytes().starts_with(b".") || is_case || is_left_over)
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_wanted)
    {
        let entry = entry.map_err(|fault| {
            let path = fault.path().unwrap_or(folder).to_owned();
            Error::io("read", &path, &fault.into())
        })?;
        files.extend(entry.path().is_file().then(|| entry.into_path()));
        if files.len() > MOST_FILES {
            let error = Error::new(format!("{} has over {MOST_FILES} files", show_path(folder)));
            return Err(error.help("keep only the program in its folder"));
        }
    }
    Ok(files)
}

fn only<T>(items: &[T]) -> Option<&T> {
    items.first().filter(|_| items.len() == 1)
}

fn conventional_entry<'a>(folder: &Path, sources: &'a [PathBuf]) -> Option<&'a PathBuf> {
    ENTRY_STEMS.iter().find_map(|stem| {
        (sources.iter().filter(|file| file.parent() == Some(folder))).find(|file| {
            file.file_stem()
                .is_some_and(|own| own.eq_ignore_ascii_case(stem))
        })
    })
}

fn found_entry<'a>(
    folder: &Path,
    sources: &'a [PathBuf],
    language: &Language,
) -> Option<&'a PathBuf> {
    (only(sources).or_else(|| only(&with_main(sources, language)).copied()))
        .or_else(|| conventional_entry(folder, sources))
        // The linker finds `main` wherever it is, and says so if there are two.
        .or(sources.first().filter(|_| language.row.family == Family::C))
}

/// `given` is a file, a Java class, or Kotlin's class for a file, such as `MainKt`.
fn given_entry(
    given: &Path,
    folder: &Path,
    sources: &[PathBuf],
    language: &Language,
) -> Option<PathBuf> {
    let file = folder.join(given);
    let real = (file.parent().zip(file.file_name()))
        .and_then(|(above, name)| Some(above.real_path().ok()?.join(name)));
    if let Some(real) = real.filter(|real| real.is_file() && real.starts_with(folder)) {
        return Some(real);
    }
    let class = given.to_str()?.rsplit('.').next()?;
    let declares = |file: &&PathBuf| match language.row.family {
        Family::Java => java::Outline::of(&read_text(file)).declares(class),
        _ => (file.file_stem().zip(class.strip_suffix("Kt")))
            .is_some_and(|(stem, wanted)| stem.eq_ignore_ascii_case(wanted)),
    };
    sources.iter().find(declares).cloned()
}

fn no_entry(source: &Source) -> BuildFailure {
    let shown = show_path(&source.path);
    let extension = source
        .language
        .extensions
        .first()
        .map_or("sh", String::as_str);
    BuildFailure::Rejected(match &source.entry {
        Some(given) => format!("error: {shown} has no entry point {}", given.display()),
        None => format!("error: {shown} has no one entry point; name it main.{extension}"),
    })
}

/// The sources that define the function that a program starts in, or include one that does.
fn with_main<'a>(sources: &'a [PathBuf], language: &Language) -> Vec<&'a PathBuf> {
    let Some(main) = language.row.main.and_then(|main| Regex::new(main).ok()) else {
        return Vec::new();
    };
    let family = language.row.family;
    let defines = |file: &PathBuf| main.is_match(&without_comments(&read_text(file), family));
    let has_main = |file: &&PathBuf| match family {
        Family::C | Family::Rust => strict_closure(file, family).iter().any(defines),
        _ => defines(file),
    };
    sources.iter().filter(has_main).collect()
}

/// `sources` has the entry point first.
fn units(sources: &[PathBuf], source: &Source) -> Vec<PathBuf> {
    let language = &*source.language;
    let Some((entry, others)) = sources.split_first().filter(|_| language.row.lists_sources) else {
        return Vec::new();
    };
    let mut left_out: Vec<PathBuf> = Vec::new();
    if language.row.family == Family::C {
        // A source that another one includes is not compiled, or its code would be defined twice.
        let included = |file: &PathBuf| strict_closure(file, Family::C).into_iter().skip(1);
        left_out.extend(sources.iter().flat_map(included));
    }
    if source.entry.is_some() && language.row.family != Family::Java {
        left_out.extend(with_main(others, language).into_iter().cloned());
    }
    // To Go, a subfolder is another package, which it finds through go.mod.
    let is_apart_in_go = |file: &Path| {
        file.extension().is_some_and(|e| e == "go")
            && (file.parent() != entry.parent() || file.to_string_lossy().ends_with("_test.go"))
    };
    let kept = others
        .iter()
        .filter(|file| !left_out.contains(file) && !is_apart_in_go(file));
    std::iter::once(entry).chain(kept).cloned().collect()
}
