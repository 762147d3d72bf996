//! What the sources of the solutions show about the input.
//!
//! `parse` turns a source into `code`, and `follow` finds its `layout`: the reads, their loops, and
//! the use of each value. `trace` walks that over the samples. `shapes` then offers the layout to
//! the samples' search, and `facts` puts the uses into the draft.

mod code;
mod facts;
mod follow;
mod items;
mod layout;
mod parse;
mod shapes;
mod sources;
mod sum;
mod trace;

#[cfg(test)]
mod tests;

pub use items::of_tokens as items_of_tokens;
pub use sources::{Sources, is_source};

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{Draft, ItemId, Kind, formula};
use super::probing::keep_shared_rules;
use super::samples::{self, Guide, Sample};
use code::Kind as ReadKind;
use facts::{Limits, Use};
use layout::{Layout, Unit};
use sources::Source;
use trace::Trace;

/// Likely inputs keep each rule that has this chance of being real.
const LIKELY_RULE: f64 = 0.27;

/// Names that say less than an invented one.
const VAGUE_NAMES: [&str; 9] = [
    "_", "tmp", "temp", "buf", "line", "input", "in", "first", "second",
];

/// A source whose reads fit the samples.
struct Program<'a> {
    source: &'a Source,
    layout: Layout,
    trace: Trace,
}

/// The draft that the samples and the sources give together, and the names of the sources used.
pub fn infer(
    texts: &[&str],
    sources: &Sources,
    guide: Option<&dyn Guide>,
) -> (samples::Layout, Vec<String>) {
    let mut samples = Vec::from_iter(texts.iter().map(|text| Sample::new(text)));
    let programs = Vec::from_iter(sources.all.iter().filter_map(|source| {
        let layout = source.layout()?;
        let trace = trace::trace(&layout, &samples)?;
        Some(Program {
            source,
            layout,
            trace,
        })
    }));
    let whole = programs.iter().find(|program| program.trace.is_whole);
    if let Some(program) = whole.or(programs.first()) {
        program.mark_digits(&mut samples);
    }
    let proposals = programs
        .iter()
        .filter_map(|it| shapes::propose(&it.layout, &it.trace, &samples));
    let mut found = samples::infer_with(texts, &samples, &Vec::from_iter(proposals), guide);
    if found.unexplained.is_some() {
        return (found, Vec::new());
    }
    let evidence = gather(&found.draft, &samples, &programs);
    let mut informed = found.draft.clone();
    add_facts(&mut informed, &evidence, sources);
    if informed.is_sound(texts) {
        found.draft = informed;
    }
    // A statement says which rules there are.
    if guide.is_none() {
        keep_shared_rules(&mut found.draft, texts, LIKELY_RULE);
    }
    rename(&mut found.draft, &evidence);
    (
        found,
        programs.iter().map(|it| it.source.name.clone()).collect(),
    )
}

impl Program<'_> {
    /// Says which tokens of digits are strings, and which are numbers.
    fn mark_digits(&self, samples: &mut [Sample]) {
        let mut texts: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        let mut words = BTreeSet::new();
        for (sample, owners) in samples.iter().zip(&self.trace.owners) {
            for (token, owner) in sample.lines.iter().flatten().zip(owners) {
                if let Some(read) = *owner {
                    texts.entry(read).or_default().push(token.text);
                    words.extend(token.number.is_none().then_some(read));
                }
            }
        }
        // A line such as `0` or `END` may end the input, and is then no word among the others.
        let has_numbers = |id: usize| {
            let numbers = texts[&id].iter().filter(|it| it.parse::<i64>().is_ok());
            BTreeSet::from_iter(numbers).len() > 1
        };
        // A long number is read as text too, and as a string it would get zeros in front.
        let is_string = |id: usize| {
            let (read, met) = (&self.layout.reads[id], self.trace.reads.get(&id));
            let is_counted = met.is_some_and(|met| {
                !met.counted_by.is_empty() && met.sizes.is_some_and(|it| it.1 > 1)
            });
            let is_binary = texts
                .get(&id)
                .filter(|_| read.is_spelled)
                .is_some_and(|all| {
                    all.iter()
                        .all(|text| text.trim_matches(['0', '1']).is_empty())
                        && all
                            .iter()
                            .any(|text| text.len() > 2 && text[1..].contains('1'))
                });
            match read.unit {
                Unit::Letters(_) => met.is_some_and(|met| met.is_partial),
                Unit::Fields => false,
                // Numbers among words are words too.
                Unit::Token if words.contains(&id) && has_numbers(id) => true,
                _ => read.kind == ReadKind::Text && (is_counted || is_binary),
            }
        };
        for (sample, owners) in samples.iter_mut().zip(&self.trace.owners) {
            for (token, owner) in sample.lines.iter_mut().flatten().zip(owners) {
                match *owner {
                    Some(read) if is_string(read) => token.number = None,
                    Some(read) => {
                        let read = &self.layout.reads[read];
                        token.is_quantity = matches!(read.kind, ReadKind::Integer(_));
                        token.is_operand = read.is_operand && read.numbers.is_empty();
                    }
                    None => {}
                }
            }
        }
    }
}

/// The tokens of one item, and what each program does with them.
#[derive(Default)]
struct Evidence<'a> {
    tokens: BTreeSet<&'a str>,
    uses: Vec<Use<'a>>,
}

fn gather<'a>(
    draft: &Draft,
    samples: &[Sample<'a>],
    programs: &'a [Program],
) -> BTreeMap<ItemId, Evidence<'a>> {
    let mut all: BTreeMap<ItemId, Evidence> = BTreeMap::new();
    let items = Vec::from_iter(samples.iter().map(|sample| items::of_tokens(draft, sample)));
    for (sample, items) in samples.iter().zip(&items) {
        for (token, item) in sample.lines.iter().flatten().zip(items) {
            all.entry(*item).or_default().tokens.insert(token.text);
        }
    }
    for program in programs {
        let mut counts: BTreeMap<ItemId, BTreeMap<usize, usize>> = BTreeMap::new();
        let pairs = items
            .iter()
            .zip(&program.trace.owners)
            .flat_map(|(items, owners)| items.iter().zip(owners));
        for (item, read) in pairs.filter_map(|(item, owner)| Some((*item, (*owner)?))) {
            // The `12` of `12:30` says nothing about the whole token.
            let is_fragment = program.layout.reads[read].unit == Unit::Number
                && program
                    .trace
                    .reads
                    .get(&read)
                    .is_some_and(|met| met.is_partial);
            if !is_fragment {
                *counts.entry(item).or_default().entry(read).or_default() += 1;
            }
        }
        for (item, counts) in counts {
            let mut reads = Vec::from_iter(counts);
            reads.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
            all.entry(item).or_default().uses.push(Use {
                program: &program.source.name,
                is_trusted: program.source.is_trusted,
                reads: reads
                    .iter()
                    .map(|(read, _)| &program.layout.reads[*read])
                    .collect(),
            });
        }
    }
    all
}

fn add_facts(draft: &mut Draft, evidence: &BTreeMap<ItemId, Evidence>, sources: &Sources) {
    let reserved = draft
        .items()
        .into_iter()
        .filter_map(|item| match &item.kind {
            Kind::Literal(text) => Some(text.clone()),
            _ => None,
        });
    let reserved = Vec::from_iter(reserved);
    for (&id, Evidence { tokens, uses }) in evidence {
        // With nobody to trust, a limit has to hold for every solution.
        let is_known = uses.len() == sources.solutions;
        let limits = Limits {
            uses: uses
                .iter()
                .filter(|it| it.is_trusted || !sources.has_trusted && is_known)
                .collect(),
            needs_all: !sources.has_trusted,
        };
        let Some(item) = draft.item_mut(id) else {
            continue;
        };
        facts::bound(item, &limits);
        facts::admit_numbers(item, uses);
        facts::close_code(item, &limits);
        facts::spell(item, uses, tokens, &reserved);
        // Room for the vertex u, which is at most n, is room for n.
        let size = item.values.as_ref().map(|range| range.high.value.clone());
        let is_size =
            |item: &&super::draft::Item| item.id < id && Some(formula::name(&item.name)) == size;
        let size = draft.items().into_iter().rfind(is_size).map(|item| item.id);
        if let (Some(size), Some((most, origin))) =
            (size.and_then(|id| draft.item_mut(id)), limits.most())
        {
            facts::make_room(size, false, most, origin);
        }
    }
}

fn rename(draft: &mut Draft, evidence: &BTreeMap<ItemId, Evidence>) {
    let named = draft.items().into_iter().filter(|item| {
        !item.name.is_empty() && !matches!(item.kind, Kind::Tree | Kind::Graph { .. })
    });
    let names = named.filter_map(|item| {
        // Names from two programs could contradict each other, so the first decides.
        let name = evidence.get(&item.id)?.uses.first()?.reads[0]
            .name
            .as_deref()?;
        (!VAGUE_NAMES.contains(&name)).then_some((item.id, name))
    });
    for (id, name) in Vec::from_iter(names) {
        draft.rename(id, name);
    }
}
