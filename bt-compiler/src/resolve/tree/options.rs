//! The closures that may stand beside an action's own, as in `action(drive, halt = brake)`.

/// Saves hash a leaf's options in this order, so a new one goes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ActionOption {
    Start,
    Halt,
    Stopped,
    Due,
}

pub(crate) struct OptionRow {
    pub(crate) option: ActionOption,
    pub(crate) word: &'static str,
    /// What an action that is a value does in place of having the option.
    pub(crate) for_a_value: &'static str,
    /// Why a `task` does not take the option. `None` if it does.
    pub(crate) not_for_a_task: Option<&'static str>,
}

const A_TASK_DOES_IT: &str =
    "its closure is called when a run starts, and its future wakes the host";

pub(crate) static ACTION_OPTIONS: &[OptionRow] = &[
    OptionRow {
        option: ActionOption::Start,
        word: "start",
        for_a_value: "implement `Action::start` for its type",
        not_for_a_task: Some(A_TASK_DOES_IT),
    },
    OptionRow {
        option: ActionOption::Halt,
        word: "halt",
        for_a_value: "implement `Action::halt` for its type",
        not_for_a_task: None,
    },
    OptionRow {
        option: ActionOption::Stopped,
        word: "stopped",
        for_a_value: "implement `SlowStop::has_stopped` for its type, and write `slow_stop`",
        not_for_a_task: None,
    },
    OptionRow {
        option: ActionOption::Due,
        word: "due",
        for_a_value: "implement `Action::next_tick_due` for its type",
        not_for_a_task: Some(A_TASK_DOES_IT),
    },
];
