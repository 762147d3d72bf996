//! Walks `data/` for the cases, their groups, and the arguments that they inherit.

use std::sync::Arc;

use super::grading::{self, Grader};
use super::reader::{GROUP_FILE, LEGACY_GROUP_FILE, Reader};
use super::yaml::{Document, Node};
use crate::error::{Error, Result};
use crate::problem::package::programs::unsupported;
use crate::problem::package::tree::KATTIS_MANIFEST;
use crate::problem::package::{Contents, Group, Member, Worth};
use crate::problem::{Case, CaseOptions, JuryProgram, Rule};
use crate::text::list;

const ARGUMENT_KEYS: &str = "args input_validator_args output_validator_args \
    input_validator_flags output_validator_flags";
/// No verdict depends on these.
const OTHER_KEYS: &str =
    "input_visualizer_args output_visualizer_args full_feedback hint description";
const PARTS: [&str; 2] = ["data/sample", "data/secret"];

struct Walk<'a> {
    reader: &'a Reader<'a>,
    contents: &'a mut Contents,
    /// Files that look like part of a case, and are not.
    passed_over: Vec<String>,
}

pub(super) fn read(reader: &Reader, contents: &mut Contents) -> Result<()> {
    let mut walk = Walk {
        reader,
        contents,
        passed_over: Vec::new(),
    };
    let options = walk.options(reader.manifest.validator_flags.clone(), Vec::new());
    let options = options.map_err(|why| {
        let file = reader.tree.shown(KATTIS_MANIFEST);
        Error::new(format!("{file}: `validator_flags`: {why}"))
    })?;
    let root = walk.group("data", &Arc::new(options), &Grader::default())?;
    if !walk.passed_over.is_empty() {
        let files = list(&walk.passed_over, 5);
        let advice = "a case is NAME.in with NAME.ans, under data/sample or data/secret";
        contents
            .warnings
            .push(format!("not run: {files}; {advice}"));
    }
    let advice = "add NAME.in and NAME.ans; if scripts generate them, run those first";
    let lack = format!("{}/ holds no case", reader.tree.shown("data/secret"));
    if root.cases().next().is_none() {
        return Err(Error::new(lack).help(advice));
    } else if !root.cases().any(|name| name.starts_with("secret/")) {
        (contents.warnings).push(format!("{lack}, so only the samples are judged; {advice}"));
    }
    // The last group is as a rule the one without further constraints.
    let last = contents
        .package
        .cases
        .last()
        .and_then(|it| it.options.as_deref());
    contents.jury.options = last.cloned().unwrap_or_default();
    contents.rule = contents.jury.options.rule.unwrap_or_default();
    contents.package.groups = root;
    Ok(())
}

impl Walk<'_> {
    fn group(
        &mut self,
        folder: &str,
        options: &Arc<CaseOptions>,
        grader: &Grader,
    ) -> Result<Group> {
        let reader = self.reader;
        let (file, keys) = match reader.has_graders {
            true => (LEGACY_GROUP_FILE, grading::LEGACY_KEYS),
            false => (GROUP_FILE, grading::KEYS),
        };
        let document = reader.document(&format!("{folder}/{file}"))?;
        let settings = document.as_ref().map(Document::root);
        let settings =
            (settings.map(|it| it.allow_only(&[keys, ARGUMENT_KEYS, OTHER_KEYS]))).transpose()?;
        let (options, grader) = (self.inherit(options, settings)?, grader.inherit(settings)?);
        let mut group = Group {
            name: folder.strip_prefix("data/").unwrap_or_default().to_owned(),
            members: self.members(folder, &options, &grader)?,
            ..Group::default()
        };
        match reader.has_graders {
            true => grader.apply(&mut group, &reader.manifest),
            false => grading::aggregate(&mut group, settings, reader)?,
        }
        Ok(group)
    }

    fn members(
        &mut self,
        folder: &str,
        options: &Arc<CaseOptions>,
        grader: &Grader,
    ) -> Result<Vec<Member>> {
        let tree = self.reader.tree;
        let mut children = Vec::from_iter(tree.children(folder));
        children.sort_by_key(|name| name.strip_suffix(".in").unwrap_or(name));
        let mut members = Vec::new();
        for name in children {
            let is_outside = folder == "data" && !PARTS.contains(&name);
            if is_outside {
                let is_for_validators = name.contains("valid_");
                let mut inputs = tree.parts(name).filter(|(part, _)| part.ends_with(".in"));
                let stray = inputs.next().filter(|_| !is_for_validators);
                self.passed_over.extend(stray.map(|_| name.to_owned()));
            } else if tree.has_folder(name) {
                members.extend(self.subfolder(name, options, grader)?);
            } else if let Some(stem) = name.strip_suffix(".in") {
                members.push(self.case(stem, options)?);
            } else if (name.strip_suffix(".ans")).is_some_and(|it| !tree.has(&format!("{it}.in"))) {
                self.passed_over.push(name.to_owned());
            }
        }
        Ok(members)
    }

    fn subfolder(
        &mut self,
        name: &str,
        options: &Arc<CaseOptions>,
        grader: &Grader,
    ) -> Result<Vec<Member>> {
        let tree = self.reader.tree;
        if name.ends_with(".files") {
            return Err(unsupported(format!(
                "files that go with a case: {}/",
                tree.shown(name)
            )));
        }
        let has_file = tree.has(&format!("{name}/{GROUP_FILE}"));
        if !(self.reader.has_graders || has_file || PARTS.contains(&name)) {
            return self.members(name, options, grader);
        }
        let group = self.group(name, options, grader)?;
        Ok(Vec::from_iter(
            (!group.members.is_empty()).then_some(Member::Group(group)),
        ))
    }

    fn case(&mut self, stem: &str, options: &Arc<CaseOptions>) -> Result<Member> {
        let tree = self.reader.tree;
        let [input, answer] = ["in", "ans"].map(|extension| {
            let name = format!("{stem}.{extension}");
            tree.get(&name).cloned().ok_or_else(|| tree.missing(&name))
        });
        let document = self.reader.document(&format!("{stem}.yaml"))?;
        let settings = document.as_ref().map(Document::root);
        let settings =
            (settings.map(|it| it.allow_only(&[ARGUMENT_KEYS, OTHER_KEYS]))).transpose()?;
        let name = stem.trim_start_matches("data/");
        let mut case = Case::new(name, input?, Some(answer?));
        (case.is_exact, case.options) = (true, Some(self.inherit(options, settings)?));
        self.contents.package.cases.push(case);
        Ok(Member::Case(name.to_owned(), Worth::default()))
    }

    fn inherit(
        &self,
        above: &Arc<CaseOptions>,
        settings: Option<Node>,
    ) -> Result<Arc<CaseOptions>> {
        let Some(settings) = settings else {
            return Ok(Arc::clone(above));
        };
        if let Some(arguments) = settings.get("args")
            && !arguments.words()?.is_empty()
        {
            return Err(arguments.unsupported("`args`, which are arguments for the submissions"));
        }
        let own = |stem: &str| {
            (settings.get(&format!("{stem}_args"))).or(settings.get(&format!("{stem}_flags")))
        };
        let for_input = match own("input_validator") {
            Some(node) => shared_arguments(node, &self.contents.jury.validators)?,
            None => above.validator_arguments.clone(),
        };
        let Some(node) = own("output_validator") else {
            return Ok(Arc::new(CaseOptions {
                validator_arguments: for_input,
                ..CaseOptions::clone(above)
            }));
        };
        if node.is_map() {
            return Err(node.unsupported("choosing an output validator for a group"));
        }
        let for_output = [self.reader.manifest.validator_flags.clone(), node.words()?].concat();
        let options = self.options(for_output, for_input);
        options
            .map(Arc::new)
            .map_err(|why| node.blame(Error::new(why)))
    }

    fn options(
        &self,
        for_output: Vec<String>,
        for_input: Vec<String>,
    ) -> Result<CaseOptions, String> {
        let jury = &self.contents.jury;
        let is_default = jury.checkers.is_empty() && jury.interactor.is_none();
        if is_default && !self.reader.manifest.is_legacy {
            Rule::refuse_repeated_tolerance(&for_output)?;
        }
        Ok(CaseOptions {
            rule: is_default
                .then(|| Rule::of_kattis_flags(&for_output))
                .transpose()?,
            checker_arguments: for_output,
            validator_arguments: for_input,
            full_score: None,
        })
    }
}

/// A map gives each validator its own arguments. That is supported only if they are all the same.
fn shared_arguments(node: Node, validators: &[JuryProgram]) -> Result<Vec<String>> {
    if !node.is_map() {
        return node.words();
    }
    let mut lists = Vec::new();
    for validator in validators {
        let file = validator.name.rsplit('/').next().unwrap_or_default();
        let names = [file, file.rsplit_once('.').map_or(file, |(stem, _)| stem)];
        let own = match node.get("name").map(Node::text).transpose()? {
            Some(name) => node.get("flags").filter(|_| names.contains(&name)),
            None => names.iter().find_map(|name| node.get(name)),
        };
        lists.push(own.map_or(Ok(Vec::new()), Node::words)?);
    }
    lists.dedup();
    match lists.len() {
        0 | 1 => Ok(lists.concat()),
        _ => Err(node.unsupported("different arguments for different input validators")),
    }
}
