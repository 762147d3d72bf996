//! A strict reader of lines and tokens: single spaces, canonical numbers, and nothing left over.

use std::collections::{HashSet, VecDeque};
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::RangeBounds;

pub const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
pub const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
pub const DIGITS: &str = "0123456789";

pub type Verdict<T = ()> = Result<T, String>;
pub type Int = i128;
type Edge = (Int, Int);

pub struct Reader<'a> {
    lines: Vec<&'a str>,
    /// How many lines have been started.
    started: usize,
    /// What is left of the current line, or `None` between lines.
    tokens: Option<VecDeque<&'a str>>,
}

/// Readers of one token, which leave the line open.
impl<'a> Reader<'a> {
    pub fn token(&mut self) -> Verdict<&'a str> {
        let token = self.line()?.pop_front().ok_or("the line ends early")?;
        require(!token.is_empty(), "single spaces")?;
        Ok(token)
    }

    pub fn int(&mut self, range: impl RangeBounds<Int> + Debug) -> Verdict<Int> {
        let token = self.token()?;
        let value = token.parse::<Int>().ok();
        value
            .filter(|value| value.to_string() == token && range.contains(value))
            .ok_or_else(|| format!("expected an integer in {range:?}, found {token:?}"))
    }

    pub fn decimal(&mut self, digits: usize) -> Verdict<f64> {
        let token = self.token()?;
        let value = token.parse::<f64>().ok();
        value
            .filter(|value| value.is_finite())
            .filter(|_| {
                token
                    .split_once('.')
                    .is_some_and(|(_, tail)| tail.len() == digits)
            })
            .ok_or_else(|| format!("expected a number with {digits} decimals, found {token:?}"))
    }

    pub fn word(&mut self, alphabet: &str) -> Verdict<&'a str> {
        let token = self.token()?;
        match token.chars().find(|&letter| !alphabet.contains(letter)) {
            Some(letter) => Err(format!("expected one of {alphabet:?}, found {letter:?}")),
            None => Ok(token),
        }
    }

    pub fn keyword(&mut self, keywords: &[&str]) -> Verdict<&'a str> {
        let token = self.token()?;
        require(keywords.contains(&token), &format!("one of {keywords:?}"))?;
        Ok(token)
    }
}

/// Readers that finish the line, or read several.
impl<'a> Reader<'a> {
    pub fn end_line(&mut self) -> Verdict {
        require(self.line()?.is_empty(), "the end of the line")?;
        self.tokens = None;
        Ok(())
    }

    /// One integer for each lower limit.
    pub fn at_least<const N: usize>(&mut self, mut limits: [Int; N]) -> Verdict<[Int; N]> {
        for limit in &mut limits {
            *limit = self.int(*limit..)?;
        }
        self.end_line()?;
        Ok(limits)
    }

    /// One positive integer.
    pub fn count(&mut self) -> Verdict<Int> {
        Ok(self.at_least([1])?[0])
    }

    pub fn row(
        &mut self,
        count: Int,
        range: impl RangeBounds<Int> + Debug + Clone,
    ) -> Verdict<Vec<Int>> {
        let row = (0..count)
            .map(|_| self.int(range.clone()))
            .collect::<Verdict<_>>()?;
        self.end_line()?;
        Ok(row)
    }

    pub fn matrix(
        &mut self,
        rows: Int,
        columns: Int,
        range: impl RangeBounds<Int> + Debug + Clone,
    ) -> Verdict<Vec<Vec<Int>>> {
        (0..rows)
            .map(|_| self.row(columns, range.clone()))
            .collect()
    }

    pub fn permutation(&mut self, n: Int) -> Verdict {
        require(distinct(self.row(n, 1..=n)?), "a permutation")
    }

    /// `l r`, with 1 ≤ l ≤ r ≤ n.
    pub fn range(&mut self, n: Int) -> Verdict {
        let left = self.int(1..=n)?;
        self.row(1, left..=n).map(drop)
    }

    pub fn string(&mut self, alphabet: &str) -> Verdict<&'a str> {
        let word = self.word(alphabet)?;
        self.end_line()?;
        Ok(word)
    }

    pub fn grid(&mut self, rows: Int, columns: Int, alphabet: &str) -> Verdict<Vec<&'a str>> {
        let row = |_| {
            let row = self.string(alphabet)?;
            require(
                row.len() as Int == columns,
                &format!("{columns} characters"),
            )?;
            Ok(row)
        };
        (0..rows).map(row).collect()
    }

    /// Lines of two different vertices and `weights` positive integers.
    pub fn edges(
        &mut self,
        count: Int,
        vertices: impl RangeBounds<Int> + Debug + Clone,
        weights: Int,
    ) -> Verdict<Vec<Edge>> {
        let edge = |_| {
            let edge = (self.int(vertices.clone())?, self.int(vertices.clone())?);
            require(edge.0 != edge.1, "two different vertices")?;
            self.row(weights, 1..)?;
            Ok(edge)
        };
        (0..count).map(edge).collect()
    }

    pub fn tree(&mut self, n: Int, base: Int, weights: Int) -> Verdict {
        let edges = self.edges(n - 1, base..base + n, weights)?;
        require(connected(n, base, &edges), "a tree")
    }

    pub fn repeat<T>(
        &mut self,
        count: Int,
        mut block: impl FnMut(&mut Self) -> Verdict<T>,
    ) -> Verdict {
        (0..count).try_for_each(|_| block(self).map(drop))
    }

    /// A line with a positive count, then the block that many times.
    pub fn counted<T>(&mut self, block: impl FnMut(&mut Self) -> Verdict<T>) -> Verdict {
        let count = self.count()?;
        self.repeat(count, block)
    }

    /// The block any number of times, then the sentinel line.
    pub fn until<T>(
        &mut self,
        sentinel: &str,
        mut block: impl FnMut(&mut Self) -> Verdict<T>,
    ) -> Verdict {
        while self.lines.get(self.started) != Some(&sentinel) {
            block(self)?;
        }
        self.started += 1;
        Ok(())
    }

    /// The block at least once, to the end of the file.
    pub fn until_end<T>(&mut self, mut block: impl FnMut(&mut Self) -> Verdict<T>) -> Verdict {
        block(self)?;
        while self.started < self.lines.len() {
            block(self)?;
        }
        Ok(())
    }
}

impl<'a> Reader<'a> {
    pub fn check(input: &'a str, read: fn(&mut Reader) -> Verdict) -> Verdict {
        let body = input.strip_suffix('\n').ok_or("no final line end")?;
        let mut reader = Self {
            lines: body.split('\n').collect(),
            started: 0,
            tokens: None,
        };
        read(&mut reader)
            .and_then(|()| require(reader.tokens.is_none(), "a finished line"))
            .and_then(|()| require(reader.started == reader.lines.len(), "no more lines"))
            .map_err(|complaint| format!("line {}: {complaint}", reader.started))
    }

    pub fn has_token(&mut self) -> Verdict<bool> {
        Ok(!self.line()?.is_empty())
    }

    fn line(&mut self) -> Verdict<&mut VecDeque<&'a str>> {
        let tokens = match self.tokens.take() {
            Some(tokens) => tokens,
            None => {
                let line = *self.lines.get(self.started).ok_or("the input ends early")?;
                self.started += 1;
                line.split(' ').filter(|_| !line.is_empty()).collect()
            }
        };
        Ok(self.tokens.insert(tokens))
    }
}

pub fn require(holds: bool, promise: &str) -> Verdict {
    if holds {
        Ok(())
    } else {
        Err(format!("expected {promise}"))
    }
}

pub fn distinct<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    items.into_iter().all(|item| seen.insert(item))
}

pub fn exactly_once(grid: &[&str], letter: char) -> Verdict {
    require(
        grid.concat().matches(letter).count() == 1,
        &format!("exactly one {letter}"),
    )
}

/// No edge is repeated, in either direction.
pub fn simple(edges: &[Edge]) -> Verdict {
    require(
        distinct(edges.iter().map(|&(u, v)| (u.min(v), u.max(v)))),
        "no repeated edge",
    )
}

pub fn connected(n: Int, base: Int, edges: &[Edge]) -> bool {
    if n > edges.len() as Int + 1 {
        return false;
    }
    let mut leaders: Vec<usize> = (0..n as usize).collect();
    let mut components = n;
    for &(u, v) in edges {
        let [u, v] = [u, v].map(|vertex| {
            let mut at = (vertex - base) as usize;
            while leaders[at] != at {
                leaders[at] = leaders[leaders[at]];
                at = leaders[at];
            }
            at
        });
        components -= Int::from(u != v);
        leaders[u] = v;
    }
    components == 1
}
