//! Runs `server.py` or `client.py`, and reads its log.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use bt_ros2::{Error, Options, Ros};

pub(crate) use crate::robot::PATIENCE;

/// Calls `check` every millisecond until it gives something.
#[track_caller]
pub(crate) fn wait_for<T>(mut check: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "waited in vain");
        thread::sleep(Duration::from_millis(1));
    }
}

#[track_caller]
pub(crate) fn wait_until(mut holds: impl FnMut() -> bool) {
    wait_for(|| holds().then_some(()));
}

/// Runs the calling test again, in a process and a network of its own, with these variables set.
/// Gives all that it printed, or `None` in that process.
pub(crate) fn run_alone(variables: &[(&str, &str)], test: fn()) -> Option<String> {
    if env::var_os("BT_ROS2_ALONE").is_some() {
        test();
        return None;
    }
    let output = Command::new("unshare")
        .args([
            "--net",
            "sh",
            "-ec",
            "ip link set lo up multicast on; ip route add 224.0.0.0/4 dev lo; exec \"$@\"",
            "-",
        ])
        .arg(env::current_exe().unwrap())
        .args(["--ignored", "--exact", thread::current().name().unwrap()])
        .env("BT_ROS2_ALONE", "1")
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    Some(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

pub(crate) fn alone(variables: &[(&str, &str)], test: fn()) {
    if let Some(report) = run_alone(variables, test) {
        assert!(report.contains("1 passed"), "{report}");
    }
}

/// A DDS domain that no other test uses.
pub(crate) struct Domain {
    id: u8,
    pub(crate) namespace: &'static str,
}

impl Domain {
    pub(crate) fn new() -> Self {
        static NEXT: AtomicU8 = AtomicU8::new(1);
        let devices = fs::read_to_string("/proc/net/dev").unwrap();
        let names: Vec<_> = devices
            .lines()
            .filter_map(|line| Some(line.split_once(':')?.0.trim()))
            .collect();
        assert_eq!(
            names,
            ["lo"],
            "DDS would reach the network: run these tests with .ci/ros2"
        );
        Self {
            id: NEXT.fetch_add(1, Ordering::Relaxed),
            namespace: "/test",
        }
    }

    pub(crate) fn node(&self) -> Ros {
        self.node_with("").unwrap()
    }

    /// `args` is what follows `--ros-args`.
    pub(crate) fn node_with(&self, args: &str) -> Result<Ros, Error> {
        let args = ["--ros-args"].into_iter().chain(args.split_whitespace());
        Ros::with_options(
            self.namespace,
            "tree",
            &Options::new().domain(self.id).args(args),
        )
    }

    /// Starts a server with these options, and waits until it is up.
    pub(crate) fn server(&self, options: &str) -> Server {
        self.run("server.py", options)
    }

    pub(crate) fn run(&self, script: &str, options: &str) -> Server {
        let mut process = Command::new(env::var_os("BT_ROS2_PYTHON").expect("set by .ci/ros2"))
            .arg(format!("{}/{script}", env!("CARGO_MANIFEST_DIR")))
            .args(["--namespace", self.namespace])
            .args(options.split_whitespace())
            .env("ROS_DOMAIN_ID", self.id.to_string())
            .env_remove("ROS_AUTOMATIC_DISCOVERY_RANGE")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        assert_eq!(lines.next().as_deref(), Some("ready - 0"));
        let log = Arc::new(Mutex::new(Vec::new()));
        let entries = Arc::clone(&log);
        let read = move || lines.for_each(|line| entries.lock().unwrap().push(Entry::parse(&line)));
        Server {
            process,
            log,
            reader: Some(thread::spawn(read)),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) event: String,
    pub(crate) goal: String,
    pub(crate) order: i32,
}

impl Entry {
    fn parse(line: &str) -> Self {
        let [event, goal, order] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("the server printed {line:?}");
        };
        Self {
            event: event.into(),
            goal: goal.into(),
            order: order.parse().unwrap(),
        }
    }
}

pub(crate) struct Server {
    process: Child,
    log: Arc<Mutex<Vec<Entry>>>,
    reader: Option<thread::JoinHandle<()>>,
}

impl Server {
    pub(crate) fn count(&self, event: &str) -> usize {
        self.log
            .lock()
            .unwrap()
            .iter()
            .filter(|entry| entry.event == event)
            .count()
    }

    pub(crate) fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// Kills the server, so that it says no goodbye, and returns its whole log.
    pub(crate) fn kill(mut self) -> Vec<Entry> {
        self.process.kill().unwrap();
        self.reader.take().unwrap().join().unwrap();
        self.log.lock().unwrap().clone()
    }

    /// As `kill`, with each event followed by the order of the goal that it is about.
    pub(crate) fn story(self) -> String {
        let log = self.kill();
        let tell = |entry: &Entry| {
            let first = log
                .iter()
                .find(|first| entry.goal != "-" && first.goal == entry.goal);
            format!("{} {}", entry.event, first.unwrap_or(entry).order)
        };
        log.iter().map(tell).collect::<Vec<_>>().join(", ")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // `wait` closes the server's input, at which it exits.
        let _ = self.process.wait();
    }
}
