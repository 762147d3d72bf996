//! Reads an HTTP request, and lets through only what no web page could have sent.

use httparse::{EMPTY_HEADER, Request, Status};

/// Browsers send every cookie of `localhost`, so a head can be long.
const LARGEST_HEAD: usize = 64 << 10;
const MOST_HEADERS: usize = 100;
const LARGEST_BODY: usize = 16 << 20;

const EXTENSION_SCHEMES: [&str; 3] = ["chrome-extension", "moz-extension", "safari-web-extension"];
const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
/// What the extension puts before the JSON on port 4243.
const PREAMBLE: &[u8] = b"json";

/// An HTTP status, and the reason for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Refusal(pub u16, pub &'static str);

const MALFORMED: Refusal = Refusal(400, "it is not well-formed HTTP");
const HEAD_TOO_LARGE: Refusal = Refusal(431, "its headers are larger than 64 KB, or over 100");
const NOT_JSON: Refusal = Refusal(415, "its Content-Type is not application/json");

/// The JSON in the bytes that have come so far. `None` if more must come.
pub(super) fn json_in(bytes: &[u8]) -> Result<Option<&[u8]>, Refusal> {
    let mut headers = [EMPTY_HEADER; MOST_HEADERS];
    let mut request = Request::new(&mut headers);
    let start = match request.parse(&bytes[..bytes.len().min(LARGEST_HEAD)]) {
        Ok(Status::Complete(start)) => start,
        Ok(Status::Partial) if bytes.len() < LARGEST_HEAD => return Ok(None),
        Ok(Status::Partial) | Err(httparse::Error::TooManyHeaders) => return Err(HEAD_TOO_LARGE),
        Err(_) => return Err(MALFORMED),
    };
    let is_declared_json = check_sender(&request)?;
    let Some(body) = bytes[start..].get(..length(&request)?) else {
        return Ok(None);
    };
    match body.strip_prefix(PREAMBLE) {
        Some(json) if json.starts_with(b"\n") || json.starts_with(b"\r\n") => Ok(Some(json)),
        _ if is_declared_json => Ok(Some(body)),
        _ => Err(NOT_JSON),
    }
}

/// Checks who sent the request, and returns whether its body is declared to be JSON.
fn check_sender(request: &Request) -> Result<bool, Refusal> {
    let origin = header(request, "origin")?;
    let is_extension = |origin: &str| {
        (origin.split_once("://")).is_some_and(|(scheme, _)| EXTENSION_SCHEMES.contains(&scheme))
    };
    if !origin.as_deref().is_none_or(is_extension) {
        return Err(Refusal(403, "it comes from a web page"));
    }
    // With DNS rebinding, a web page can reach this machine, but it still sends its own host name.
    if !header(request, "host")?.is_some_and(|host| is_loopback(&host)) {
        return Err(Refusal(403, "its Host is not localhost"));
    }
    if request.method != Some("POST") {
        return Err(Refusal(405, "it is not a POST"));
    }
    let kind = header(request, "content-type")?;
    let essence = kind.as_deref().and_then(|kind| kind.split(';').next());
    match essence.map(str::trim) {
        Some("application/json") => Ok(true),
        // A form in an old browser sends no Origin, but it always sends a content type.
        Some("text/plain") if origin.is_some() => Ok(false),
        None => Ok(false),
        Some(_) => Err(NOT_JSON),
    }
}

fn is_loopback(host: &str) -> bool {
    let is_port = |rest: &str| (rest.strip_prefix(':')).is_some_and(|it| it.parse::<u16>().is_ok());
    let mut rests = LOOPBACK_HOSTS.iter().filter_map(|it| host.strip_prefix(it));
    rests.any(|rest| rest.is_empty() || is_port(rest))
}

fn length(request: &Request) -> Result<usize, Refusal> {
    let is_chunked = header(request, "transfer-encoding")?.is_some();
    let digits = header(request, "content-length")?.filter(|_| !is_chunked);
    let digits = digits.ok_or(Refusal(411, "it has no Content-Length"))?;
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(MALFORMED);
    }
    let length = digits.parse().ok().filter(|&it| it <= LARGEST_BODY);
    length.ok_or(Refusal(413, "it is larger than 16 MB"))
}

/// The header's value in lower case. A repeated header is refused, because it is ambiguous.
fn header(request: &Request, name: &str) -> Result<Option<String>, Refusal> {
    let mut found = (request.headers.iter()).filter(|it| it.name.eq_ignore_ascii_case(name));
    match (found.next(), found.next()) {
        (_, Some(_)) => Err(MALFORMED),
        (only, _) => Ok(only.map(|it| String::from_utf8_lossy(it.value).to_ascii_lowercase())),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn post(host: &str, more: &str, body: &[u8]) -> Vec<u8> {
        let length = body.len();
        let head = format!(
            "POST / HTTP/1.1\r\nHost: {host}\r\nContent-Type: application/json\r\n\
             {more}Content-Length: {length}\r\n\r\n"
        );
        [head.as_bytes(), body].concat()
    }

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_body_comes_out_whole_or_not_yet(body in "\\{.{0,40}", cut: prop::sample::Index) {
            let bytes = post("[::1]:1327", "Origin: moz-extension://a\r\n", body.as_bytes());
            prop_assert_eq!(json_in(&bytes), Ok(Some(body.as_bytes())));
            prop_assert_eq!(json_in(&bytes[..cut.index(bytes.len())]), Ok(None));
        }

        #[test]
        fn no_page_gets_through(
            name in "[oO][rR]igin",
            origin in "null||(https?|file)://(localhost|chrome-extension://)?[!-~]{0,12}",
        ) {
            let bytes = post("localhost", &format!("{name}: {origin}\r\n"), b"{}");
            prop_assert!(matches!(json_in(&bytes), Err(Refusal(403, _))));
        }

        #[test]
        fn no_other_host_gets_through(
            host in "(localhost|127\\.0\\.0\\.1)?(:80)?[.@a-z-]{1,8}(\\.localhost)?(:80)?",
        ) {
            let bytes = post(&host, "", b"{}");
            prop_assert!(matches!(json_in(&bytes), Err(Refusal(403, _))));
        }

        #[test]
        fn damage_never_yields_more_than_the_body(
            damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        ) {
            let mut bytes = post("localhost", "", b"{\"name\": 1}");
            for (at, byte) in damage {
                *at.get_mut(&mut bytes) = byte;
            }
            if let Ok(Some(json)) = json_in(&bytes) {
                prop_assert!(json.len() <= 11 && bytes.starts_with(b"POST "));
            }
        }
    }
}
