use planwalk_view::Picture;
use yew::prelude::*;

use super::fold::{Fold, Pile, context};
use super::{Rect, text_width};
use crate::model::{Msg, Selection};
use crate::session::use_session;
use crate::shared::Shared;
use crate::widgets::{Look, counted, flag};

const MIN_WIDTH: f32 = 11.0;
const MAX_WIDTH: f32 = 26.0;
/// The symbol and the padding.
const TRIM: f32 = 4.6;
/// The size of the lines below the title, as in `styles/card.css`.
const SMALL_TEXT: f32 = 0.8;

/// What a card says and does at every position.
pub struct CardText {
    /// Stays the same from one picture to the next, so that the card glides to its new place.
    pub key: AttrValue,
    pub title: String,
    pub subtitle: String,
    /// Its name for screen readers, and its tooltip.
    pub name: String,
    pub press: Press,
}

pub enum Press {
    Select(Selection),
    Unfold(String),
    Nothing,
}

impl CardText {
    /// `key` and `name` are for a single thing, and `noun` is what a fold counts.
    pub fn of(
        picture: &Picture,
        pile: &Pile,
        noun: &str,
        key: String,
        name: &str,
        selects: Selection,
    ) -> Self {
        let change = &picture.changes[pile.change as usize];
        let group = &picture.groups[change.group as usize];
        let Some(fold) = &pile.fold else {
            let (title, subtitle) = (change.label.clone(), context(group));
            return Self {
                key: key.into(),
                title,
                subtitle,
                name: name.to_owned(),
                press: Press::Select(selects),
            };
        };
        let count = pile.members.len();
        let (title, subtitle) = match fold {
            Fold::Group(_) => (format!("{} ×{count}", group.name), context(group)),
            Fold::Module(module) => ((*module).to_owned(), counted(count, noun)),
            Fold::Quiet => (format!("{count} unchanged"), "press to show".into()),
            Fold::NotFound => (counted(count, "other"), "not found".into()),
            Fold::Overflow => (format!("{count} more"), "search to narrow".into()),
        };
        let fold_name = fold.name(picture);
        let key = format!("{}/{}", pile.column, fold_name.as_ref().unwrap_or(&subtitle)).into();
        let name = format!("{title}, {subtitle}");
        Self { key, title, subtitle, name, press: fold_name.map_or(Press::Nothing, Press::Unfold) }
    }

    /// Wide enough for its own lines and for each of `captions`.
    pub fn width<'a>(&self, captions: impl Iterator<Item = &'a str>) -> f32 {
        let small = captions.map(text_width).fold(text_width(&self.subtitle), f32::max) * SMALL_TEXT;
        (text_width(&self.title).max(small) + TRIM).clamp(MIN_WIDTH, MAX_WIDTH)
    }
}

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
        // A new key restarts the animation that draws the eye.
        Some(Badge { text, tone }) => {
            html! { <span><span key={text} class={classes!("badge", class, tone)}>{text}</span></span> }
        }
        None => Html::default(),
    };
    let name = props.status.map_or(text.name.clone(), |status| format!("{}, {}", text.name, status.text));
    html! {
        <button {class} ~style={props.rect.style()} title={name.clone()} aria-label={name} aria-pressed={flag(props.selected)} {onclick}>
            <span class="symbol">{props.look.symbol}</span>
            <span class="card-lines">
                <b>{&text.title}</b>
                <small>{&text.subtitle}</small>
                if let Some(caption) = props.caption.as_ref().filter(|caption| !caption.is_empty()) {
                    <small key={caption.clone()} class="card-caption">{caption}</small>
                }
            </span>
            {badge("card-flag", props.flag)}
            {badge("card-status", props.status)}
            <span class="card-progress" ~style={props.progress.map(|Progress(done)| format!("width:{done}%")).unwrap_or_default()} />
        </button>
    }
}
