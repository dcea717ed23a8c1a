//! The root of one playground: it owns the model, keeps the engine busy with it, and lays out the parts.

use planwalk_view::Query;
use yew::prelude::*;

use crate::config::Config;
use crate::draft::{use_draft, use_leaving_guard};
use crate::examples::ExampleStrip;
use crate::header::Header;
use crate::host::Host;
use crate::insights::Insights;
use crate::keys::use_keys;
use crate::lessons::{LessonPanel, Predict};
use crate::model::{Model, Msg};
use crate::presenter::PresenterBar;
use crate::session::{Session, use_asking};
use crate::shared::Shared;
use crate::source::Source;
use crate::stage::Stage;
use crate::start::{start, use_address};
use crate::transport::{self, Transport};
use crate::widgets::ToastBar;

#[derive(PartialEq, Properties)]
pub struct AppProps {
    pub host: Host,
    pub config: Shared<Config>,
}

/// The properties of the parts that follow the timeline, and so are drawn again for every change.
#[derive(PartialEq, Properties)]
pub struct ModelProps {
    pub model: Shared<Model>,
}

#[component]
pub fn App(AppProps { host, config }: &AppProps) -> Html {
    let state =
        use_reducer(|| Model { theme: config.theme, speed: transport::NORMAL_SPEED, ..Model::default() });
    let model = Shared::new(Model::clone(&state));
    let session = Session {
        host: host.clone(),
        config: config.clone(),
        dispatcher: state.dispatcher(),
        is_other_side: false,
    };
    let root = use_node_ref();

    use_effect_with(session.clone(), start);
    use_planning(&session, &model);
    use_draft(&session, &model.work);
    use_leaving_guard(config.keep_draft && model.work.has_unkept_edits());
    use_address(&session, &model.work, model.revision > 0);
    use_keys(&session, &root);

    let modes = [
        config.embedded.then_some("is-embedded"),
        model.presenting.then_some("is-presenting"),
        model.is_veiled().then_some("is-veiled"),
        transport::is_rushing(&model).then_some("is-rushing"),
    ];
    let class = classes!("planwalk", model.theme.class(), modes.into_iter().flatten().collect::<Classes>());
    // Classes and not `:has()`, which the browser would test again at every keystroke.
    let shell = classes!(
        "shell",
        model.work.study.is_some().then_some("has-lesson"),
        (model.comparison.is_some() && !model.is_veiled()).then_some("has-sides"),
        (model.enlarged && !model.is_veiled()).then_some("is-enlarged")
    );
    let beat = format!("--beat:{}ms", transport::beat_ms(&model));
    let busy = if model.is_planning() { "true" } else { "false" };
    html! {
        <ContextProvider<Session> context={session}>
            <div {class} ref={root} tabindex="-1" data-planning={busy} ~style={beat}>
                <div class={shell}>
                    if model.presenting {
                        <PresenterBar model={model.clone()} />
                    } else if !config.embedded {
                        <Header model={model.clone()} />
                    }
                    if model.work.study.is_some() {
                        <LessonPanel model={model.clone()} />
                    } else if !config.embedded && !model.presenting {
                        <ExampleStrip examples={model.examples.clone()} current={model.work.example.clone()} />
                    }
                    <Source model={model.clone()} />
                    if model.is_veiled() {
                        <Predict model={model.clone()} />
                    } else {
                        <Stage model={model.clone()} />
                        <Insights model={model.clone()} />
                        <Transport model={model.clone()} />
                    }
                    <ToastBar toast={model.toast.clone()} />
                </div>
            </div>
        </ContextProvider<Session>>
    }
}

/// Plans each new scenario, and the one that it is compared with.
#[hook]
fn use_planning(session: &Session, model: &Model) {
    let scenario = model.work.scenario().clone();
    let question = (model.revision > 0).then(|| (scenario.clone(), Query::Picture));
    let asked = scenario.clone();
    use_asking(question, session, session.on(move |response| Msg::Planned(asked.clone(), response)));

    let variant = model.comparison.as_ref().map(|comparison| comparison.variant.clone());
    let other = use_memo((scenario, variant), |(scenario, variant)| Some(variant.as_ref()?.of(scenario)));
    let question = Option::clone(&other).map(|other| (other, Query::Picture));
    let asked = Option::clone(&other).unwrap_or_default();
    use_asking(question, session, session.on(move |response| Msg::Compared(asked.clone(), response)));
}
