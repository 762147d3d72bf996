//! Takes apart an input that is only a row of tests.

use super::expr::Expr;
use super::tree::{Count, Kind, Repeat, Spec};
use super::value::{Value, Values};

/// How an input says where its rounds end. Whether they are tests, the spec cannot say for sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounds<'a> {
    /// A number with this name comes first. `have_sizes` if each round has a size of its own.
    Counted { name: &'a str, have_sizes: bool },
    /// They go on to a special line, or to the end of the file.
    Open,
}

impl Spec {
    /// `None` unless the whole input is one `repeat`, with nothing but its count or its last line.
    pub fn rounds(&self) -> Option<Rounds<'_>> {
        self.outer_repeat().map(|(_, _, rounds)| rounds)
    }

    /// For each of the `rounds`, the input that has only that one.
    pub fn rounds_apart(&self, input: &Values) -> Option<Vec<String>> {
        let (place, repeat, rounds) = self.outer_repeat()?;
        let Value::Repeat(values) = &input.0[place] else {
            return None;
        };
        let alone = |round: &[Value]| {
            let mut values = vec![Value::Repeat(round.to_vec())];
            values.splice(..0, (rounds != Rounds::Open).then_some(Value::Scalar(1)));
            values.extend_from_slice(&input.0[place + 1..]);
            self.print(&Values(values))
        };
        Some(values.chunks(repeat.body.nodes.len()).map(alone).collect())
    }

    fn outer_repeat(&self) -> Option<(usize, &Repeat, Rounds<'_>)> {
        let nodes = &self.body.nodes;
        let (place, repeat) = (nodes.iter().enumerate()).find_map(|(at, it)| match &it.kind {
            Kind::Repeat(repeat) => Some((at, &**repeat)),
            _ => None,
        })?;
        let rounds = match (&repeat.count, &nodes[..place]) {
            (Count::Range(..), []) => Rounds::Open,
            (Count::Exact(count @ Expr::Name(_)), [first]) => {
                let slot = first.slot.filter(|slot| count.slots() == [*slot])?;
                Rounds::Counted {
                    name: &self.names[slot].text,
                    have_sizes: self.names[slot].counts_tests,
                }
            }
            _ => return None,
        };
        let has_no_more = nodes.len() == place + 1 + usize::from(repeat.sentinel.is_some());
        (has_no_more && !repeat.is_inline).then_some((place, repeat, rounds))
    }
}

#[cfg(test)]
mod tests {
    use crate::spec::{Spec, Strictness};

    fn apart(spec: &str, input: &str) -> Option<Vec<String>> {
        let spec = Spec::parse(spec).unwrap();
        spec.rounds_apart(&spec.read(input.as_bytes(), Strictness::Exact).unwrap())
    }

    #[test]
    fn each_round_becomes_an_input_of_the_same_form() {
        let counted = "t: int(1, 9)\nrepeat t {\nn: int(1, 9)\nints(n, 1, 9)\n}";
        let tests = apart(counted, "2\n1\n5\n2\n6 7\n").unwrap();
        assert_eq!(tests, ["1\n1\n5\n", "1\n2\n6 7\n"]);
        let ended = "repeat 1..9 {\nint(1, 9)\n}\n\"0\"";
        assert_eq!(apart(ended, "4\n5\n0\n").unwrap(), ["4\n0\n", "5\n0\n"]);
    }

    #[test]
    fn rounds_that_share_other_values_stay_together() {
        let queries = "int(1, 9)\nq: int(1, 9)\nrepeat q {\nint(1, 9)\n}";
        assert_eq!(apart(queries, "7\n2\n1\n1\n"), None);
        let more = "n: int(1, 9)\nrepeat n {\nint(1, 9)\n}\nint(1, 9)";
        assert_eq!(apart(more, "2\n1\n1\n3\n"), None);
    }
}
