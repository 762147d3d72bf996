//! Alphabets and invariants, from the values alone. Each stays close to the samples:
//! an input outside the real constraints makes two right solutions differ.

use std::collections::{BTreeMap, BTreeSet};

use crate::infer::samples::sample::Token;

/// The evidence, in bits, past which chance is no longer believed.
const SETTLED: f64 = 8.0;

pub fn ends<T: Ord + Copy + Default>(values: impl Iterator<Item = T> + Clone) -> (T, T) {
    (
        values.clone().min().unwrap_or_default(),
        values.max().unwrap_or_default(),
    )
}

/// The sets of keywords that many problems use. Of two that overlap, the more usual is first.
const USUAL_SETS: [&str; 17] = [
    "yes no",
    "true false",
    "left right",
    "left right up down",
    "north south east west",
    "rock paper scissors",
    "monday tuesday wednesday thursday friday saturday sunday",
    "mon tue wed thu fri sat sun",
    "january february march april may june july august september october november december",
    "y n",
    "l r",
    "l r u d",
    "n s e w",
    "r g b",
    "s h d c",
    "s m l",
    "a c g t",
];

/// The first usual set that has all these words, in their own case.
pub fn usual_set(words: &BTreeSet<&str>) -> Option<Vec<String>> {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    let cases: [&dyn Fn(&str) -> String; 3] = [&str::to_owned, &str::to_uppercase, &capitalised];
    let mut sets = (USUAL_SETS.iter())
        .flat_map(|set| cases.map(|case| Vec::from_iter(set.split(' ').map(case))));
    sets.find(|set| words.iter().all(|word| set.iter().any(|it| it == word)))
}

/// The few words that keep coming back, if that is what these are.
pub fn vocabulary(tokens: &[Token]) -> Option<Vec<String>> {
    let words: BTreeSet<&str> = tokens.iter().map(|token| token.text).collect();
    let is_closed = words.len() <= 8
        && (tokens.len() >= (2 * words.len()).max(3)
            || (words.iter().any(|it| it.len() > 1) && usual_set(&words).is_some()));
    is_closed.then(|| words.into_iter().map(str::to_owned).collect())
}

/// The characters seen. A whole class stands for them where they look like a draw from it.
pub fn alphabet(tokens: &[Token], is_board: bool) -> String {
    let mut counts: BTreeMap<char, usize> = BTreeMap::new();
    tokens
        .iter()
        .flat_map(|token| token.text.chars())
        .for_each(|c| *counts.entry(c).or_default() += 1);
    let mut set = String::new();
    for (first, last) in [('a', 'z'), ('A', 'Z'), ('0', '9')] {
        let class = Vec::from_iter(counts.range(first..=last).map(|(_, count)| *count));
        let (kinds, total) = (class.len(), class.iter().sum::<usize>());
        let is_compass = ["LRUD", "NSEW", "ACGT", "RGB", "XO", "01"]
            .iter()
            .any(|known| {
                counts
                    .keys()
                    .all(|c| known.contains(c.to_ascii_uppercase()))
            });
        let is_open = match is_board && first != '0' {
            true => kinds >= 7 || (kinds >= 4 && kinds == counts.len() && 2 * total < 5 * kinds),
            // Single letters are mostly codes.
            false if tokens.iter().all(|token| token.length() == 1) => kinds >= 5,
            false => {
                kinds >= 7 || (kinds >= 5 && total < 3 * kinds) || (kinds >= 2 && total < 2 * kinds)
            }
        };
        if is_open && !(is_compass && first != 'a') {
            set += &format!("{first}-{last}");
            counts.retain(|c, _| !(first..=last).contains(c));
        }
    }
    set.extend(counts.keys().filter(|&&c| c != '-'));
    set.extend(counts.contains_key(&'-').then_some('-'));
    set
}

/// The characters seen, with the whole class of each letter and digit.
pub fn whole_classes(tokens: &[Token]) -> String {
    let mut seen = BTreeSet::from_iter(tokens.iter().flat_map(|token| token.text.chars()));
    let mut set = String::new();
    for (first, last) in [('a', 'z'), ('A', 'Z'), ('0', '9')] {
        if seen.range(first..=last).next().is_some() {
            set += &format!("{first}-{last}");
            seen.retain(|c| !(first..=last).contains(c));
        }
    }
    set.extend(seen.iter().filter(|&&c| c != '-'));
    set.extend(seen.get(&'-'));
    set
}

fn log2_factorial(n: usize) -> f64 {
    (2..=n.min(1000)).map(|factor| (factor as f64).log2()).sum()
}

/// `1 2 3 4 5` is how a lazy sample looks, and promises nothing.
pub fn is_counting(list: &[i128]) -> bool {
    list.windows(2).all(|pair| pair[1] == pair[0] + 1)
        && list.first().is_none_or(|&first| (0..=1).contains(&first))
}

/// If every list is sorted: how surprising that is, in bits.
pub fn sortedness(lists: &[Vec<i128>]) -> Option<f64> {
    let orders = |list: &Vec<i128>| {
        log2_factorial(list.len())
            - list
                .chunk_by(|a, b| a == b)
                .map(|run| log2_factorial(run.len()))
                .sum::<f64>()
    };
    let telling = lists.iter().filter(|list| !is_counting(list));
    (lists.iter().all(|list| list.is_sorted())).then(|| telling.map(orders).sum())
}

/// The birthday problem: how surprising it is that so many draws from `room` values all differ.
pub fn all_different(draws: usize, room: f64) -> f64 {
    (0..draws)
        .map(|taken| -(1.0 - taken as f64 / room).log2())
        .sum()
}

/// If no list has a repeat: how surprising that is, in bits.
pub fn distinctness(lists: &[Vec<i128>]) -> Option<f64> {
    let surprise = |list: &Vec<i128>| {
        let (low, high) = ends(list.iter().copied());
        all_different(list.len(), (high - low + 1) as f64)
    };
    let telling = lists.iter().filter(|list| !is_counting(list));
    (lists
        .iter()
        .all(|list| BTreeSet::from_iter(list).len() == list.len()))
    .then(|| telling.map(surprise).sum())
}

/// The base, if every list is a permutation and that is no accident.
pub fn permutation_base(lists: &[Vec<i128>]) -> Option<i128> {
    let is_one = |list: &Vec<i128>, base: i128| {
        BTreeSet::from_iter(list.iter().copied())
            .into_iter()
            .eq((base..).take(list.len()))
    };
    let shuffled: usize = lists
        .iter()
        .filter(|list| !is_counting(list))
        .map(Vec::len)
        .sum();
    [1, 0]
        .into_iter()
        .find(|&base| shuffled >= 4 && lists.iter().all(|list| is_one(list, base)))
}

/// The base, if each value is a vertex before its own.
pub fn parents_base(lists: &[Vec<i128>]) -> Option<i128> {
    let fits = |list: &Vec<i128>, base: i128| {
        list.iter()
            .zip(base..)
            .all(|(parent, last)| (base..=last).contains(parent))
    };
    [1, 0].into_iter().find(|&base| {
        lists.iter().map(Vec::len).sum::<usize>() >= 3 && lists.iter().all(|list| fits(list, base))
    })
}

pub type Board = Vec<Vec<char>>;

/// The character that is empty, if everything else rests on the floor.
pub fn falls(boards: &[Board]) -> Option<char> {
    // The top row of a settled board is mostly empty.
    let top = BTreeSet::from_iter(boards.iter().flat_map(|board| board[0].iter().copied()));
    top.into_iter().find(|&empty| {
        let mut evidence = 0.0;
        let columns = boards.iter().flat_map(|board| {
            (0..board[0].len()).map(|at| Vec::from_iter(board.iter().map(|row| row[at] != empty)))
        });
        for column in columns {
            let filled = column.iter().filter(|&&is_filled| is_filled).count();
            evidence += log2_factorial(column.len())
                - log2_factorial(filled)
                - log2_factorial(column.len() - filled);
            if !column.is_sorted() {
                return false;
            }
        }
        evidence >= SETTLED
    })
}

/// The marks, such as a start and a goal, of which every board has exactly one.
pub fn once(boards: &[Board]) -> String {
    let all: BTreeSet<char> = boards.iter().flatten().flatten().copied().collect();
    let is_single = |mark: &char| {
        boards
            .iter()
            .all(|board| board.iter().flatten().filter(|c| *c == mark).count() == 1)
    };
    let cells: usize = boards.iter().flatten().map(Vec::len).sum();
    let marks: String = all
        .iter()
        .copied()
        .filter(is_single)
        .filter(|c| !".#01".contains(*c))
        .collect();
    let is_ground_plain = (1..=4).contains(&(all.len() - marks.chars().count()));
    if is_ground_plain && marks.len() <= 4 && cells >= 2 * all.len() {
        marks
    } else {
        String::new()
    }
}
