//! The server, as a client on this machine sees it. `rendered/live.rs` has the page.

use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

use bt_inspect::{Inspector, Live};
use bt_runtime::prelude::*;
use serde_json::Value;

use crate::trees::{Dice, Station};

fn served(live: Live) -> (Inspector<Station>, SocketAddr) {
    let mut tree = Inspector::new(Station::new());
    let address = tree.serve(live.port(0)).unwrap();
    (tree, address)
}

fn send(address: SocketAddr, head: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    stream
        .write_all(format!("{head}\r\n\r\n").as_bytes())
        .unwrap();
    stream
}

/// The status and the body of the answer.
fn ask(address: SocketAddr, head: &str) -> (u16, String) {
    let mut answer = String::new();
    send(address, head).read_to_string(&mut answer).unwrap();
    let (head, body) = answer.split_once("\r\n\r\n").unwrap();
    (head[9..12].parse().unwrap(), body.to_owned())
}

/// The answer to a question of a page that stays open.
fn batch_for_page(address: SocketAddr, session: &str, question: &str) -> Value {
    let head = format!("GET /ticks/{session}/1/{question} HTTP/1.1\r\nHost: {address}");
    serde_json::from_str(&ask(address, &head).1).unwrap()
}

fn batch(address: SocketAddr, session: &str, question: &str) -> Value {
    let batch = batch_for_page(address, session, question);
    batch_for_page(address, session, "leave");
    batch
}

#[test]
fn it_listens_on_loopback_and_answers_only_to_its_own_names() {
    let (_tree, address) = served(Live::new().allow_host("Robot.example"));
    assert!(address.ip().is_loopback());
    for (headers, expected) in [
        (&*format!("\r\nHost: {address}"), 200),
        ("\r\nHost: LocalHost:9000", 200),
        ("\r\nHost: [::1]:9000", 200),
        ("\r\nHost: robot.example:80", 200),
        ("\r\nHost: other.example", 403),
        ("\r\nHost: localhost.other.example", 403),
        ("\r\nHost: 127.0.0.1.other.example", 403),
        ("\r\nHost: other.example@localhost", 403),
        ("\r\nHost: 192.0.2.1", 403),
        ("\r\nHost: localhost\r\nHost: other.example", 403),
        ("\r\nHost:", 403),
        ("", 403),
    ] {
        for path in ["/", "/ticks/0/1/newest"] {
            let (status, body) = ask(address, &format!("GET {path} HTTP/1.1{headers}"));
            assert_eq!(status, expected, "{headers:?}");
            assert_eq!(body.contains("watch force"), expected == 200, "{headers:?}");
        }
    }
    batch(address, "0", "leave");
}

#[test]
fn it_is_read_only_and_refuses_what_it_does_not_know() {
    let (_tree, address) = served(Live::new());
    for (request, expected) in [
        ("HEAD /?from=a-bookmark", 200),
        ("POST /", 405),
        ("PUT /ticks/0/0/newest", 405),
        ("GET /Cargo.toml", 404),
        ("GET /ticks/0/0/before/-1", 400),
        ("GET /ticks/0/0/after/99999999999999999999/0", 400),
        ("GET http://other.example/", 403),
        ("no request at all", 400),
    ] {
        let head = format!("{request} HTTP/1.1\r\nHost: localhost");
        assert_eq!(ask(address, &head).0, expected, "{request}");
    }
}

#[test]
fn a_page_is_sent_the_newest_first_and_only_what_it_lacks_in_pieces_of_bounded_size() {
    let (tree, address) = served(Live::new());
    let (mut tree, mut dice) = (tree.keep_ticks(20_000), Dice::seeded(1));
    let mut states = Vec::new();
    for _ in 0..30_000 {
        states.push(
            tree.view()
                .states()
                .map(|(_, state)| state as u8)
                .collect::<Value>(),
        );
        tree.tick(&mut dice);
    }
    let newest = batch(address, "another-run", "after/25000/22");
    assert_eq!(
        (&newest["oldest"], &newest["newest"]),
        (&10_001.into(), &30_000.into())
    );
    assert!(newest["first"].as_u64() > Some(25_000));

    let session = newest["program"]["session"].as_str().unwrap();
    let (mut piece, mut pieces) = (newest.clone(), 1);
    loop {
        let first = usize::try_from(piece["first"].as_u64().unwrap()).unwrap();
        assert_eq!(piece["initialStates"], states[first - 1], "before {first}");
        assert!(piece["stretches"].as_str().unwrap().len() < 50_000);
        if first == 10_001 {
            break;
        }
        piece = batch(address, session, &format!("before/{first}"));
        pieces += 1;
    }
    assert!(pieces > 3);

    let nodes = newest["nodes"].as_array().unwrap().len();
    let last = batch(address, session, &format!("after/30000/{nodes}"));
    assert!(last["nodes"].is_null() && last["initialStates"].is_null());
    assert_eq!(last["start"], 30_000);
    for gone in [10_000, 30_001, u64::MAX] {
        let anew = batch(address, session, &format!("after/{gone}/{nodes}"));
        assert_eq!(anew["stretches"], newest["stretches"]);
    }
    for gone in [0, 10_001] {
        assert_eq!(
            batch(address, session, &format!("before/{gone}"))["stretches"],
            ""
        );
    }
}

#[test]
fn a_page_that_never_leaves_holds_up_the_end_only_for_a_while() {
    let (tree, address) = served(Live::new().linger(Duration::from_millis(300)));
    assert!(batch_for_page(address, "0", "newest")["program"]["end"].is_null());
    drop(tree);
    TcpListener::bind(address).expect("the port should be free again");
}

#[test]
fn stalled_and_vanished_clients_hold_up_neither_ticks_nor_other_clients_nor_the_end() {
    let (mut tree, address) = served(Live::new());
    let (mut dice, mut stalled) = (Dice::seeded(1), Vec::new());
    for _ in 0..20 {
        let request = "GET / HTTP/1.1\r\nHost: localhost";
        drop(send(address, request));
        stalled.extend([send(address, request), TcpStream::connect(address).unwrap()]);
        for _ in 0..100 {
            tree.tick(&mut dice);
        }
    }
    assert_eq!(batch(address, "0", "newest")["newest"], 2_000);
    drop(tree);
    TcpListener::bind(address).expect("the port should be free again");
}

#[test]
fn a_taken_port_or_a_bad_name_is_an_error_that_says_which() {
    let (mut tree, address) = served(Live::new());
    let taken = tree.serve(Live::new().address(address)).unwrap_err();
    assert_eq!(taken.kind(), ErrorKind::AddrInUse);
    assert!(
        taken
            .to_string()
            .starts_with(&format!("cannot listen at {address}"))
    );

    let bad = tree.serve(Live::new().port(0).allow_host("http://robot.example/"));
    assert!(bad.unwrap_err().to_string().contains("is not a host name"));
}
