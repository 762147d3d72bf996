//! On Windows, most runtimes print `\r\n` where the program says `\n`. That is undone here, so an
//! output is the same as on the judge.

use std::borrow::Cow;
use std::io;

use crate::blob::Blob;
use crate::build::Program;

const IS_NEEDED: bool = cfg!(windows);

pub(super) fn plain(bytes: &[u8]) -> Cow<'_, [u8]> {
    match IS_NEEDED {
        true => without_returns(bytes).into(),
        false => bytes.into(),
    }
}

pub(super) fn plain_blob(text: Blob) -> io::Result<Blob> {
    match IS_NEEDED {
        true => blob_without_returns(&text),
        false => Ok(text),
    }
}

/// An observed build prints numbers as bytes, which must stay as they are.
pub(super) fn of_program(program: &Program, stdout: Blob) -> io::Result<Blob> {
    match program.is_observed {
        true => Ok(stdout),
        false => plain_blob(stdout),
    }
}

fn without_returns(bytes: &[u8]) -> Vec<u8> {
    let (mut kept, mut from) = (Vec::with_capacity(bytes.len()), 0);
    for at in memchr::memmem::find_iter(bytes, b"\r\n") {
        kept.extend(&bytes[from..at]);
        from = at + 1;
    }
    kept.extend(&bytes[from..]);
    kept
}

fn blob_without_returns(text: &Blob) -> io::Result<Blob> {
    if let Blob::Memory(bytes) = text {
        return Ok(without_returns(bytes).into());
    }
    Blob::collect(|sink| {
        // A chunk's last `\r` waits until the byte after it is known.
        let mut held = Vec::new();
        for chunk in text.chunks() {
            held.extend(chunk?);
            let rest = held.split_off(held.len() - usize::from(held.ends_with(b"\r")));
            sink.write_all(&without_returns(&held))?;
            held = rest;
        }
        sink.write_all(&held)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(24))]

        #[test]
        fn what_a_runtime_added_is_taken_out_again(piece in "[a\r\n]{1,7}", is_long: bool) {
            let text = piece.repeat(if is_long { 300_000 / piece.len() } else { 1 });
            let printed = Blob::collect(|sink| sink.write_all(text.replace('\n', "\r\n").as_bytes()));
            let read = blob_without_returns(&printed.unwrap()).unwrap();
            prop_assert!(read.same_bytes(&text.as_str().into()).unwrap());
        }
    }
}
