//! Errors, with the faulty part of a file underlined.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::page::{BAD, COMMAND};
use crate::error::{Error, Place};
use crate::text::escape;

pub fn render(error: &Error) -> String {
    let (message, help) = (escape(&error.message), error.help.as_ref().map(escape));
    let Some(place) = &error.place else {
        let help = help.map(|help| format!("{COMMAND}help:{COMMAND:#} {help}\n"));
        return format!("{BAD}error:{BAD:#} {message}\n{}", help.unwrap_or_default());
    };
    let (number, before, marked, after) = parts(place);
    let shown = |text: &str| escape(text.replace('\t', " "));
    let (before, marked) = (shown(before), shown(marked));
    let span = before.len()..before.len() + marked.len();
    let snippet = Snippet::source(format!("{before}{marked}{}\n", shown(after)))
        .line_start(number)
        .path(escape(&place.file))
        .annotation(AnnotationKind::Primary.span(span));
    let report = (Level::ERROR.primary_title(message).element(snippet))
        .elements(help.map(|help| Level::HELP.message(help)));
    Renderer::styled().render(&[report]) + "\n"
}

pub fn one_line(error: &Error) -> String {
    let place = error.place.as_ref().map(|place| {
        let (number, before, ..) = parts(place);
        format!("{}:{number}:{}: ", place.file, before.chars().count() + 1)
    });
    place.unwrap_or_default() + &error.with_help()
}

/// The number of the span's first line, and that line's text before, in and after the span.
fn parts(place: &Place) -> (usize, &str, &str, &str) {
    let (earlier, rest) = place
        .text
        .split_at_checked(place.span.start)
        .unwrap_or(("", &place.text));
    let rest = rest.lines().next().unwrap_or_default();
    let (marked, after) = rest
        .split_at_checked(place.span.len())
        .unwrap_or((rest, ""));
    let before = earlier.rsplit('\n').next().unwrap_or_default();
    (earlier.matches('\n').count() + 1, before, marked, after)
}
