//! A lesson's text as a small tree. It has no place for HTML or images, so neither can reach the page.

use pulldown_cmark::{Event, Tag};
use serde::{Deserialize, Serialize};

/// Anything nested deeper keeps its text and loses its form.
const MAX_DEPTH: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Prose {
    Text(String),
    Element(Element, Vec<Prose>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Element {
    Paragraph,
    Emphasis,
    Strong,
    Code,
    Listing,
    Quote,
    List,
    NumberedList,
    Item,
    /// Always to an address on the web.
    Link(String),
}

/// `events` must close all that they open.
pub fn from_events<'a>(events: impl IntoIterator<Item = Event<'a>>) -> Vec<Prose> {
    let mut children = Vec::new();
    // For each open tag: its element and the siblings before it, unless it only lends its text.
    let mut open: Vec<Option<(Element, Vec<Prose>)>> = Vec::new();
    for event in events {
        match event {
            Event::Start(tag) => {
                let element = element(tag).filter(|_| open.len() < MAX_DEPTH);
                open.push(element.map(|element| (element, std::mem::take(&mut children))));
            }
            Event::End(_) => {
                if let Some((element, siblings)) = open.pop().flatten() {
                    let inner = std::mem::replace(&mut children, siblings);
                    children.push(Prose::Element(element, inner));
                }
            }
            Event::Code(text) => {
                children.push(Prose::Element(Element::Code, vec![Prose::Text(text.to_string())]))
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                children.push(Prose::Text(text.to_string()));
            }
            Event::SoftBreak | Event::HardBreak => children.push(Prose::Text(" ".to_owned())),
            _ => {}
        }
    }
    children
}

fn element(tag: Tag) -> Option<Element> {
    Some(match tag {
        Tag::Paragraph | Tag::Heading { .. } | Tag::HtmlBlock => Element::Paragraph,
        Tag::Emphasis => Element::Emphasis,
        Tag::Strong => Element::Strong,
        Tag::CodeBlock(_) => Element::Listing,
        Tag::BlockQuote(_) => Element::Quote,
        Tag::List(None) => Element::List,
        Tag::List(Some(_)) => Element::NumberedList,
        Tag::Item => Element::Item,
        Tag::Link { dest_url, .. } if dest_url.starts_with("https://") || dest_url.starts_with("http://") => {
            Element::Link(dest_url.to_string())
        }
        _ => return None,
    })
}

/// The text alone.
pub fn plain(prose: &[Prose]) -> String {
    let text = |part: &Prose| match part {
        Prose::Text(text) => text.clone(),
        Prose::Element(_, inner) => plain(inner),
    };
    prose.iter().map(text).collect()
}
