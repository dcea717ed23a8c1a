use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// How much of a tall element must show, in pixels.
const GLIMPSE: i32 = 80;

/// A reference for a list that scrolls. When `cause` changes, the list brings what `selector` finds into sight.
#[hook]
pub fn use_following<T: PartialEq + 'static>(selector: &'static str, cause: T) -> NodeRef {
    let list = use_node_ref();
    let scroller = list.clone();
    use_effect_with(cause, move |_| _ = scroller.cast().and_then(|list| follow(&list, selector)));
    list
}

fn follow(list: &Element, selector: &str) -> Option<()> {
    let found: HtmlElement = list.query_selector(selector).ok()??.dyn_into().ok()?;
    let room = list.client_height() - found.offset_height().min(GLIMPSE);
    let in_sight = list.scroll_top()..=list.scroll_top() + room;
    (!in_sight.contains(&found.offset_top())).then(|| list.set_scroll_top(found.offset_top()))
}
