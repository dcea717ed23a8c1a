use yew::prelude::*;

use super::Rect;
use super::wording::{CardText, Press};
use crate::model::{Msg, Selection};
use crate::session::use_session;
use crate::shared::Shared;
use crate::widgets::{Look, flag};

/// A word on a card's upper edge.
#[derive(Clone, Copy, PartialEq)]
pub struct Badge {
    pub text: &'static str,
    pub tone: &'static str,
}

/// How much of a fold is done, in percent.
#[derive(Clone, Copy, PartialEq)]
pub struct Progress(pub usize);

#[derive(PartialEq, Properties)]
pub struct Props {
    pub text: Shared<CardText>,
    pub rect: Rect,
    pub look: Look,
    /// A class of `styles/card.css`.
    pub state: &'static str,
    pub status: Option<Badge>,
    pub flag: Option<Badge>,
    #[prop_or_default]
    pub caption: Option<String>,
    #[prop_or_default]
    pub alarmed: bool,
    pub progress: Option<Progress>,
    pub selected: bool,
}

#[component]
pub fn Card(props: &Props) -> Html {
    let session = use_session();
    let text = props.text.clone();
    let onclick = move |_| match &text.press {
        Press::Select(Selection::Step(node)) => session.send(Msg::PickStep(*node)),
        Press::Select(selection) => session.send(Msg::Select(Some(*selection))),
        Press::Unfold(name) => {
            let name = name.clone();
            session.send(Msg::Lens(Box::new(|lens| lens.unfolded.push(name))));
        }
        Press::Nothing => {}
    };
    let text = &props.text;
    let is_fold = !matches!(text.press, Press::Select(_));
    let class = classes!(
        "card",
        "placed",
        props.look.tone,
        props.state,
        is_fold.then_some("is-fold"),
        props.alarmed.then_some("is-alarmed")
    );
    let badge = |class: &'static str, badge: Option<Badge>| match badge {
        // A new key restarts the animation that draws the eye. Keys count only in a list.
        Some(Badge { text, tone }) => Html::from_iter([
            html! { <span aria-hidden="true" key={text} class={classes!("badge", class, tone)}>{text}</span> },
        ]),
        None => Html::default(),
    };
    let name = props.status.map_or(text.name.clone(), |status| format!("{}, {}", text.name, status.text));
    html! {
        <button {class} ~style={props.rect.style()} title={name.clone()} aria-description={props.caption.clone()} aria-pressed={flag(props.selected)} {onclick}>
            <span class="spoken">{name}</span>
            <span class="symbol" aria-hidden="true">{props.look.symbol}</span>
            <span class="card-lines" aria-hidden="true">
                <b>{&text.title}</b>
                <small>{&text.subtitle}</small>
                if let Some(caption) = props.caption.as_ref().filter(|caption| !caption.is_empty()) {
                    <small class="card-caption">{caption}</small>
                }
            </span>
            {badge("card-flag", props.flag)}
            {badge("card-status", props.status)}
            <span class="card-progress" ~style={props.progress.map(|Progress(done)| format!("width:{done}%")).unwrap_or_default()} />
        </button>
    }
}
