//! Serves loopback from one thread. No read ever blocks, so a stalled client holds up nobody.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use super::request::{Refusal, json_in};
use crate::error::{Error, Result};
use crate::sys::wait_for_clients;
use crate::text::list;

/// Past these, the oldest is dropped. The extension itself gives up after half a second.
const MOST_CLIENTS: usize = 32;
const LONGEST_REQUEST: Duration = Duration::from_secs(5);
const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// A port that is free for IPv4 is seldom taken for IPv6.
const TRIES_FOR_ANY_PORT: usize = 8;

/// Takes a request's JSON, or hears why it has none, and gives the reply's status and text.
pub(super) type Handler<'a> = dyn FnMut(Result<&[u8], Refusal>) -> (u16, String) + 'a;

pub(super) struct Server {
    pub port: u16,
    listeners: Vec<TcpListener>,
    clients: Vec<Client>,
}

struct Client {
    stream: TcpStream,
    since: Instant,
    /// `None` once it has its reply. Closing on unread bytes could lose that reply.
    received: Option<Vec<u8>>,
}

impl Server {
    /// On the first of `ports` that is free.
    pub fn open(ports: &[u16]) -> Result<Self> {
        let tries = |&port: &u16| vec![port; if port == 0 { TRIES_FOR_ANY_PORT } else { 1 }];
        let mut cause = io::Error::from(ErrorKind::AddrInUse);
        for port in ports.iter().flat_map(tries) {
            match Self::on(port) {
                Ok(server) => return Ok(server),
                Err(fault) => cause = fault,
            }
        }
        let ports = list(&Vec::from_iter(ports.iter().map(u16::to_string)), 8);
        Err(Error::new(format!("cannot listen on port {ports}: {cause}")).help(
            "stop the program that has it, or choose another with --port and add that in the extension's options",
        ))
    }

    /// A browser may take `localhost` for either address.
    fn on(port: u16) -> io::Result<Self> {
        let mut listeners = vec![TcpListener::bind((Ipv4Addr::LOCALHOST, port))?];
        let port = listeners[0].local_addr()?.port();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
            Ok(listener) => listeners.push(listener),
            Err(cause) if cause.kind() == ErrorKind::AddrInUse => return Err(cause),
            // This machine has no IPv6.
            Err(_) => {}
        }
        (listeners.iter()).try_for_each(|listener| listener.set_nonblocking(true))?;
        Ok(Self {
            port,
            listeners,
            clients: Vec::new(),
        })
    }

    /// Waits a moment for news, and handles at most one request.
    pub fn turn(&mut self, handle: &mut Handler) -> io::Result<()> {
        let streams = self.clients.iter().map(|client| &client.stream);
        wait_for_clients(&self.listeners, streams, LONGEST_WAIT)?;
        let mut has_handled = false;
        self.clients.retain_mut(|client| {
            has_handled
                || client.advance(&mut |request| {
                    has_handled = true;
                    handle(request)
                })
        });
        // Newcomers wait, so that they never push out a request that is only waiting its turn.
        if has_handled {
            return Ok(());
        }
        for (stream, _) in self.listeners.iter().flat_map(TcpListener::accept) {
            if self.clients.len() >= MOST_CLIENTS {
                self.clients.remove(0);
            }
            if stream.set_nonblocking(true).is_ok() {
                self.clients.push(Client {
                    stream,
                    since: Instant::now(),
                    received: Some(Vec::new()),
                });
            }
        }
        Ok(())
    }
}

impl Client {
    /// Reads what has come, and replies if that is enough. False once it is done with.
    fn advance(&mut self, handle: &mut Handler) -> bool {
        let mut chunk = [0; 64 << 10];
        let (count, is_open) = match self.stream.read(&mut chunk) {
            Ok(count) => (count, count > 0),
            Err(cause) => {
                let is_passing = [ErrorKind::WouldBlock, ErrorKind::Interrupted];
                (0, is_passing.contains(&cause.kind()))
            }
        };
        let goes_on = is_open && self.since.elapsed() < LONGEST_REQUEST;
        let Some(received) = self.received.as_mut().filter(|_| count > 0 || !goes_on) else {
            return goes_on;
        };
        received.extend_from_slice(&chunk[..count]);
        let (status, text) = match json_in(received).transpose() {
            Some(request) => handle(request),
            // Browsers open connections that they never use.
            None if goes_on || received.is_empty() => return goes_on,
            None => handle(Err(Refusal(
                408,
                "it was cut short, or took over 5 seconds",
            ))),
        };
        self.received = None;
        self.reply(status, &text);
        goes_on
    }

    /// The extension ignores it, and may have gone already.
    fn reply(&mut self, status: u16, text: &str) {
        let phrase = if status == 200 { "OK" } else { "Refused" };
        let reply = format!(
            "HTTP/1.1 {status} {phrase}\r\nContent-Type: text/plain; charset=utf-8\r\n\
             Content-Length: {}\r\nConnection: close\r\n\r\n{text}\n",
            text.len() + 1
        );
        _ = self.stream.write_all(reply.as_bytes());
        _ = self.stream.shutdown(Shutdown::Write);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_passes_over_a_port_that_is_taken_and_binds_to_loopback_alone() {
        let taken = Server::open(&[0]).unwrap();
        let server = Server::open(&[taken.port, 0]).unwrap();
        assert_ne!(server.port, taken.port);
        for listener in &server.listeners {
            assert!(listener.local_addr().unwrap().ip().is_loopback());
        }
    }
}
