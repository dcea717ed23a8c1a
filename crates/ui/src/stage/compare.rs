use planwalk_view::{BehavesLike, Example};
use yew::prelude::*;

use crate::model::{Msg, Variant, Work};
use crate::session::use_session;
use crate::shared::Shared;
use crate::widgets::{Menu, menu_item};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub work: Shared<Work>,
    pub examples: Shared<Vec<Example>>,
}

/// What the current scenario can be played beside. Each fix offers its own result too.
#[component]
pub fn CompareMenu(Props { work, examples }: &Props) -> Html {
    let session = use_session();
    let item = |title: &str, detail: &str, variant: Variant| {
        let other = (title.to_owned(), variant);
        menu_item(title, detail, session.click(move || Msg::Compare(Some(other.clone()))))
    };
    let named = |name: &Option<String>| examples.iter().find(|example| Some(&example.name) == name.as_ref());
    let partner = named(&work.example).and_then(|example| named(&example.compare_with));
    let behaviour = work.scenario().behaviour;
    let likes = BehavesLike::ALL.into_iter().filter(|like| *like != behaviour.like);
    let spreading = if behaviour.cbd_does_not_spread { "CBD spreads" } else { "What if CBD did not spread?" };
    let updates = if behaviour.updates_before_lone_deletes {
        "Deletes go first"
    } else {
        "What if updates went first?"
    };
    html! {
        <Menu label="Compare" at_end=true>
            if let Some(example) = partner {
                {item(&example.title, &example.summary, Variant::Fixed(Shared::new(example.scenario.clone())))}
            }
            {for likes.map(|like| item(like.label(), like.caveat().unwrap_or_default(), Variant::Like(like)))}
            {item(spreading, "", Variant::CbdSpreading)}
            {item(updates, "", Variant::UpdatesFirst)}
            if let Some(earlier) = work.current.checked_sub(1) {
                {item("The run before", "", Variant::Fixed(work.runs[earlier].clone()))}
            }
            {item("A snapshot", "Keeps this plan as it is now, while you edit.", Variant::Fixed(work.scenario().clone()))}
        </Menu>
    }
}
