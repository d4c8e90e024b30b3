//! Joins the files in `page/` and a batch into one document.

/// Each comes after those that it imports.
const MODULES: &[&str] = &[
    include_str!("page/states.js"),
    include_str!("page/codec.js"),
    include_str!("page/marks.js"),
    include_str!("page/recording.js"),
    include_str!("page/runs.js"),
    include_str!("page/setbacks.js"),
    include_str!("page/why.js"),
    include_str!("page/dom.js"),
    include_str!("page/time.js"),
    include_str!("page/dates.js"),
    include_str!("page/tree.js"),
    include_str!("page/search.js"),
    include_str!("page/lane.js"),
    include_str!("page/timeline.js"),
    include_str!("page/selection.js"),
    include_str!("page/lists.js"),
    include_str!("page/address.js"),
    include_str!("page/controls.js"),
    include_str!("page/shelf.js"),
    include_str!("page/connection.js"),
    include_str!("page/saving.js"),
    include_str!("page/live.js"),
    include_str!("page/player.js"),
];

/// Users' text is only in `batch_json`, from which the script sets it as text.
pub(crate) fn page(batch_json: &str) -> String {
    // One file cannot import, so the modules become one. Each `import` is on a line of its own.
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let script: Vec<_> = lines.filter(|line| !line.starts_with("import ")).collect();
    format!(
        include_str!("page/page.html"),
        style = include_str!("page/page.css"),
        // Only a `<` can end a script element, and JSON has another way to write it.
        batch = batch_json.replace('<', r"\u003c"),
        script = script.join("\n"),
    )
}
