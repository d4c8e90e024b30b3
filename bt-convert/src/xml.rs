//! Reads a file into elements that know their line and their comments.
//!
//! BehaviorTree.CPP's parser is more lenient than the XML standard, and real trees rely on it:
//! attributes hold a raw `&&` or `<`, and comments hold `--`.

use std::fs::File;
use std::io::Read;
use std::mem;
use std::path::Path;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::limits;
use crate::report::{Location, Result};

#[derive(Debug)]
pub(crate) struct Element {
    pub(crate) name: String,
    pub(crate) at: Location,
    pub(crate) attributes: Vec<(String, String)>,
    pub(crate) children: Vec<Element>,
    pub(crate) text: String,
    /// The comments above the element, and one that ends its line.
    pub(crate) comments: Vec<String>,
    /// The comments after its last child.
    pub(crate) closing_comments: Vec<String>,
}

impl Element {
    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key == name)?;
        Some(value)
    }

    pub(crate) fn children_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// Whether the test holds for this element or one below it.
    pub(crate) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.children.iter().any(|child| child.any(test))
    }

    /// Whether the two differ only in layout, comments and the order of attributes.
    pub(crate) fn means_the_same_as(&self, other: &Self) -> bool {
        self.name == other.name
            && self.attributes.len() == other.attributes.len()
            && self
                .attributes
                .iter()
                .all(|pair| other.attributes.contains(pair))
            && self.children.len() == other.children.len()
            && (self.children.iter().zip(&other.children)).all(|(a, b)| a.means_the_same_as(b))
    }
}

/// Returns the file's root element.
pub(crate) fn read(path: &Path) -> Result<Element> {
    let file = Location::of_file(path);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|opened| opened.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| file.error(format!("cannot read the file: {error}")))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        let limit = limits::FILE_BYTES >> 20;
        return Err(file.error(format!("the file is larger than the limit of {limit} MiB")));
    }
    let text = str::from_utf8(&bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()]
            .split(|&byte| byte == b'\n')
            .count();
        file.on_line(line)
            .error("the file is not UTF-8: save it in that encoding")
    })?;
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    parse(&text, &file)
}

fn parse(text: &str, file: &Location) -> Result<Element> {
    let line_ends: Vec<u64> = text
        .match_indices('\n')
        .map(|(end, _)| end as u64)
        .collect();
    let locate = |offset: u64| file.on_line(line_ends.partition_point(|&end| end < offset) + 1);
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;

    let mut builder = Builder::default();
    let mut last_tag = file.clone();
    loop {
        let at = locate(reader.buffer_position());
        let event = (reader.read_event())
            .map_err(|error| locate(reader.error_position()).error(format!("bad XML: {error}")))?;
        let end = reader.buffer_position();
        match event {
            Event::Start(tag) => {
                builder.open(&tag, at)?;
                last_tag = locate(end);
            }
            Event::End(_) => {
                builder.close();
                last_tag = locate(end);
            }
            Event::Comment(comment) => {
                let rest = usize::try_from(end).ok().and_then(|end| text.get(end..));
                let ends_line =
                    rest.is_some_and(|rest| rest.trim_start_matches([' ', '\t']).starts_with('\n'));
                builder.comment(&comment, at == last_tag && ends_line);
            }
            Event::Text(content) => builder.text(&content),
            Event::CData(content) => builder.text(&content),
            Event::GeneralRef(name) => builder.text(&decode(&format!("&{};", &*name))),
            Event::DocType(declaration) if declaration.contains("<!ENTITY") => {
                return Err(at.error("entities are not expanded: write their text in place"));
            }
            Event::Eof => return builder.finish(&at),
            Event::Empty(_) | Event::DocType(_) | Event::Decl(_) | Event::PI(_) => {}
        }
    }
}

#[derive(Default)]
struct Builder {
    open: Vec<Element>,
    root: Option<Element>,
    /// Comments that wait for the next element.
    comments: Vec<String>,
}

impl Builder {
    fn open(&mut self, tag: &BytesStart<'_>, at: Location) -> Result<()> {
        let name = tag.name().0.to_owned();
        if self.root.is_some() {
            return Err(at.error(format!("bad XML: <{name}> comes after the root element")));
        }
        // `<root>` and `<BehaviorTree>` are not levels of the tree.
        if self.open.len() >= limits::TREE_LEVELS + 2 {
            let limit = limits::TREE_LEVELS;
            return Err(at.error(format!(
                "nodes nest deeper than the limit of {limit} levels"
            )));
        }
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute =
                attribute.map_err(|error| at.error(format!("bad XML in <{name}>: {error}")))?;
            if attributes.len() == limits::PORTS {
                let limit = limits::PORTS;
                return Err(at.error(format!("<{name}> is over the limit of {limit} attributes")));
            }
            attributes.push((attribute.key.0.to_owned(), decode(&attribute.value)));
        }
        self.open.push(Element {
            name,
            at,
            attributes,
            children: Vec::new(),
            text: String::new(),
            comments: mem::take(&mut self.comments),
            closing_comments: Vec::new(),
        });
        Ok(())
    }

    fn close(&mut self) {
        let Some(mut element) = self.open.pop() else {
            return;
        };
        element.closing_comments = mem::take(&mut self.comments);
        match self.open.last_mut() {
            Some(parent) => parent.children.push(element),
            None => self.root = Some(element),
        }
    }

    fn comment(&mut self, comment: &str, is_about_last_tag: bool) {
        // Groot rules a line of slashes between trees.
        if comment
            .chars()
            .all(|character| character == '/' || character.is_whitespace())
        {
            return;
        }
        let comments = match self.open.last_mut() {
            Some(parent) if is_about_last_tag => match parent.children.last_mut() {
                Some(sibling) => &mut sibling.comments,
                None => &mut parent.comments,
            },
            _ => &mut self.comments,
        };
        comments.push(comment.to_owned());
    }

    fn text(&mut self, text: &str) {
        if let Some(element) = self.open.last_mut() {
            element.text.push_str(text);
        }
    }

    fn finish(mut self, end: &Location) -> Result<Element> {
        if let Some(element) = self.open.last() {
            return Err(element
                .at
                .error(format!("bad XML: <{}> is never closed", element.name)));
        }
        let mut root = self
            .root
            .ok_or_else(|| end.error("the file holds no XML element"))?;
        root.closing_comments.append(&mut self.comments);
        Ok(root)
    }
}

/// Decodes XML's own references (`&lt;`, `&#10;`) and leaves any other `&` as it is.
fn decode(raw: &str) -> String {
    let mut pieces = raw.split('&');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let decoded = piece.split_once(';').and_then(|(name, rest)| {
            Some(unescape(&format!("&{name};")).ok()?.into_owned() + rest)
        });
        text += &decoded.unwrap_or_else(|| format!("&{piece}"));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_are_decoded_once_and_raw_ampersands_stay() {
        assert_eq!(decode("a &amp;&amp; b && c &lt; &#65;"), "a && b && c < A");
        assert_eq!(decode("&amp;lt; a &b; c &"), "&lt; a &b; c &");
    }

    #[test]
    fn a_comment_belongs_to_the_element_that_it_describes() {
        let text = "<r><!--r-->\n<!--a-->\n<a/><!--a too-->\n<b/><!--c--><c/>\n<!--end--></r>";
        let root = parse(text, &Location::of_file(Path::new("tree.xml"))).unwrap();
        assert_eq!(root.comments, ["r"]);
        assert_eq!(root.children[0].comments, ["a", "a too"]);
        assert!(root.children[1].comments.is_empty());
        assert_eq!(root.children[2].comments, ["c"]);
        assert_eq!(root.children[2].at.line, Some(4));
        assert_eq!(root.closing_comments, ["end"]);
    }
}
