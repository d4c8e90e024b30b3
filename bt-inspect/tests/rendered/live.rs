use bt_inspect::{Inspector, Live};
use bt_runtime::prelude::*;

use crate::browser::{Browser, PATIENCE};
use crate::player::{rows, seek, states, tick};
use crate::slow_link::SlowLink;
use crate::trees::{Dice, Mission, Rover, Station};

/// For a test of the end, which must wait for a browser however busy the machine is.
pub(crate) fn patient() -> Live {
    Live::new().port(0).linger(PATIENCE)
}

pub(crate) fn wait_for_newest(browser: &mut Browser, tick: u64) {
    browser.wait_for(&format!("scrubber.max === '{tick}'"));
}

pub(crate) fn wait_for_connection(browser: &mut Browser, state: &str) {
    browser.wait_for(&format!("connection.dataset.connection === '{state}'"));
}

/// All that the page says of each tick from `first` to `last`.
fn transcript(browser: &mut Browser, first: u64, last: u64) -> Vec<String> {
    let lines = format!(
        "Array.from({{ length: {last} - {first} + 1 }}, (_, offset) => {{
            scrubber.value = {first} + offset;
            scrubber.dispatchEvent(new Event('input'));
            const cards = [...document.querySelectorAll('.card')];
            return [lists.textContent, why.textContent, time.value, ...cards.map((card) => card.dataset.state)].join();
        }})"
    );
    serde_json::from_value(browser.eval(&lines)).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_that_follows_tick_by_tick_ends_with_what_a_replay_has_and_saves_it() {
    let mut tree = Inspector::new(Station::new())
        .with_wall_time()
        .keep_ticks(120);
    let address = tree.serve(patient().title("Station </script>")).unwrap();
    let browser = &mut Browser::open_live(address);
    let (mut dice, mut random) = (Dice::seeded(2), fastrand::Rng::with_seed(2));
    for round in 0..24 {
        for _ in 0..random.u32(1..20) {
            tree.tick(&mut dice);
        }
        wait_for_newest(browser, tree.ticks());
        if round % 5 == 0 {
            // These add to a tick that the page has already.
            tree.halt(&mut dice);
            tree.note(format_args!("순찰 {round}"));
            browser.wait_for(&format!("events.textContent.includes('순찰 {round}')"));
        }
        assert_eq!(tick(browser), tree.ticks());
        assert_eq!(browser.all(".card", "dataset.state"), states(&tree));
    }
    browser.screenshot("live");

    let (first, last) = (tree.replay().dropped_ticks() + 1, tree.ticks());
    assert!(first > 50);
    assert_eq!(browser.all("#scrubber", "min"), [first.to_string()]);
    let expected = transcript(&mut Browser::open("followed", tree.replay()), first, last);
    assert_eq!(transcript(browser, first, last), expected);

    drop(tree);
    wait_for_connection(browser, "ended");
    let saved = &mut Browser::open_file(&browser.download("#save", "Station __script_.html"));
    assert_eq!(saved.text("h1"), "Station </script>");
    assert_eq!(saved.eval("live.hidden"), true);
    assert_eq!(transcript(saved, first, last), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn a_reader_who_looks_back_is_left_there_through_new_ticks_the_end_and_two_restarts() {
    let (mut tree, mut dice) = (Inspector::new(Station::new()), Dice::seeded(4));
    for _ in 0..20_000 {
        tree.tick(&mut dice);
    }
    let address = tree.serve(patient().title("Before")).unwrap();
    let browser = &mut Browser::open_live(address);
    wait_for_newest(browser, 20_000);
    assert_eq!(browser.all(".card", "dataset.state"), states(&tree));

    browser.wait_for("scrubber.min === '1'");
    browser.press("ArrowLeft");
    tree = tree.keep_ticks(2);
    tree.tick(&mut dice);
    wait_for_newest(browser, 20_001);
    assert_eq!(tick(browser), 19_999);
    seek(browser, 5);

    drop(tree);
    wait_for_connection(browser, "ended");
    assert_eq!(
        browser.text("#connection"),
        "The program has ended at tick 20,001."
    );

    let mut tree = Inspector::new(Mission::new());
    tree.serve(Live::new().address(address).title("After"))
        .unwrap();
    tree.tick(&mut Rover::default());
    wait_for_connection(browser, "waiting");
    assert_eq!((tick(browser), &*browser.text("h1")), (5, "Before"));

    browser.click("#go-live");
    wait_for_connection(browser, "connected");
    assert_eq!((tick(browser), &*browser.text("h1")), (1, "After"));
    assert_eq!(browser.all(".card", "dataset.state"), states(&tree));
    assert_eq!(rows(browser, "#running"), ["drive: since tick 1"]);

    drop(tree);
    let mut tree = Inspector::new(Mission::new());
    tree.serve(Live::new().address(address)).unwrap();
    browser.wait_for("earlier.children.length === 2");
    assert_eq!(
        browser.all("#earlier .view", "textContent"),
        ["Run 2, tick 1", "Run 1, ticks 1 to 20,001"]
    );
    browser.click("#earlier li:last-child .view");
    assert_eq!((tick(browser), &*browser.text("h1")), (20_001, "Before"));
    browser.screenshot("restarts");
    let saved =
        &mut Browser::open_file(&browser.download("#earlier li:last-child .save", "Before.html"));
    assert_eq!(saved.all("#scrubber", "max"), ["20001"]);

    browser.reload();
    assert_eq!(browser.questions, 1, "the second run has not been saved");
}

fn station_after(ticks: u32, dice: &mut Dice) -> Inspector<Station> {
    let mut tree = Inspector::new(Station::new());
    for _ in 0..ticks {
        tree.tick(dice);
    }
    tree
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_run_opens_at_its_newest_tick_and_is_not_saved_in_part_without_a_word() {
    let mut tree = station_after(150_000, &mut Dice::seeded(3));
    let link = SlowLink::to(tree.serve(Live::new().port(0).title("Long")).unwrap());
    link.hold_back_earlier_ticks(true);
    let browser = &mut Browser::open_live(link.address);
    assert_eq!(tick(browser), 150_000);
    assert_eq!(browser.all(".card", "dataset.state"), states(&tree));
    assert!(
        browser
            .text("#loading")
            .starts_with("Loading ticks 1 to 14")
    );

    browser.click("#save");
    assert!(
        browser
            .text("#save")
            .starts_with("Saving once all is loaded")
    );
    browser.screenshot("loading");
    let part = browser.download("#save", "Long.html");
    assert!(browser.text("#notice").ends_with("which had not loaded."));
    let missing = Browser::open_file(&part).text("#loading");
    assert!(missing.starts_with("Not loaded from the program: ticks 1 to 14"));

    browser.eval("location.hash = 'tick=24'");
    browser.wait_for("notice.textContent === 'Loading tick 24…'");
    browser.reload();
    assert_eq!(browser.text("#notice"), "Loading tick 24…");
    link.hold_back_earlier_ticks(false);
    let whole = browser.download("#save", "Long.html");
    assert_eq!((tick(browser), &*browser.text("#loading")), (24, ""));

    let (saved, replay) = (
        &mut Browser::open_file(&whole),
        &mut Browser::open("long_run", tree.replay()),
    );
    let ticks = "JSON.parse(batch.textContent).stretches";
    assert!(saved.eval(ticks) == replay.eval(ticks));
    assert_eq!(
        transcript(browser, 70_000, 70_020),
        transcript(replay, 70_000, 70_020)
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_paused_page_goes_on_collecting_after_a_gap_and_live_keeps_what_was_studied() {
    let mut dice = Dice::seeded(5);
    let mut tree = station_after(50, &mut dice).keep_ticks(100);
    let link = SlowLink::to(tree.serve(Live::new().port(0)).unwrap());
    let browser = &mut Browser::open_live(link.address);
    let mut run = |ticks| (0..ticks).for_each(|_| _ = tree.tick(&mut dice));
    let kept = |browser: &mut Browser| browser.all("#earlier .view", "textContent");

    link.cut(true);
    wait_for_connection(browser, "lost");
    assert_eq!(browser.all("#go-live", "ariaPressed"), ["false"]);
    seek(browser, 20);
    run(450);
    link.cut(false);
    wait_for_connection(browser, "waiting");
    assert_eq!(
        (tick(browser), kept(browser)),
        (20, vec!["Run 1, ticks 1 to 50".to_owned()])
    );

    // The program drops tick 401, which the page has fetched while it was paused.
    run(80);
    browser.press("t");
    browser.type_text("410");
    browser.press("Enter");
    wait_for_newest(browser, 580);
    assert_eq!((tick(browser), &*browser.text("#notice")), (410, ""));

    browser.click("#go-live");
    run(1);
    wait_for_newest(browser, 581);
    assert_eq!(browser.all("#go-live", "ariaPressed"), ["true"]);
    let kept = kept(browser);
    assert!(kept[0].starts_with("Run 1, ticks 401 to 58"), "{kept:?}");
    assert_eq!(kept[1..], ["Run 1, ticks 1 to 50"]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_that_is_far_behind_leaps_to_the_newest_tick_and_then_fills_the_gap() {
    let mut dice = Dice::seeded(8);
    let mut tree = station_after(50, &mut dice);
    let link = SlowLink::to(tree.serve(Live::new().port(0)).unwrap());
    let browser = &mut Browser::open_live(link.address);
    link.cut(true);
    wait_for_connection(browser, "lost");
    for _ in 0..60_000 {
        tree.tick(&mut dice);
    }
    link.hold_back_earlier_ticks(true);
    link.cut(false);
    wait_for_newest(browser, 60_050);
    assert!(browser.text("#loading").starts_with("Loading"));
    assert_eq!(browser.all(".card", "dataset.state"), states(&tree));

    link.hold_back_earlier_ticks(false);
    browser.wait_for("scrubber.min === '1' && shelf.hidden");
    let saved = &mut Browser::open_file(&browser.download("#save", "Behavior tree.html"));
    let ticks = "JSON.parse(batch.textContent).stretches";
    assert!(saved.eval(ticks) == Browser::open("leap", tree.replay()).eval(ticks));
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_that_falls_behind_what_is_kept_goes_on_from_the_right_state() {
    let (mut tree, mut dice) = (
        Inspector::new(Station::new()).keep_ticks(1),
        Dice::seeded(6),
    );
    let browser = &mut Browser::open_live(tree.serve(Live::new().port(0)).unwrap());
    for _ in 0..5 {
        for _ in 0..37 {
            tree.tick(&mut dice);
        }
        wait_for_newest(browser, tree.ticks());
        assert_eq!(browser.all(".card", "dataset.state"), states(&tree));
    }
}
