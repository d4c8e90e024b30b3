//! Joins the guide's examples, each of which builds on those before it, into one doctest.

/// The prose becomes empty lines, so that an error has the number of its line in the guide.
pub(crate) fn as_one_example(page: &str) -> String {
    let (mut example, mut is_rust) = (String::from("```rust\n"), false);
    for line in page.lines().skip(1) {
        if line.starts_with("```") {
            is_rust = line.starts_with("```rust");
        } else if is_rust {
            example.push_str(line);
        }
        example.push('\n');
    }
    example + "```\n"
}
