//! Counts the measurements, and prints the figures and the misses.

use std::collections::BTreeMap;

use crate::alone::Accusation;
use crate::measure::{Counterexample, Measurement, Part};

pub fn print_miss(part: Part, problem: &str, measurement: &Measurement) {
    let Some(miss) = &measurement.miss else {
        return;
    };
    let (part, kind) = (part.name(), &miss.kind);
    let reason = start(&miss.reason, 160).replace('\n', " ");
    let mut line = format!("{part:<9} {problem:<8} {kind:<17} {reason}");
    if measurement.has_several_answers {
        line += " (several right answers)";
    }
    if !miss.input.is_empty() {
        line += &format!(" | {:?}", start(&miss.input, 80));
    }
    println!("{line}");
}

pub fn print(part: Part, measurements: &[&Measurement]) {
    if measurements.is_empty() {
        return;
    }
    println!();
    match part {
        Part::Found => print_found(measurements),
        Part::Alarms => print_alarms(measurements),
        Part::Valid => print_valid("valid, from the accepted solution", measurements),
        Part::Validated => print_valid("valid, given the validator", measurements),
        Part::Alone => {
            print_alone("wrong, caught alone", measurements, |one| &one.caught);
            print_alone("accepted, accused alone", measurements, |one| &one.accused);
        }
        Part::Samples => {
            let are_exact = measurements.iter().map(|one| one.miss.is_none());
            print_share("pages whose samples all come out exactly", are_exact);
        }
    }
    let mut kinds = BTreeMap::<&str, usize>::new();
    for miss in measurements.iter().filter_map(|one| one.miss.as_ref()) {
        *kinds.entry(&miss.kind).or_default() += 1;
    }
    for (kind, count) in kinds {
        println!("  {:<44} {count:>3}", format!("missed: {kind}"));
    }
}

fn print_found(measurements: &[&Measurement]) {
    let all = || measurements.iter();
    print_share("found", all().map(|one| one.miss.is_none()));
    let legal = counterexamples(measurements).map(|one| one.is_legal);
    print_share("legal, of first counterexamples", legal);
    print_sure_and_wrong("sure and wrong", measurements);
    let finds = all().filter(|one| one.miss.is_none());
    let labels = finds.clone().filter_map(|one| one.counterexample.as_ref());
    print_share("likely, of legal finds", labels.map(|one| one.is_sure));
    let sizes =
        finds.filter_map(|one| one.report["problems"][0]["failures"][0]["input_bytes"].as_u64());
    print_share(
        "at most 100 bytes, of legal finds",
        sizes.map(|it| it <= 100),
    );
}

fn print_alone(
    title: &str,
    measurements: &[&Measurement],
    of: fn(&Measurement) -> &Option<Accusation>,
) {
    let all = || measurements.iter().map(|one| of(one).as_ref());
    print_share(title, all().map(|it| it.is_some_and(|it| it.is_sure)));
    let sure = all().flatten().filter(|it| it.is_sure);
    print_share(
        "  on a legal input, where that can be told",
        sure.filter_map(|it| it.is_legal),
    );
    print_share(
        "  only on a doubtful input",
        all().map(|it| it.is_some_and(|it| !it.is_sure)),
    );
}

fn print_alarms(measurements: &[&Measurement]) {
    for (title, several) in [
        ("false alarms", false),
        ("false alarms, with several right answers", true),
    ] {
        let all = measurements.iter();
        let group = all.filter(|one| one.has_several_answers == several);
        print_share(title, group.map(|one| one.miss.is_some()));
    }
    print_sure_and_wrong("sure and wrong, of alarms with a validator", measurements);
}

fn print_sure_and_wrong(title: &str, measurements: &[&Measurement]) {
    let sure = counterexamples(measurements).filter(|one| one.is_sure);
    print_share(title, sure.map(|one| !one.is_legal));
}

fn print_valid(title: &str, measurements: &[&Measurement]) {
    let mean = |value: fn(&Measurement) -> f64| {
        measurements.iter().map(|one| value(one)).sum::<f64>() / measurements.len() as f64
    };
    let percent = 100.0 * mean(Measurement::valid_share);
    let inputs = mean(|one| one.inputs as f64);
    let valid = mean(|one| one.valid_inputs as f64);
    println!(
        "{title:<44} {percent:5.1}% ({inputs:.1} distinct inputs a problem, {valid:.1} valid)"
    );
    let reached = measurements.iter().map(|one| one.miss.is_none());
    print_share("problems that reach 90%", reached);
}

fn counterexamples<'a>(all: &'a [&Measurement]) -> impl Iterator<Item = &'a Counterexample> {
    all.iter().filter_map(|one| one.counterexample.as_ref())
}

/// Prints nothing if there is nothing to count.
fn print_share(title: &str, outcomes: impl Iterator<Item = bool>) {
    let outcomes = Vec::from_iter(outcomes);
    let count = outcomes.iter().filter(|&&counts| counts).count();
    let total = outcomes.len();
    if total > 0 {
        let percent = 100.0 * count as f64 / total as f64;
        println!("{title:<44} {percent:5.1}% ({count} of {total})");
    }
}

fn start(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
