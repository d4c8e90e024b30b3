//! Trees on the stand-in network and paused time, judged by the server's log.

mod bench;
mod goals;
mod pauses;
mod preemptions;
#[path = "../common/robot.rs"]
#[expect(dead_code, reason = "nothing here waits in real time")]
mod robot;
mod saves;
#[path = "../common/served.rs"]
mod served;
mod serving;
mod topics;
