use planwalk_lesson::{Element, Prose};
use yew::prelude::*;
use yew::virtual_dom::VTag;

/// A lesson's words, which only ever become text nodes.
pub fn text(prose: &[Prose]) -> Html {
    prose.iter().map(part).collect()
}

fn part(prose: &Prose) -> Html {
    let (element, children) = match prose {
        Prose::Text(words) => return words.into(),
        Prose::Element(element, children) => (element, text(children)),
    };
    let mut tag = VTag::new(match element {
        Element::Paragraph => "p",
        Element::Emphasis => "em",
        Element::Strong => "b",
        Element::Code => "code",
        Element::Listing => "pre",
        Element::Quote => "blockquote",
        Element::List => "ul",
        Element::NumberedList => "ol",
        Element::Item => "li",
        Element::Link(address) => {
            return html! { <a href={address.clone()} title={address.clone()} target="_blank" rel="noopener noreferrer">{children}</a> };
        }
    });
    tag.add_child(children);
    tag.into()
}
