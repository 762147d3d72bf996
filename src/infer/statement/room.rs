//! Drops a guess that values are distinct, where the stated sizes leave too little room for it.

use std::collections::BTreeMap;

use crate::infer::draft::{Draft, Item, Kind, Origin, Promise, formula};
use crate::spec::Expr;

/// Otherwise the guess would quietly keep every input below the stated size.
pub fn drop_distinctness(draft: &mut Draft) {
    let mut stated = BTreeMap::new();
    draft.for_each_item(|item| {
        let high = item.values.as_ref().map(|range| &range.high);
        let certain = high.filter(|high| item.is_size && high.origin.is_certain());
        stated.insert(
            item.name.clone(),
            certain.and_then(|it| formula::integer(&it.value)),
        );
        let count = item.counts.first().and_then(|count| match count.exact()? {
            Expr::Name(name) => *stated.get(name)?,
            _ => None,
        });
        let too_tight = Vec::from_iter(item.rules.iter().map(|rule| {
            room(item, &rule.promise)
                .zip(count)
                .is_some_and(|(room, count)| room < count)
        }));
        for (rule, _) in item.rules.iter_mut().zip(too_tight).filter(|it| it.1) {
            rule.holds.set(false, Origin::Statement);
        }
    });
}

/// How many values or rows can all differ, if that is what is promised.
fn room(item: &Item, promise: &Promise) -> Option<i128> {
    let width = |item: &Item| {
        let range = item.values.as_ref()?;
        let [low, high] = [&range.low, &range.high].map(|end| formula::integer(&end.value));
        Some(high?.saturating_sub(low?).saturating_add(1))
    };
    match (promise, &item.kind) {
        (Promise::Distinct, _) => width(item),
        (Promise::Condition(condition), Kind::Repeat) => {
            let names = condition.strip_prefix("distinct(")?.strip_suffix(')')?;
            let columns = item.inner.iter().flatten().flatten();
            (columns.filter(|column| names.split(", ").any(|name| name == column.name)))
                .try_fold(1i128, |room, column| {
                    Some(room.saturating_mul(width(column)?))
                })
        }
        _ => None,
    }
}
