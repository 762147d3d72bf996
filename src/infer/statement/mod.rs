//! Replaces the guessed bounds of a draft with those pasted from a statement.
//!
//! `notation` and `chains` read the pasted text, and `items` the draft. `names` joins the two,
//! `meaning` turns each chain into changes, and `changes` makes them.

mod chains;
mod changes;
mod items;
mod meaning;
mod names;
mod notation;
mod room;

#[cfg(test)]
mod tests;

use super::draft::{Draft, formula};
use crate::spec::{Expr, Spec};
use chains::Chain;
use changes::{Change, Changes};
use items::Items;
use names::Names;

const LARGEST_PASTE: usize = 64 << 10;
/// Each one costs a parse of the spec.
const MOST_CHAINS: usize = 200;
/// Each try at leaving a part out reads all the others again.
const MOST_LEFT_OUT: usize = 30;
const LONGEST_QUOTE: usize = 200;
const HEADINGS: [&str; 8] = [
    "constraints",
    "constraint",
    "limits",
    "input",
    "제한",
    "입력",
    "制約",
    "ограничения",
];

#[derive(Debug)]
pub struct Constrained {
    /// Its spec parses if that of the given draft did.
    pub draft: Draft,
    /// A constraint, and what it did.
    pub matched: Vec<String>,
    /// A piece of the pasted text, and why it was left out.
    pub unmatched: Vec<String>,
}

pub fn apply(draft: &Draft, pasted: &str) -> Constrained {
    let (mut matched, mut unmatched) = (Vec::new(), Vec::new());
    let chains = read(pasted, &mut unmatched);
    let items = Items::of(draft);
    let names = Names::new(&items, &chains);
    let meanings: Vec<_> = (chains.iter())
        .map(|chain| meaning::of(chain, &items, &names))
        .collect();
    let mut changes = Changes {
        draft,
        items: &items,
        all: Vec::new(),
    };
    // `n ≥ 100` may fit only once a later line has lifted the guessed upper bound.
    for meaning in &meanings {
        adopt(&mut changes, &meaning.changes);
    }
    let refusals: Vec<_> = (meanings.iter())
        .map(|meaning| adopt(&mut changes, &meaning.changes))
        .collect();
    for ((chain, mut meaning), refusal) in chains.iter().zip(meanings).zip(refusals) {
        let mut effects: Vec<_> = meaning
            .changes
            .iter()
            .map(|change| changes.describe(change))
            .collect();
        effects.append(&mut meaning.already);
        if let Some(refusal) = refusal {
            effects.clear();
            meaning
                .faults
                .push(format!("it would break the spec ({refusal})"));
        }
        if !effects.is_empty() {
            effects.extend(caveats(chain, &names));
            matched.push(entry(&chain.quote, effects));
        } else if meaning.faults.is_empty() {
            meaning.faults.push("not understood".to_owned());
        }
        if !meaning.faults.is_empty() {
            unmatched.push(entry(&chain.quote, meaning.faults));
        }
    }
    let mut draft = changes.made();
    room::drop_distinctness(&mut draft);
    Constrained {
        draft,
        matched,
        unmatched,
    }
}

/// As little of the pasted text as gives the same spec, on one line if that can be done.
pub fn shorten(draft: &Draft, pasted: &str) -> String {
    let bare = |constraints: &str| {
        let draft = apply(draft, constraints).draft;
        let guesses = Vec::from_iter(draft.guesses().iter().map(|guess| guess.id));
        (draft.text(&[]), guesses)
    };
    let (wanted, chains) = (bare(pasted), read(pasted, &mut Vec::new()));
    let quotes = Vec::from_iter(chains.iter().map(|chain| chain.quote.as_str()));
    let lines = Vec::from_iter(pasted.lines().map(str::trim).take(MOST_CHAINS));
    for (mut parts, separator) in [(quotes.clone(), "; "), (quotes, "\n"), (lines, "\n")] {
        if bare(&parts.join(separator)) != wanted {
            continue;
        }
        for index in (0..parts.len()).rev().take(MOST_LEFT_OUT) {
            let part = parts.remove(index);
            if bare(&parts.join(separator)) != wanted {
                parts.insert(index, part);
            }
        }
        return parts.join(separator);
    }
    pasted.to_owned()
}

fn read(pasted: &str, unmatched: &mut Vec<String>) -> Vec<Chain> {
    let (mut chains, mut size) = (Vec::new(), 0);
    for line in pasted.split_inclusive('\n') {
        size += line.len();
        if size > LARGEST_PASTE {
            let why = "not read from here on, as the text may be at most 64 KB long";
            unmatched.push(entry(line.trim(), vec![why.to_owned()]));
            break;
        }
        let plain = notation::plain(line);
        let bare = plain.trim_matches([':', '*', ' ']).to_lowercase();
        if line.trim().is_empty() || HEADINGS.contains(&&*bare) {
            continue;
        }
        let (found, rest) = chains::find(&plain);
        chains.extend(found);
        if let Some(rest) = rest {
            let quote = if rest.is_empty() { line.trim() } else { &rest };
            unmatched.push(entry(quote, vec!["not understood".to_owned()]));
        }
    }
    if let Some(first) = chains.get(MOST_CHAINS) {
        let why =
            format!("not read from here on, as there may be at most {MOST_CHAINS} constraints");
        unmatched.push(entry(&first.quote, vec![why]));
        chains.truncate(MOST_CHAINS);
    }
    chains
}

/// Makes all of the changes, or none and says why.
fn adopt(adopted: &mut Changes, changes: &[Change]) -> Option<String> {
    let before = adopted.all.len();
    for change in changes {
        if !adopted.all.contains(change) {
            adopted.all.push(change.clone());
        }
    }
    if adopted.all.len() == before {
        return None;
    }
    let fault = Spec::parse(&adopted.made().text(&[])).err()?;
    adopted.all.truncate(before);
    Some(fault.message)
}

/// What the user should check in a chain that was applied.
fn caveats(chain: &Chain, names: &Names) -> Vec<String> {
    let sides = || chain.groups.iter().flatten();
    let renamed = sides()
        .flat_map(formula::names)
        .filter_map(|mention| names.renaming(mention));
    // Copying from a web page flattens 10⁹ to 109.
    let flattened = sides().filter_map(|side| match side {
        Expr::Constant(value) => {
            let digits = value
                .whole()
                .filter(|n| matches!(n, 103..=109 | 1012 | 1018))?
                .to_string();
            Some(format!("if {digits} is a power, write 10^{}", &digits[2..]))
        }
        _ => None,
    });
    renamed.chain(flattened).collect()
}

fn entry(quote: &str, remarks: Vec<String>) -> String {
    let mut distinct = Vec::new();
    for remark in remarks {
        if !distinct.contains(&remark) {
            distinct.push(remark);
        }
    }
    let quote = crate::text::shorten(quote, LONGEST_QUOTE);
    format!("{quote}: {}", distinct.join("; "))
}
