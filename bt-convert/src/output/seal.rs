//! A checksum on the second line of a module, which tells whether it has been edited since.
//! Formatting is no edit, so the checksum leaves out what a formatter may change.

use std::iter;

const BEFORE: &str = "// The checksum ";
const AFTER: &str = " tells bt-convert whether this file has been edited.";

pub(super) fn sealed(module: &str) -> String {
    let end = if module.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let seal = format!("\n{BEFORE}{}{AFTER}{end}", checksum_of(module));
    module.replacen('\n', &seal, 1)
}

pub(super) fn checksum_of(module: &str) -> String {
    format!("{:08x}", crc32fast::hash(content(module).as_bytes()))
}

pub(super) fn checksum_in(file: &str) -> Option<&str> {
    file.lines()
        .find_map(|line| line.strip_prefix(BEFORE)?.strip_suffix(AFTER))
}

pub(super) fn is_intact(file: &str) -> bool {
    checksum_in(file) == Some(&checksum_of(file))
}

/// The module without its checksum and its layout. Layout is white space, a trailing comma, a
/// leading `|`, and the braces around the body of a closure or of an arm.
pub(super) fn content(module: &str) -> String {
    let (mut content, mut previous) = (String::new(), "");
    // For each brace that is open, whether it is that of such a body.
    let mut braces = Vec::new();
    for token in tokens(module) {
        let is_layout = match token {
            "{" => {
                braces.push(content.ends_with('|') || content.ends_with("=>"));
                braces.last() == Some(&true)
            }
            "}" => braces.pop() == Some(true),
            "|" => matches!(previous, "{" | ","),
            _ => token == "," || checksum_in(token).is_some(),
        };
        if is_layout {
            // An arm ends in either a brace or a comma.
            if matches!(token, "}" | ",") {
                previous = ",";
            }
        } else if token.starts_with("//") {
            content.extend([token, "\n"]);
        } else {
            if previous == "," && !matches!(token, ")" | "]" | "}" | ">" | "{") {
                content.push(',');
            }
            content += token;
            previous = token;
        }
    }
    content
}

/// Each line comment, string and quoted `"`, and each other character that is not white space.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        rest = rest.trim_start();
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'\'', b'"', b'\'', ..] => 3,
            [b'"', inside @ ..] => {
                let mut is_escaped = false;
                let close = inside.iter().position(|&byte| {
                    let closes = byte == b'"' && !is_escaped;
                    is_escaped = byte == b'\\' && !is_escaped;
                    closes
                });
                close.map_or(rest.len(), |close| close + 2)
            }
            _ => rest.chars().next()?.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token.trim_end())
    })
}

/// A checkout on Windows changes the line ends, and an editor there may add a mark. Neither is an edit.
pub(super) fn text(file: &[u8]) -> String {
    String::from_utf8_lossy(file)
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
}
