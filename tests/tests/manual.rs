//! Every Markdown page of the project has links that lead somewhere, and table cells that are short.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use walkdir::{DirEntry, WalkDir};

const MOST_WORDS_IN_A_CELL: usize = 35;

#[derive(Default)]
struct Page {
    anchors: Vec<String>,
    links: Vec<String>,
    cells: Vec<String>,
}

impl Page {
    fn parse(markdown: &str) -> Self {
        let (mut page, mut text) = (Self::default(), String::new());
        for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Heading { .. } | Tag::TableCell) => text.clear(),
                Event::Text(more) | Event::Code(more) => text.push_str(&more),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::End(TagEnd::TableCell) => page.cells.push(text.clone()),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                _ => {}
            }
        }
        page
    }

    fn read(file: &Path) -> Self {
        Self::parse(&fs::read_to_string(file).unwrap())
    }

    /// A link with a colon is left alone: it is a URL, or a path for rustdoc.
    fn broken_links(&self, folder: &Path) -> Vec<&str> {
        let links = self.links.iter().map(String::as_str);
        links
            .filter(|link| !link.contains(':') && !self.can_follow(link, folder))
            .collect()
    }

    fn can_follow(&self, link: &str, folder: &Path) -> bool {
        let has = |page: &Self, anchor| page.anchors.iter().any(|known| known == anchor);
        match link.split_once('#') {
            None => folder.join(link).exists(),
            Some(("", anchor)) => has(self, anchor),
            Some((file, anchor)) => {
                let file = folder.join(file);
                file.is_file() && has(&Self::read(&file), anchor)
            }
        }
    }

    fn long_cells(&self) -> Vec<&str> {
        let cells = self.cells.iter().map(String::as_str);
        cells
            .filter(|cell| cell.split_whitespace().count() > MOST_WORDS_IN_A_CELL)
            .collect()
    }
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let hyphenated = heading.to_lowercase().replace(' ', "-");
    hyphenated.chars().filter(is_kept).collect()
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn markdown_files() -> Vec<PathBuf> {
    let is_source = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let entries = WalkDir::new(root()).min_depth(1).into_iter();
    let files = entries
        .filter_entry(is_source)
        .map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = files
        .filter(|file| file.extension().is_some_and(|extension| extension == "md"))
        .collect();
    assert!(files.contains(&root().join("docs/guide.md")));
    files
}

fn assert_no_page_has(faults: impl for<'p> Fn(&'p Page, &Path) -> Vec<&'p str>) {
    let mut found = Vec::new();
    for file in markdown_files() {
        for fault in faults(&Page::read(&file), file.parent().unwrap()) {
            found.push(format!("{}: {fault}", file.display()));
        }
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn every_link_leads_somewhere() {
    assert_no_page_has(Page::broken_links);
}

#[test]
fn no_table_cell_is_a_paragraph() {
    assert_no_page_has(|page, _| page.long_cells());
}

#[test]
fn broken_links_and_long_cells_are_found() {
    let page = Page::parse(&format!(
        "# A `new` start?\n\n[a](#a-new-start) [b](#old) [c](docs) ![d](gone.png) `[e](code)`\n\
         [f](README.md#manual) [g](README.md#gone) [h](gone.md#manual)\n\n\
         | {} | {} |\n|---|---|\n",
        "fits ".repeat(35),
        "long ".repeat(36),
    ));
    assert_eq!(
        page.broken_links(root()),
        ["#old", "gone.png", "README.md#gone", "gone.md#manual"]
    );
    assert_eq!(page.long_cells(), ["long ".repeat(36).trim()]);
}
