//! What each card says, and how wide that makes it.

use planwalk_view::{Group, Picture};
use yew::AttrValue;

use super::fold::{Fold, Pile};
use super::text_width;
use crate::model::Selection;
use crate::widgets::counted;

const MIN_WIDTH: f32 = 9.4;
const MAX_WIDTH: f32 = 26.0;
/// The symbol and the padding.
const TRIM: f32 = 4.4;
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

/// Words the cards of one diagram.
pub struct Wording<'a> {
    picture: &'a Picture,
    /// What a fold counts.
    noun: &'static str,
    /// The start that all the resource types share. It tells no card from another, so it is left out.
    shared: &'a str,
    /// So is the module, if there is only one.
    is_one_module: bool,
}

impl<'a> Wording<'a> {
    pub fn new(picture: &'a Picture, noun: &'static str) -> Self {
        let types = || picture.groups.iter().map(|group| group.resource_type.as_str());
        let first = types().next().unwrap_or_default();
        let provider = first.split_inclusive('_').next().unwrap_or_default();
        let shared = match () {
            () if types().all(|other| other == first) => first,
            () if types().all(|other| other.starts_with(provider)) => provider,
            () => "",
        };
        let is_one_module = picture.groups.windows(2).all(|pair| pair[0].module == pair[1].module);
        Self { picture, noun, shared, is_one_module }
    }

    fn subtitle(&self, group: &Group) -> String {
        let parts = [
            if self.is_one_module { "" } else { &group.module },
            if group.is_data { "data" } else { "" },
            &group.resource_type[self.shared.len()..],
        ];
        joined(&parts)
    }

    /// `key`, `name` and `selects` are for a pile of one.
    pub fn card(&self, pile: &Pile, key: String, name: &str, selects: Selection) -> CardText {
        let Self { picture, noun, .. } = *self;
        let change = &picture.changes[pile.change as usize];
        let group = &picture.groups[change.group as usize];
        let Some(fold) = &pile.fold else {
            let (title, subtitle) = (change.label.clone(), self.subtitle(group));
            return CardText {
                key: key.into(),
                title,
                subtitle,
                name: name.to_owned(),
                press: Press::Select(selects),
            };
        };
        let count = pile.instances;
        let (title, subtitle) = match fold {
            Fold::Group(_) => (format!("{} ×{count}", group.name), self.subtitle(group)),
            Fold::Module(module) => ((*module).to_owned(), counted(count, noun)),
            Fold::Quiet if pile.is_one_group && count == 1 => (change.label.clone(), "unchanged".into()),
            Fold::Quiet if pile.is_one_group => (format!("{} ×{count}", group.name), "unchanged".into()),
            Fold::Quiet => (format!("{count} unchanged"), "press to show".into()),
            Fold::NotFound => (counted(count, "other"), "not found".into()),
            Fold::Overflow => (format!("{count} more"), "search to narrow".into()),
        };
        let fold_name = fold.name(picture);
        let key = format!("{}/{}", pile.column, fold_name.as_ref().unwrap_or(&subtitle)).into();
        let name = format!("{title} {subtitle}").trim_end().to_owned();
        CardText { key, title, subtitle, name, press: fold_name.map_or(Press::Nothing, Press::Unfold) }
    }
}

impl CardText {
    /// Puts a word in front of the subtitle.
    pub fn qualify(&mut self, word: &str) {
        self.subtitle = joined(&[word, &self.subtitle]);
    }

    /// Wide enough for its own lines and for each of `captions`.
    pub fn width<'a>(&self, captions: impl Iterator<Item = &'a str>) -> f32 {
        let small = captions.map(text_width).fold(text_width(&self.subtitle), f32::max) * SMALL_TEXT;
        (text_width(&self.title).max(small) + TRIM).clamp(MIN_WIDTH, MAX_WIDTH)
    }
}

fn joined(parts: &[&str]) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}
