//! The built-in examples: a strip of all of them, and a menu that says what each shows.

use planwalk_view::{Example, Scenario};
use yew::prelude::*;

use crate::draft::{self, Slot};
use crate::model::{Arrival, Keeping, Msg, Work};
use crate::session::use_session;
use crate::shared::Shared;
use crate::widgets::{Menu, flag, menu_item};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub examples: Shared<Vec<Example>>,
    pub current: Option<String>,
}

#[component]
pub fn ExampleStrip(Props { examples, current }: &Props) -> Html {
    let session = use_session();
    let open = |index: usize| {
        let examples = examples.clone();
        session.click(move || {
            let example = &examples[index];
            Msg::Load { work: Work::from_example(example), view: Some(example.view), arrival: Arrival::START }
        })
    };
    let blank = session.click(|| {
        let scenario = Scenario { files: [("main.tf".into(), String::new())].into(), ..Scenario::default() };
        Msg::Load { work: Work::new(scenario, Keeping::OnceEdited), view: None, arrival: Arrival::START }
    });
    let earlier = session.click(|| match draft::load(Slot::Earlier) {
        Some(work) => Msg::Load { work, view: None, arrival: Arrival::PLANNED },
        None => Msg::Tell("This browser has no earlier draft.".into()),
    });
    html! {
        <nav class="examples" aria-label="Examples">
            <Menu label="Examples">
                for (index, example) in examples.iter().enumerate() {
                    {menu_item(&example.title, &example.summary, open(index))}
                }
                {menu_item("Start from nothing", "An empty main.tf and no state.", blank)}
                {menu_item("The earlier draft", "Your work that the present draft replaced.", earlier)}
            </Menu>
            <div class="example-strip">
                for (index, example) in examples.iter().enumerate() {
                    <button
                        class="chip"
                        data-example={example.name.clone()}
                        title={example.summary.clone()}
                        aria-pressed={flag(current.as_ref() == Some(&example.name))}
                        onclick={open(index)}
                    >
                        {&example.title}
                    </button>
                }
            </div>
        </nav>
    }
}
