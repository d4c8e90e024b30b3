//! What the compiler learns from the program that runs it, by means that rustc does not promise.
//!
//! If a new release of Rust breaks `bt!` and the language is not the cause, look here first.

use std::sync::LazyLock;

use proc_macro2::Span;

/// Equal for two tokens that the same expansion of a macro wrote, or that no macro wrote.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Hygiene(String);

/// Stable Rust cannot compare spans, but their `Debug` text has a position and the number of an
/// expansion. Moving each span to one position first leaves only that number to differ.
pub(crate) fn hygiene(span: Span) -> Hygiene {
    Hygiene(format!("{:?}", Span::call_site().resolved_at(span)))
}

/// Whether the macro runs in rust-analyzer, whose expansion is never compiled.
pub(crate) static IN_EDITOR: LazyLock<bool> = LazyLock::new(|| {
    let program = std::env::current_exe().unwrap_or_default();
    let name = program.file_name().unwrap_or_default();
    name.to_string_lossy().starts_with("rust-analyzer")
});

/// A macro runs inside rustc, so the arguments of this process are those of the crate with the tree.
pub(crate) fn optimizes_for_size() -> bool {
    asks_for_size(std::env::args_os().filter_map(|option| option.into_string().ok()))
}

fn asks_for_size(options: impl Iterator<Item = String>) -> bool {
    let levels = options.filter_map(|option| Some(option.split_once("opt-level=")?.1.to_owned()));
    matches!(levels.last().as_deref(), Some("s" | "z"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_last_level_on_the_command_line_sets_the_goal() {
        let is_for_size = |line: &str| super::asks_for_size(line.split(' ').map(String::from));
        assert!(is_for_size("rustc -C opt-level=z lib.rs"));
        assert!(is_for_size("rustc -C opt-level=3 -Copt-level=s"));
        assert!(!is_for_size("rustc -C opt-level=z --codegen=opt-level=1"));
        assert!(!is_for_size("rustc lib.rs"));
    }
}
