//! A relay on loopback that delays and throttles, and that can be cut.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

const LATENCY: Duration = Duration::from_millis(100);
/// Together these make about 400 kB a second.
const PACKET_BYTES: usize = 4096;
const PACKET_TIME: Duration = Duration::from_millis(10);

pub(crate) struct SlowLink {
    pub address: SocketAddr,
    switches: Arc<Switches>,
}

#[derive(Default)]
struct Switches {
    is_cut: AtomicBool,
    holds_back_earlier_ticks: AtomicBool,
}

impl SlowLink {
    pub(crate) fn to(server: SocketAddr) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let link = Self {
            address: listener.local_addr().unwrap(),
            switches: Arc::default(),
        };
        let switches = Arc::clone(&link.switches);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let switches = Arc::clone(&switches);
                thread::spawn(move || relay(&client, server, &switches));
            }
        });
        link
    }

    pub(crate) fn cut(&self, is_cut: bool) {
        self.switches.is_cut.store(is_cut, SeqCst);
    }

    /// Keeps a page loading for as long as a test needs, however fast the machine is.
    pub(crate) fn hold_back_earlier_ticks(&self, holds: bool) {
        self.switches.holds_back_earlier_ticks.store(holds, SeqCst);
    }
}

/// A connection carries one request, which is small enough to come in one piece.
fn relay(mut client: &TcpStream, server: SocketAddr, switches: &Switches) -> Option<()> {
    let mut packet = [0; PACKET_BYTES];
    let length = client.read(&mut packet).ok()?;
    let is_for_earlier = String::from_utf8_lossy(&packet[..length]).contains("/before/");
    thread::sleep(LATENCY);
    while is_for_earlier && switches.holds_back_earlier_ticks.load(SeqCst) {
        thread::sleep(PACKET_TIME);
    }
    let mut server = TcpStream::connect(server)
        .ok()
        .filter(|_| length > 0 && !switches.is_cut.load(SeqCst))?;
    server.write_all(&packet[..length]).ok()?;
    thread::sleep(LATENCY);
    loop {
        let length = server.read(&mut packet).ok()?;
        if length == 0 || switches.is_cut.load(SeqCst) {
            return client.shutdown(Shutdown::Both).ok();
        }
        client.write_all(&packet[..length]).ok()?;
        thread::sleep(PACKET_TIME);
    }
}
