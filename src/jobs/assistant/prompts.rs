//! What the assistant is told, and what is taken from its answer. No solution is in sight here.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::results::Role;
use crate::statement::Statement;
use crate::text::shorten;

/// One file that the assistant can be asked for.
pub(super) struct Wanted {
    pub name: &'static str,
    pub role: Role,
    task: &'static str,
}

macro_rules! program {
    () => {
        "Write it in Python 3, with the standard library alone. It reads the input from stdin, and \
         prints the answer to stdout. Being right matters, and speed does not: it needs to handle \
         only the samples and other small inputs."
    };
}

/// They are asked in different words, so that a model that never varies still writes two programs.
pub(super) const BRUTE_FORCES: [Wanted; 2] = [
    Wanted {
        name: "brute1.py",
        role: Role::BruteForce,
        task: concat!(
            "Write a brute force for the problem below. Follow the statement word for word, and \
             try every possibility. Use no clever idea. ",
            program!()
        ),
    },
    Wanted {
        name: "brute2.py",
        role: Role::BruteForce,
        task: concat!(
            "Write a brute force for the problem below. First list the corner cases that the \
             statement allows, and then compute the answer from its definitions, in the plainest way. ",
            program!()
        ),
    },
];

pub(super) const CHECKER: Wanted = Wanted {
    name: "checker.py",
    role: Role::Checker,
    task: "Write a checker for the problem below, which allows several answers. Write it in Python 3, \
        with the standard library alone. It is started as `checker.py INPUT OUTPUT ANSWER`, with three \
        file names: a legal input, the output to judge, and one right output. It exits with 0 if OUTPUT \
        is right, even if it is not the same as ANSWER. Otherwise it prints the reason to stderr, and \
        exits with 1. OUTPUT may hold anything at all, and that must never cause an uncaught exception.",
};

pub(super) const SPEC: Wanted = Wanted {
    name: "input.spec",
    role: Role::Spec,
    task: concat!(
        "Write a spec of the input of the problem below. It must allow the legal inputs and no \
         others, with the statement's own bounds and promises. This is the language of specs:\n\n",
        include_str!("../../../docs/reference/spec.md")
    ),
};

/// The manual's sections from here on are about commands, and not about the language.
const END_OF_LANGUAGE: &str = "\n## --require";
const LONGEST_RETURNED: usize = 20_000;

/// `samples` are inputs with their answers.
pub(super) fn first(wanted: &Wanted, statement: &Statement, samples: &[[String; 2]]) -> String {
    let task = wanted
        .task
        .split(END_OF_LANGUAGE)
        .next()
        .unwrap_or_default();
    let Statement { story, input, .. } = statement;
    let mut prompt = format!("{task}\n\n# The problem\n\n{story}\n\n# Its input\n\n{input}\n");
    for ([input, output], number) in samples.iter().zip(1..) {
        let (input, output) = (input.trim_end(), output.trim_end());
        prompt += &format!(
            "\n# Sample {number}\n\nInput:\n```\n{input}\n```\nOutput:\n```\n{output}\n```\n"
        );
    }
    prompt
        + "\nEnd your answer with the whole file, in one block between lines of three backticks.\n"
}

/// The command remembers nothing, so it is told all again.
pub(super) fn again(first: &str, file: &str, error: &str) -> String {
    let file = shorten(file.trim_end(), LONGEST_RETURNED);
    format!(
        "{first}\n# An earlier try\n\n```\n{file}\n```\n\nThat try was refused: {error}\n\n\
         Write the whole file again, without that mistake.\n"
    )
}

/// The last fenced block of the likeliest kind, or else the whole answer.
pub(super) fn file_in(answer: &str, role: Role) -> String {
    let answer = anstream::adapter::strip_str(answer).to_string();
    let answer = answer
        .rsplit("</think>")
        .next()
        .unwrap_or_default()
        .replace("\r\n", "\n");
    let (mut blocks, mut is_inside) = (Vec::new(), false);
    for event in Parser::new(&answer) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                let own = if role == Role::Spec { "spec" } else { "py" };
                blocks.push((language.to_lowercase().starts_with(own), String::new()));
                is_inside = true;
            }
            Event::End(TagEnd::CodeBlock) => is_inside = false,
            Event::Text(text) if is_inside => {
                blocks.last_mut().into_iter().for_each(|it| it.1 += &text)
            }
            _ => {}
        }
    }
    let block = blocks.into_iter().max_by_key(|(is_own, _)| *is_own);
    let file = block.map_or(answer, |(_, text)| text);
    format!("{}\n", file.trim_matches('\n').trim_end())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_file_is_found_among_the_talk() {
        for answer in [
            "print(1)",
            "Here:\r\n```\r\nprint(1)\r\n```\r\nGood luck!",
            "```python\nprint(0)\n```\nNo:\n```Python\nprint(1)\n```\nIt prints\n```\n1\n```",
            "<think>\n```python\nprint(0)\n```\n</think>\n\x1b[1mprint(1)\x1b[0m\n",
            "1. Code:\n\n   ```py\n   print(1)\n",
        ] {
            assert_eq!(file_in(answer, Role::BruteForce), "print(1)\n", "{answer}");
        }
    }

    #[test]
    fn the_prompt_for_a_spec_teaches_the_language_and_no_command() {
        let prompt = first(&SPEC, &Statement::default(), &[]);
        assert!(
            prompt.contains("`ints(count, lo, hi)`") && !prompt.contains("crosscheck validate")
        );
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn a_program_comes_out_of_its_fence_whole(talk in "[a-z .\n]{0,40}", code in "[a-z]+(\n {0,8}[a-z#*<(]+){0,5}") {
            let answer = format!("{talk}\n```python\n{code}\n```\n{talk}");
            prop_assert_eq!(file_in(&answer, Role::Checker), code + "\n");
        }
    }
}
