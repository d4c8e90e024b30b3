//! Small programs in which the obvious tree must do the safe thing. Each is headed by what goes wrong
//! if it does not. Those that must not compile are in `ui/faults` and in `outside`.

macro_rules! programs {
    ($($name:ident,)*) => {$(
        #[allow(clippy::all, clippy::pedantic, reason = "it is written as a user would")]
        mod $name {
            include!(concat!("programs/", stringify!($name), ".rs"));

            #[test]
            fn passes() {
                main();
            }
        }
    )*};
}

programs! {
    boxed_subtree_loses_its_hook,
    finally_misses_a_panic,
    finally_misses_a_skip,
    generic_subtree_is_not_waited_for,
    halt_follows_a_result,
    loaded_tree_is_unequal,
    loop_passes_over_items,
    many_values_overflow_rustc,
    new_inline_reads_no_clock,
    old_halt_wipes_the_new_goal,
    on_runs_before_its_guard,
    panic_loses_a_halt,
    second_panic_loses_a_halt,
    unreachable_rate_under_a_pause,
    values_drop_in_the_wrong_order,
    wrapping_tree_sleeps_too_long,
    wrapping_waits_are_wrong,
}
