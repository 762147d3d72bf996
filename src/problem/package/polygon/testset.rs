//! One `<testset>`: its tests, how to make the absent ones, and its groups.

use std::sync::Arc;

use super::assets::Assets;
use super::xml::Element;
use crate::build::Source;
use crate::error::{Error, Result};
use crate::problem::package::{Group, Member, Package, Recipe, Tally, Worth};
use crate::problem::{Case, CaseOptions, Content};

const MOST_TESTS: usize = 10_000;

/// With `has_other_testsets`, groups in the other testsets may have the same names.
pub(super) fn read<'a>(
    element: Element<'a>,
    has_other_testsets: bool,
    assets: &Assets<'a>,
    package: &mut Package,
) -> Result<Group> {
    let (name, tests) = (element.required("name")?, element.all("tests/test"));
    if tests.len() > MOST_TESTS {
        return Err(element.unsupported(format!("over {MOST_TESTS} tests in a testset")));
    }
    if let Some(count) = element.first("test-count")
        && count.number(0..=1_000_000)? != tests.len() as u64
    {
        let error = Error::new(format!("the testset lists {} tests", tests.len()));
        return Err(count.blame(error.help("correct the count, or download the package again")));
    }
    let (mut members, mut total) = (Vec::new(), 0.0);
    let mut grouped: Vec<(&str, Vec<Member>)> = Vec::new();
    for (index, &test) in tests.iter().enumerate() {
        let case = read_case(element, test, index + 1, assets, package)?;
        let points = test.points()?.unwrap_or(0.0);
        let worth = Worth {
            passed: Some(points),
            failed: 0.0,
            most: None,
        };
        let member = Member::Case(case, worth);
        match test.attribute("group") {
            Some(own) => match grouped.iter_mut().find(|(known, _)| *known == own) {
                Some((_, members)) => members.push(member),
                None => grouped.push((own, vec![member])),
            },
            None => {
                total += points;
                members.push(member);
            }
        }
    }
    let prefix = if has_other_testsets {
        format!("{name}/")
    } else {
        String::new()
    };
    let names: Vec<&str> = grouped.iter().map(|(name, _)| *name).collect();
    for (own, cases) in grouped {
        let mut declared = element.all("groups/group").into_iter();
        let declared = declared.find(|group| group.attribute("name") == Some(own));
        let mut group = read_group(declared, cases, &names)?;
        group.name = format!("{prefix}{own}");
        (group.prerequisites.iter_mut()).for_each(|name| name.insert_str(0, &prefix));
        total += group.best(Default::default()).unwrap_or(0.0);
        members.push(Member::Group(group));
    }
    Ok(Group {
        name: name.to_owned(),
        members,
        range: Some(0.0..=total),
        ..Group::default()
    })
}

/// Adds the case to the package, and gives its name.
fn read_case<'a>(
    testset: Element<'a>,
    test: Element<'a>,
    number: usize,
    assets: &Assets<'a>,
    package: &mut Package,
) -> Result<String> {
    let tree = assets.tree;
    let name = numbered(testset.child("input-path-pattern")?, number)?;
    let answer_name = match testset.first("answer-path-pattern") {
        Some(pattern) => numbered(pattern, number)?,
        None => format!("{name}.a"),
    };
    if package.cases.iter().any(|case| case.name == name) {
        let error = Error::new(format!("two tests are both {name}"));
        return Err(test.blame(error.help("give each testset a path pattern of its own")));
    }
    let (input, answer) = (tree.get(&name).cloned(), tree.get(&answer_name).cloned());
    if input.is_none() || answer.is_none() {
        let recipe = Recipe {
            generator: input
                .is_none()
                .then(|| generator(test, &name, assets))
                .transpose()?,
            answer: answer.is_none().then(|| tree.root.join(&answer_name)),
        };
        package.recipes.insert(name.clone(), recipe);
    }
    let mut arguments = vec!["--testset", testset.required("name")?];
    arguments.extend(
        test.attribute("group")
            .iter()
            .flat_map(|group| ["--group", group]),
    );
    let input = input.unwrap_or_else(|| Content::Absent(tree.root.join(&name)));
    let mut case = Case::new(&name, input, answer);
    case.is_exact = true;
    let arguments: Vec<String> = arguments.into_iter().map(Into::into).collect();
    case.options = Some(Arc::new(CaseOptions {
        rule: None,
        checker_arguments: match assets.checker_takes_group {
            true => arguments.clone(),
            false => Vec::new(),
        },
        validator_arguments: arguments,
        full_score: match assets.scores_in_percent {
            true => Some(100.0),
            false => test.points()?.filter(|&points| points > 0.0),
        },
    }));
    package.cases.push(case);
    Ok(name)
}

fn generator<'a>(
    test: Element<'a>,
    name: &str,
    assets: &Assets<'a>,
) -> Result<(Source, Vec<String>)> {
    let Some(command) = test.attribute("cmd") else {
        return Err(test.blame(assets.tree.missing(name)));
    };
    if test.attribute("from-file").is_some() {
        let error = test.unsupported("generators that write several tests (`from-file`)");
        return Err(error.help("download the full package, which has the tests"));
    }
    // The command is not run by a shell, so a backslash is an ordinary character.
    let words = shlex::split(&command.replace('\\', "\\\\").replace('#', "\\#"));
    let words = match command.contains(['"', '\'']) {
        true => words.unwrap_or_default(),
        false => command.split_whitespace().map(Into::into).collect(),
    };
    let found =
        (words.split_first()).and_then(|(stem, rest)| Some((assets.executable(stem)?, rest)));
    let (executable, arguments) = found.ok_or_else(|| {
        let error = Error::new(format!(
            "`{command}` runs none of the package's executables"
        ));
        test.blame(error.help("list the generator's source under <executables>"))
    })?;
    Ok((assets.tool(executable)?.1, arguments.to_vec()))
}

/// Fills in a pattern such as `tests/%02d.a`.
fn numbered(pattern: Element, number: usize) -> Result<String> {
    let filled = pattern.text().split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        let width = match width.as_bytes() {
            [] => 0,
            [b'0', digit @ b'1'..=b'9'] => usize::from(digit - b'0'),
            _ => return None,
        };
        Some(format!("{before}{number:0width$}{after}"))
    });
    filled.ok_or_else(|| {
        let error = Error::new(format!("<{}> has no place for a number", pattern.name()));
        pattern.blame(error.help("write it like tests/%02d"))
    })
}

fn read_group(declared: Option<Element>, members: Vec<Member>, names: &[&str]) -> Result<Group> {
    let points = members.iter().filter_map(|member| match member {
        Member::Case(_, worth) => worth.passed,
        Member::Group(_) => None,
    });
    let mut most: f64 = points.sum();
    let mut group = Group {
        members,
        ..Group::default()
    };
    if let Some(declared) = declared {
        match declared.attribute("points-policy") {
            None | Some("each-test") => {}
            Some("complete-group") => {
                most = declared.points()?.unwrap_or(most);
                group.tally = Tally::AllOrNothing(most);
            }
            Some(other) => return Err(declared.unsupported(format!("the points policy `{other}`"))),
        }
        for dependency in declared.all("dependencies/dependency") {
            let name = dependency.required("group")?;
            if !names.contains(&name) {
                let error = Error::new(format!("no test is in the group `{name}`"));
                return Err(dependency.blame(error.help("correct the dependency, or remove it")));
            }
            group.prerequisites.push(name.to_owned());
        }
    }
    group.range = Some(0.0..=most);
    Ok(group)
}
