//! Fills a tank on `embassy-executor`. QEMU exits with the verdict.

#![no_std]
#![no_main]

mod plant;
mod time;
#[cfg(feature = "trace")]
mod uart;

use core::pin::pin;
use core::time::Duration;

use bt_runtime::{Runner, Status, TaskStorage};
use cortex_m_semihosting::debug::{EXIT_FAILURE, EXIT_SUCCESS, exit};
use embassy_executor::Spawner;
use embassy_time::Timer;
use tank_tree::{Fill, Tank};

use plant::PLANT;

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    time::start();

    let reading = pin!(TaskStorage::new());
    let mut tank = Tank {
        plant: &PLANT,
        level: 0,
    };
    let tree = Fill::new(reading);
    #[cfg(feature = "trace")]
    let tree = bt_runtime::Traced::new(tree, &uart::TRACE, bt_runtime::Clock::now);
    #[cfg(feature = "trace")]
    spawner.spawn(uart::send_trace().unwrap());
    #[cfg(not(feature = "trace"))]
    let _ = spawner;

    let sleep = |wait: Duration| Timer::after(embassy_time::Duration::try_from(wait).unwrap());
    let mut runner = Runner::new(Duration::from_millis(100), sleep);
    let status = runner.run(&mut { tree }, &mut tank).await;

    #[cfg(feature = "trace")]
    uart::flush();
    assert!(status == Status::Success && PLANT.went_by_the_script());
    exit(EXIT_SUCCESS);
}

/// It prints nothing, since the code that formats would be most of the image.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        exit(EXIT_FAILURE);
    }
}
