use super::{BUDGET, learn};
use crate::infer::probing::{Answer, Prober, reads, small_inputs};
use crate::spec::Spec;

/// Reads numbers as testlib does.
struct Reader<'a>(std::str::SplitAsciiWhitespace<'a>);

impl Reader<'_> {
    fn int(&mut self, low: i128, high: i128) -> Result<i128, String> {
        let value = self.0.next().and_then(|it| it.parse().ok());
        match value.ok_or("Expected integer")? {
            value if (low..=high).contains(&value) => Ok(value),
            value => Err(format!(
                "equals to {value}, violates the range [{low}, {high}]"
            )),
        }
    }
}

type Validator = fn(&mut Reader) -> Result<(), String>;

/// The spec that is learnt, once its small inputs have proved legal.
fn learnt(samples: &[&str], validator: Validator, is_silent: bool) -> Spec {
    let answer = |text: &str| match validator(&mut Reader(text.split_ascii_whitespace())) {
        Ok(()) => Answer::Accepted,
        Err(_) if is_silent => Answer::Refused(String::new()),
        Err(message) => Answer::Refused(message),
    };
    let judge = |texts: &[&str]| Ok(texts.iter().map(|text| answer(text)).collect());
    let mut draft = crate::infer::samples::infer(samples).draft;
    let samples = Vec::from_iter(samples.iter().map(|it| (*it).to_owned()));
    learn(
        &mut Prober::new(&judge, &samples, BUDGET, &|| false),
        &mut draft,
    )
    .unwrap();
    for text in small_inputs(&draft, 40) {
        assert_eq!(answer(&text), Answer::Accepted, "{}{text}", draft.text(&[]));
    }
    draft.spec(&[]).unwrap()
}

#[test]
fn bounds_and_rules_are_learnt_with_messages_and_without() {
    let validator: Validator = |input| {
        let n = input.int(2, 300)?;
        input.int(0, n - 1)?;
        let mut seen = std::collections::BTreeSet::new();
        for _ in 0..n {
            if !seen.insert(input.int(-50, 1_000_000)?) {
                return Err("a value is repeated".to_owned());
            }
        }
        Ok(())
    };
    for is_silent in [false, true] {
        let spec = learnt(
            &["3 2\n40 7 19\n", "4 1\n8 61 5 30\n"],
            validator,
            is_silent,
        );
        let of_size = |n: i32| {
            format!(
                "{n} {}\n{}\n",
                n - 1,
                Vec::from_iter((0..n).map(|it| it.to_string())).join(" ")
            )
        };
        for legal in ["2 0\n-50 1000000\n", &of_size(300)] {
            assert!(reads(&spec, legal), "{}", spec.text());
        }
        for illegal in [
            "2 2\n1 2\n",
            "2 1\n5 5\n",
            "2 1\n1 1000001\n",
            &of_size(301),
        ] {
            assert!(!reads(&spec, illegal), "{}", spec.text());
        }
    }
}

#[test]
fn a_bound_may_be_a_formula_with_a_cap() {
    let validator: Validator = |input| {
        let n = input.int(1, 100_000)?;
        input.int(0, (n * (n - 1) / 2).min(200_000)).map(drop)
    };
    let spec = learnt(&["4 5\n", "7 2\n"], validator, false);
    assert!(spec.text().contains("/ 2, 200000)"), "{}", spec.text());
}

#[test]
fn the_total_of_a_size_is_taken_from_the_message() {
    let validator: Validator = |input| {
        let mut total = 0;
        for _ in 0..input.int(1, 50)? {
            let n = input.int(1, 200)?;
            total += n;
            (0..n).try_for_each(|_| input.int(1, 9).map(drop))?;
        }
        match total {
            ..=5000 => Ok(()),
            _ => Err(format!("the sum of n is {total}, which is over 5000")),
        }
    };
    let spec = learnt(&["3\n2\n4 1\n4\n9 2 2 7\n3\n5 5 1\n"], validator, false);
    assert!(spec.text().contains("<= 5000"), "{}", spec.text());
}

#[test]
fn rules_are_learnt_though_no_generated_input_keeps_them_all() {
    let validator: Validator = |input| {
        let [a, b, c] = [input.int(1, 900)?, input.int(1, 900)?, input.int(1, 900)?];
        match (a % 15, b % 7, c % 10) {
            (0, 0, 0) => Ok(()),
            _ => Err("not a multiple".to_owned()),
        }
    };
    let spec = learnt(&["45 14 30\n", "30 49 70\n"], validator, false);
    assert!(reads(&spec, "885 7 900\n"));
}
