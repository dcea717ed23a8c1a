//! The timeline's controls, and the narration.

use gloo_timers::callback::Timeout;
use planwalk_view::{Event as FrameEvent, HazardKind, Picture, Position, StepStatus};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::ModelProps;
use crate::model::{Model, Msg};
use crate::session::{Session, use_session};
use crate::stage::active_step;
use crate::transcript::Transcript;
use crate::widgets::{Icon, choice, icon, icon_button, prose, switch};

/// Each speed's label, and how long a frame lasts at it in milliseconds.
pub const SPEEDS: [(&str, u32); 6] =
    [("0.5×", 2560), ("1×", 1280), ("2×", 640), ("4×", 320), ("16×", 80), ("80×", 16)];
pub const NORMAL_SPEED: usize = 1;

/// More marks than this would only make a smear.
const MAX_MARKS: usize = 60;

/// At the speeds that are slow enough to read at, a frame lasts a beat for this much narration.
const CHARACTERS_A_BEAT: u32 = 60;
const READABLE_BEAT_MS: u32 = 640;
const GLIDING_BEAT_MS: u32 = 100;
const MAX_BEATS: u32 = 3;

/// How long the current frame lasts.
pub fn beat_ms(model: &Model) -> u32 {
    let beat = SPEEDS[model.speed].1;
    // A new beat restyles the whole page, which typing and scrubbing should not pay for.
    if !model.playing || beat < READABLE_BEAT_MS {
        return beat;
    }
    let length = model.planned.frame(model.position).map_or(0, |frame| frame.narration.len() as u32);
    (beat.saturating_mul(length) / CHARACTERS_A_BEAT).clamp(beat, beat * MAX_BEATS)
}

/// Whether frames pass too quickly for one to glide into the next.
pub fn is_rushing(model: &Model) -> bool {
    if model.playing {
        beat_ms(model) < GLIDING_BEAT_MS
    } else {
        model.is_dragged && model.last() as usize > MAX_MARKS
    }
}

#[component]
pub fn Transport(ModelProps { model }: &ModelProps) -> Html {
    let session = use_session();
    let ticker = session.clone();
    use_effect_with((model.playing, model.position, beat_ms(model)), move |&(playing, _, beat)| {
        let timer = playing.then(|| Timeout::new(beat, move || ticker.send(Msg::Tick)));
        move || drop(timer)
    });

    let (play_icon, play_label) = if model.playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    let enforced = model.work.scenario().api.enforced;
    html! {
        <section class="transport" aria-label="Timeline">
            {narration(model)}
            <div class="transport-buttons">
                {icon_button(Icon::First, "Go to the start", session.click(|| Msg::Seek(0)))}
                {icon_button(Icon::Previous, "Previous step", session.click(|| Msg::Step(-1)))}
                <button class="play" aria-label={play_label} title={play_label} onclick={session.click(|| Msg::TogglePlay)}>
                    {icon(play_icon)}
                </button>
                {icon_button(Icon::Next, "Next step", session.click(|| Msg::Step(1)))}
                {icon_button(Icon::Last, "Go to the end", session.click(|| Msg::Seek(Position::MAX)))}
            </div>
            {scrubber(model, session.on(Msg::Drag))}
            <div class="transport-options">
                {choice("Speed", &SPEEDS.map(|(label, _)| label), model.speed, session.on(Msg::Speed))}
                <Transcript model={model.clone()} />
                {icon_button(Icon::Shuffle, "Reshuffle", reshuffle(&session))}
                {switch("Remote API", enforced, session.edit(|scenario, on| scenario.api.enforced = on))}
            </div>
        </section>
    }
}

/// Plays another schedule that the same order allows.
pub fn reshuffle(session: &Session) -> Callback<MouseEvent> {
    session.click(|| {
        Msg::EditAndPlay(Box::new(|scenario| {
            scenario.schedule.seed = scenario.schedule.seed.wrapping_add(1);
            scenario.schedule.held_back.clear();
        }))
    })
}

fn narration(model: &Model) -> Html {
    let frame = model.planned.frame(model.position);
    let (phase, tone) = match frame {
        Some(_) if model.planned.playable().is_some_and(|picture| fails(picture, model.position)) => {
            ("Failed", "tone-delete")
        }
        Some(frame) if model.planned.playable().is_some_and(|picture| warns(picture, frame.hazard)) => {
            ("Hazard", "tone-delete")
        }
        Some(frame) if frame.event == FrameEvent::Begin => ("Before", "tone-none"),
        Some(frame) if frame.event == FrameEvent::Finish => ("Done", "tone-none"),
        Some(frame) if frame.event.is_applying() => ("Applying", "tone-create"),
        Some(_) => ("Planning", "tone-read"),
        None => ("No plan", "tone-none"),
    };
    let text = match frame {
        Some(frame) => frame.narration.as_str(),
        None if model.planned.outcome.cycle.is_some() => {
            "The steps wait for each other in a cycle, so none can start."
        }
        None if model.planned.failed() => "There is no plan until the error is put right.",
        None => "Starting the engine…",
    };
    // What happens comes first, and why in smaller type.
    let (what, why) = text.split_at(text.find(". ").map_or(text.len(), |end| end + 1));
    let summary = model.untouched_example().filter(|_| model.position == 0).map(|example| &example.summary);
    html! {
        <div class="narration">
            <span class={classes!("phase", tone)}>{phase}</span>
            <p role="status" tabindex="0">
                {summary.map(|summary| html! { <span class="example-summary">{prose(summary)}{" "}</span> })}
                <span>{prose(what)}</span>
                <span>{prose(why)}</span>
            </p>
        </div>
    }
}

fn fails(picture: &Picture, position: Position) -> bool {
    active_step(picture, position).is_some_and(|step| *step.status.at(position) == StepStatus::Failed)
}

fn warns(picture: &Picture, hazard: Option<u32>) -> bool {
    hazard.is_some_and(|hazard| picture.hazards[hazard as usize].kind != HazardKind::Gap)
}

fn scrubber(model: &Model, seek: Callback<Position>) -> Html {
    let last = model.last();
    let fraction = |position: Position| u64::from(position) * 10_000 / u64::from(last.max(1));
    let mark = |class: &'static str, position| html! { <i {class} ~style={format!("--at:{}", fraction(position))} /> };
    let hazards = model.planned.playable().into_iter().flat_map(|picture| &picture.hazards);
    let strikes =
        hazards.filter(|hazard| hazard.kind != HazardKind::Gap).filter_map(|hazard| hazard.strikes_at);
    let oninput = seek.reform(|event: InputEvent| {
        event.target_unchecked_into::<HtmlInputElement>().value_as_number() as Position
    });
    let style = format!(
        "--now:{};--planned:{};--digits:{}",
        fraction(model.position),
        fraction(model.planned.planned_at()),
        last.to_string().len()
    );
    let slider = html! {
        <input
            type="range"
            aria-label="Position"
            min="0"
            max={last.to_string()}
            ~valueAsNumber={model.position}
            {oninput}
        />
    };
    html! {
        <div class="scrubber" ~style={style}>
            <div class="scrubber-track" aria-hidden="true">
                if last as usize <= MAX_MARKS {
                    {for (0..=last).map(|position| mark("scrubber-tick", position))}
                }
                {for strikes.take(MAX_MARKS).map(|position| mark("scrubber-hazard", position))}
            </div>
            {slider}
            <span class="scrubber-count">{format!("{} / {last}", model.position)}</span>
        </div>
    }
}
