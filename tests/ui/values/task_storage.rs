include!("../robot.rs");

struct Room;

bt! {
    #[derive(serde::Deserialize)]
    tree Fetch(room: Room) for Robot {
        sequence {
            task(|_| async {}, storage = |robot| robot.room),
            task(|_| async {}, storage = room, local),
            task(|_| async {}, storage = room),
        }
    }
}

fn main() {}
