//! The answer to each request.
//!
//! | Path | Answer |
//! |---|---|
//! | `/` | The page, with the newest ticks in it. |
//! | `/ticks/SESSION/VIEWER/newest` | The newest ticks. So is any answer to another session. |
//! | `/ticks/SESSION/VIEWER/before/FIRST_TICK` | The batch before what a page has. |
//! | `/ticks/SESSION/VIEWER/after/LAST_TICK/NODES` | The batch after it. |
//! | `/ticks/SESSION/VIEWER/next/LAST_TICK/NODES` | The same, a moment later. |
//! | `/ticks/SESSION/VIEWER/leave` | Nothing. The end of the program need not wait for this page. |

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::IpAddr;
use std::num::ParseIntError;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use hyper::http::uri::Authority;
use hyper::{Method, Request, Response, StatusCode};
use serde_json::json;
use tokio::time;

use super::audience::Audience;
use crate::replay::{SharedHistory, html};

/// The server does the waiting between a page's questions, since a hidden tab's timers are slowed.
const POLL_DELAY: Duration = Duration::from_millis(100);

const FOREIGN_HOST: &str = "This server does not answer to that host name. Open it by its address, \
                            or add the name with `Live::allow_host`.\n";

/// How the inspector came to be dropped.
#[derive(Clone, Copy)]
pub(super) enum End {
    Dropped,
    Panicked,
}

#[derive(Clone, Copy)]
enum Wanted {
    Newest,
    Before { first_tick: u64 },
    After { last_tick: u64, nodes: usize },
}

pub(super) struct Site {
    history: SharedHistory,
    title: String,
    host_names: Vec<String>,
    /// Differs each time that a program starts, so that a page does not join two recordings.
    session: String,
    audience: Audience,
    end: OnceLock<End>,
}

impl Site {
    pub(super) fn new(
        history: SharedHistory,
        title: String,
        allowed: &[String],
        linger: Duration,
    ) -> io::Result<Self> {
        let checked = |name: &String| {
            host_name(name.as_bytes()).ok_or_else(|| {
                let message = format!("{name:?} is not a host name, such as \"robot.local\"");
                io::Error::new(io::ErrorKind::InvalidInput, message)
            })
        };
        Ok(Self {
            history,
            title,
            host_names: allowed.iter().map(checked).collect::<Result<_, _>>()?,
            session: format!("{:x}", random_number()),
            audience: Audience::new(linger),
            end: OnceLock::new(),
        })
    }

    /// Tells the pages that the program has ended, and gives them time to fetch what they lack.
    pub(super) async fn close(&self, end: End) {
        self.end.get_or_init(|| end);
        self.audience.see_off().await;
    }

    /// `local` is the address of this machine that the request came to.
    pub(super) async fn respond<B>(
        &self,
        request: &Request<B>,
        local: IpAddr,
    ) -> Response<Full<Bytes>> {
        if !self.is_addressed_here(request, local) {
            return refusal(StatusCode::FORBIDDEN, FOREIGN_HOST);
        }
        if ![Method::GET, Method::HEAD].contains(request.method()) {
            let mut response = refusal(
                StatusCode::METHOD_NOT_ALLOWED,
                "This server is read-only.\n",
            );
            let allowed = HeaderValue::from_static("GET, HEAD");
            response.headers_mut().insert(header::ALLOW, allowed);
            return response;
        }

        let segments: Vec<_> = request.uri().path().split('/').collect();
        match segments[..] {
            ["", ""] => self.page(request),
            ["", "ticks", session, viewer, ref question @ ..] => {
                let answer = self.ticks(session, viewer, question).await;
                answer.unwrap_or_else(|_| {
                    refusal(
                        StatusCode::BAD_REQUEST,
                        "The viewer, the tick and the nodes are numbers.\n",
                    )
                })
            }
            _ => not_found(),
        }
    }

    fn page<B>(&self, request: &Request<B>) -> Response<Full<Bytes>> {
        let viewer = random_number();
        // The program may end before a browser's first question arrives. Other clients ask none.
        let accepted = request.headers().get(header::ACCEPT);
        if accepted.is_some_and(|types| types.as_bytes().starts_with(b"text/html")) {
            self.audience.hear_from(viewer);
        }
        let page = html::page(&self.batch(Wanted::Newest, viewer));
        response("text/html; charset=utf-8", page)
    }

    async fn ticks(
        &self,
        session: &str,
        viewer: &str,
        question: &[&str],
    ) -> Result<Response<Full<Bytes>>, ParseIntError> {
        let wanted = match *question {
            ["newest"] => Wanted::Newest,
            ["before", first_tick] => Wanted::Before {
                first_tick: first_tick.parse()?,
            },
            ["after" | "next", last_tick, nodes] => Wanted::After {
                last_tick: last_tick.parse()?,
                nodes: nodes.parse()?,
            },
            ["leave"] => {
                self.audience.forget(viewer.parse()?);
                return Ok(response("application/json", "null"));
            }
            _ => return Ok(not_found()),
        };
        let viewer = viewer.parse()?;
        self.audience.hear_from(viewer);
        if question[0] == "next" && self.end.get().is_none() {
            time::sleep(POLL_DELAY).await;
        }
        let wanted = if session == self.session {
            wanted
        } else {
            Wanted::Newest
        };
        Ok(response("application/json", self.batch(wanted, viewer)))
    }

    fn batch(&self, wanted: Wanted, viewer: u64) -> String {
        // This is read first, so that a batch that tells of the end has the last tick.
        let end = self.end.get().map(|end| match end {
            End::Dropped => "dropped",
            End::Panicked => "panicked",
        });
        let history = self.history.lock();
        let batch = match wanted {
            Wanted::Newest => history.newest(),
            Wanted::Before { first_tick } => history.before(first_tick),
            Wanted::After { last_tick, nodes } => history.after(last_tick, nodes),
        };
        let pulse = history.pulse;
        drop(history);

        let program = json!({
            "session": self.session,
            "viewer": viewer.to_string(),
            "age": pulse.age().as_secs_f64(),
            "isInACall": pulse.is_in_a_call,
            "end": end,
        });
        batch.into_json(&self.title, &program)
    }

    fn is_addressed_here<B>(&self, request: &Request<B>, local: IpAddr) -> bool {
        let is_ours = |authority: &[u8]| {
            host_name(authority)
                .is_some_and(|name| is_own_name(&name, local) || self.host_names.contains(&name))
        };
        let hosts: Vec<_> = request.headers().get_all(header::HOST).iter().collect();
        // A request may also name its host in its first line, as one to a proxy does.
        let in_target = request.uri().authority();
        matches!(hosts[..], [host] if is_ours(host.as_bytes()))
            && in_target.is_none_or(|authority| is_ours(authority.as_str().as_bytes()))
    }
}

fn random_number() -> u64 {
    RandomState::new().hash_one(SystemTime::now())
}

/// The name in `name:port`, in lower case. A tunnel changes the port, so that is not compared.
fn host_name(authority: &[u8]) -> Option<String> {
    let parsed = Authority::try_from(authority).ok()?;
    (!authority.contains(&b'@')).then(|| parsed.host().to_ascii_lowercase())
}

fn is_own_name(name: &str, local: IpAddr) -> bool {
    match name.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(ip) => {
            ip.is_loopback() || ip.is_unspecified() || ip.to_canonical() == local.to_canonical()
        }
        Err(_) => name == "localhost",
    }
}

fn not_found() -> Response<Full<Bytes>> {
    refusal(StatusCode::NOT_FOUND, "The page is at /.\n")
}

fn response(content_type: &'static str, body: impl Into<Bytes>) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::new(body.into()));
    for (name, value) in [
        ("content-type", content_type),
        ("cache-control", "no-store"),
        ("x-content-type-options", "nosniff"),
        ("cross-origin-resource-policy", "same-origin"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

fn refusal(status: StatusCode, reason: &'static str) -> Response<Full<Bytes>> {
    let mut response = response("text/plain; charset=utf-8", reason);
    *response.status_mut() = status;
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_other_addresses_only_the_one_that_was_reached_is_its_own() {
        for (name, local, expected) in [
            ("192.0.2.7", "192.0.2.7", true),
            ("192.0.2.7", "::ffff:192.0.2.7", true),
            ("[2001:db8::7]", "2001:db8::7", true),
            ("192.0.2.8", "192.0.2.7", false),
            ("[2001:db8::8]", "2001:db8::7", false),
        ] {
            assert_eq!(
                is_own_name(name, local.parse().unwrap()),
                expected,
                "{name}"
            );
        }
    }
}
