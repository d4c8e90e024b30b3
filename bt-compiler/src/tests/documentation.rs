//! Each kind is described once, in the runtime's `kinds`. Rustdoc and editors show that page, and
//! `docs/nodes.md` has a copy, which `BT_BLESS=1` brings up to date.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::input;
use super::snapshots::assert_is_kept;
use crate::resolve;

const REFERENCE: &str = "../docs/nodes.md";
const BEGIN_FAMILY: &str = "<!-- kinds/";
const END_FAMILY: &str = "<!-- end -->";

/// The documentation of one kind.
struct Page {
    word: String,
    description: String,
    example: String,
}

fn read(file: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    fs::read_to_string(path).unwrap().replace('\r', "")
}

/// The pages in one file of `bt-runtime/src/kinds/`.
fn family(file: &str) -> Vec<Page> {
    let (mut pages, mut text) = (Vec::new(), String::new());
    for line in read(&format!("../bt-runtime/src/kinds/{file}")).lines() {
        if let Some(more) = line.strip_prefix("///") {
            text.extend([more.strip_prefix(' ').unwrap_or(more), "\n"]);
        } else if let Some(module) = line.strip_prefix("pub mod ") {
            let (description, example) = text.split_once("```text\n").unwrap_or_default();
            pages.push(Page {
                word: module.trim_end_matches(" {}").to_owned(),
                description: description.trim().to_owned(),
                example: example.trim_end_matches(['`', '\n']).to_owned(),
            });
            text.clear();
        }
    }
    pages
}

/// The reference with each family copied in afresh, and the pages that went into it.
fn reference() -> (String, Vec<Page>) {
    let kept = read(REFERENCE);
    let mut sections = kept.split(BEGIN_FAMILY);
    let (mut text, mut pages) = (sections.next().unwrap().to_owned(), Vec::new());
    for section in sections {
        let (file, _) = section.split_once(" -->").unwrap();
        let (_, prose) = section.split_once(END_FAMILY).unwrap();
        text.extend([BEGIN_FAMILY, file, " -->\n\n"]);
        for page in family(file) {
            let description = with_links_for_markdown(&page.description);
            text.extend(["### `", &page.word, "`\n\n`", &page.example, "`\n\n"]);
            text.extend([&description, "\n\n"]);
            pages.push(page);
        }
        text.extend([END_FAMILY, prose]);
    }
    (text, pages)
}

/// A link to another kind becomes one to its heading, and any other link of rustdoc's plain text.
fn with_links_for_markdown(description: &str) -> String {
    let mut text = description.replace("](crate::kinds::", "](#");
    while let Some((before, target)) = text.split_once("](crate::") {
        let (before, name) = before.rsplit_once('[').unwrap();
        text = [before, name, target.split_once(')').unwrap().1].concat();
    }
    text
}

#[test]
fn the_reference_has_each_page_as_it_is() {
    assert_is_kept(REFERENCE, &reference().0);
}

#[test]
fn each_kind_has_a_page_and_is_listed_with_the_macro() {
    let (pages, macro_page) = (reference().1, read("../bt-runtime/src/bt.md"));
    let documented: BTreeSet<_> = pages.iter().map(|page| page.word.as_str()).collect();
    assert_eq!(
        documented,
        crate::kinds::words().collect(),
        "each kind needs a `pub mod` in bt-runtime/src/kinds/, in a file that docs/nodes.md names"
    );
    for word in documented {
        let is_listed = |line: &str| line.starts_with('|') && line.contains(&format!("`{word}`"));
        assert!(macro_page.lines().any(is_listed), "list `{word}` in bt.md");
    }
}

#[test]
fn each_page_has_a_valid_example() {
    for Page {
        word,
        description,
        example,
    } in reference().1
    {
        assert!(
            !description.is_empty() && example.contains(&word),
            "the page of `{word}` needs a summary, and then an example in a ```text block"
        );
        let read = resolve::read(input(&format!("tree Example for Robot {{ {example} }}")));
        let found = read
            .trees
            .iter()
            .map(|(_, found)| found)
            .chain([&read.stray]);
        let errors: Vec<_> = found.flat_map(|found| &found.errors).collect();
        assert!(errors.is_empty(), "{errors:?} in the example of `{word}`");
    }
}
