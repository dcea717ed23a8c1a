//! The views of a picture, and the choice between them.

mod addresses;
mod compare;
mod cycle;
mod focus;
mod object_diagram;
mod objects;
mod order;
mod order_diagram;
mod plan;

use planwalk_view::{Event, Picture, Position, Scenario, Step, ViewKind};
use yew::prelude::*;

use self::addresses::Addresses;
use self::compare::CompareMenu;
use self::cycle::CycleView;
use self::objects::Objects;
use self::order::Order;
use self::plan::Plan;
use crate::app::ModelProps;
use crate::model::{Lens, Model, Msg, Planned, Selection};
use crate::session::{Session, use_session};
use crate::shared::Shared;
use crate::widgets::{Icon, icon, icon_button, prose, tabs, toggle_button, value_of};

const VIEWS: [(ViewKind, &str); 4] = [
    (ViewKind::Objects, "Objects"),
    (ViewKind::Order, "Order"),
    (ViewKind::Addresses, "Addresses"),
    (ViewKind::Plan, "Plan"),
];

/// What every view is a function of.
#[derive(Clone, PartialEq, Properties)]
pub struct ViewProps {
    pub picture: Shared<Picture>,
    pub scenario: Shared<Scenario>,
    pub position: Position,
    pub lens: Lens,
    pub selection: Option<Selection>,
}

#[component]
pub fn Stage(ModelProps { model }: &ModelProps) -> Html {
    let session = use_session();
    let chosen = VIEWS.iter().position(|(view, _)| *view == model.view).unwrap_or(0);
    let main = view(model, &model.planned, model.position, model.selection);
    html! {
        <main class="stage panel">
            <div class="toolbar">
                {tabs("Views", &VIEWS.map(|(_, name)| name), chosen, session.on(|index: usize| Msg::ShowView(VIEWS[index].0)))}
                {lens_controls(&session, &model.lens)}
                {toggle_button(Icon::Enlarge, "Enlarge the view", model.enlarged, session.click(|| Msg::ToggleEnlarged))}
                <CompareMenu work={model.work.clone()} examples={model.examples.clone()} />
            </div>
            if let Some(comparison) = &model.comparison {
                <div class="sides">
                    {side("This scenario", &model.planned, model.position, main, Html::default())}
                    {{
                        let (planned, position) = (&comparison.planned, comparison.position(&model.planned, model.position));
                        let other = html! {
                            <ContextProvider<Session> context={Session { is_other_side: true, ..session.clone() }}>
                                {view(model, planned, position, None)}
                            </ContextProvider<Session>>
                        };
                        let close = icon_button(Icon::Close, "Stop comparing", session.click(|| Msg::Compare(None)));
                        side(&comparison.title, planned, position, other, close)
                    }}
                </div>
            } else {
                {main}
            }
        </main>
    }
}

fn view(model: &Model, planned: &Planned, position: Position, selection: Option<Selection>) -> Html {
    if let Some(cycle) = &planned.outcome.cycle {
        return html! { <div class="view"><CycleView cycle={cycle.clone()} /></div> };
    }
    let Some(picture) = planned.picture.clone() else {
        let error = planned.outcome.diagnostics.first();
        return html! { <div class="view">{empty(error.map_or("Planning…", |error| &error.summary))}</div> };
    };
    let position = position.min(planned.last());
    let stale = planned.failed();
    let props = ViewProps {
        picture,
        scenario: planned.pictured.clone(),
        position,
        lens: model.lens.clone(),
        selection,
    };
    html! {
        <div class={classes!("view", stale.then_some("is-stale"))}>
            {match model.view {
                ViewKind::Objects => html! { <Objects ..props /> },
                ViewKind::Order => html! { <Order ..props /> },
                ViewKind::Addresses => html! { <Addresses ..props /> },
                ViewKind::Plan => html! { <Plan ..props /> },
            }}
            if stale {
                <p class="stale-mark tone-update">{icon(Icon::Warning)}{"Stale: this is the last good plan"}</p>
            }
        </div>
    }
}

fn side(title: &str, planned: &Planned, position: Position, view: Html, action: Html) -> Html {
    let summary = planned.playable().map(|picture| picture.summary.as_str()).unwrap_or_default();
    html! {
        <section class="side" aria-label={title.to_owned()}>
            <header><b>{title}</b><span>{summary}</span>{action}</header>
            {view}
            <p class="side-narration">{planned.frame(position).map(|frame| prose(&frame.narration))}</p>
        </section>
    }
}

fn lens_controls(session: &Session, lens: &Lens) -> Html {
    let search = session.on(|event: InputEvent| {
        let text = value_of(&event);
        Msg::Lens(Box::new(|lens| lens.search = text))
    });
    // The first press closes what was opened by hand.
    let fold = session
        .click(|| Msg::Lens(Box::new(|lens| lens.fold_all ^= std::mem::take(&mut lens.unfolded).is_empty())));
    html! {
        <div class="lens">
            if let Some(address) = &lens.focus {
                <button class="chip" aria-pressed="true" title="Show everything" onclick={session.click(|| Msg::Lens(Box::new(|lens| lens.focus = None)))}>
                    <span>{"Focus: "}{address}</span>{icon(Icon::Close)}
                </button>
            }
            <input type="search" aria-label="Search addresses" placeholder="Search" value={lens.search.clone()} oninput={search} />
            {toggle_button(Icon::Fold, "Fold groups and modules", lens.fold_all, fold)}
        </div>
    }
}

fn empty(text: &str) -> Html {
    html! { <p class="empty">{text}</p> }
}

/// The node that starts or ends at `position`.
pub fn active_node(picture: &Picture, position: Position) -> Option<u32> {
    match picture.frames.get(position as usize)?.event {
        Event::Start(node) | Event::End(node) => Some(node),
        _ => None,
    }
}

pub fn step(picture: &Picture, node: u32) -> Option<&Step> {
    picture.order.nodes.get(node as usize)?.step.as_ref()
}

pub fn active_step(picture: &Picture, position: Position) -> Option<&Step> {
    step(picture, active_node(picture, position)?)
}

/// The change that a selection is about, unless it is about two.
pub fn selected_change(picture: &Picture, selection: Option<Selection>) -> Option<u32> {
    match selection? {
        Selection::Change(change) => Some(change),
        Selection::Step(node) => Some(step(picture, node)?.change),
        Selection::Steps(..) => None,
    }
}
