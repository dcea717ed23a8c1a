//! One change: the comment that says what happens and why, and then the object.

use planwalk_core::address::{Key, Mode};
use planwalk_core::{Action, Change, Plan, Reason};
use planwalk_lang::{Value, quoted};
use planwalk_view::Tone;

use super::pairing::Pair;
use super::value::Printer;
use crate::{MASK, Masking};

pub fn change_lines(plan: &Plan, change: &Change, masking: Masking, emit: &mut dyn FnMut(Tone, &str)) {
    emit(Tone::Heading, &format!("  # {}", headline(change)));
    for note in notes(plan, change, masking) {
        emit(Tone::Comment, &format!("  # ({note})"));
    }
    let (symbol, tone) = symbol(change.action);
    let name = &change.address.resource.name;
    let keyword = if name.mode == Mode::Data { "data" } else { "resource" };
    emit(tone, &format!("{symbol} {keyword} {} {} {{", quoted(&name.kind), quoted(&name.label)));

    let [before, after] = masking.sides(plan, change);
    let after = if change.action == Action::Forget { &before } else { &after };
    let remarks = vec![
        ("forces replacement", change.replace_paths.as_slice()),
        ("may force replacement", change.undecided_paths.as_slice()),
    ];
    let mut printer = Printer::new(emit, remarks);
    printer.verbose = change.importing.is_some();
    printer.body(1, Pair::new(&before, after), Some(&change.resource_type.schema));
    printer.close(0, "}");
}

pub fn symbol(action: Action) -> (&'static str, Tone) {
    match action {
        Action::NoOp => ("   ", Tone::Plain),
        Action::Create => ("  +", Tone::Create),
        Action::Read => (" <=", Tone::Read),
        Action::Update => ("  ~", Tone::Update),
        Action::Delete => ("  -", Tone::Delete),
        Action::DeleteThenCreate => ("-/+", Tone::ForcesReplacement),
        Action::CreateThenDelete => ("+/-", Tone::ForcesReplacement),
        Action::Forget => ("  .", Tone::Plain),
    }
}

fn headline(change: &Change) -> String {
    let address = &change.address;
    let fate = match (change.action, change.reason, &change.previous_address) {
        (Action::NoOp, _, Some(previous)) => return format!("{previous} has moved to {address}"),
        (Action::NoOp, ..) if change.importing.is_some() => "will be imported",
        (Action::NoOp, ..) => "has no changes",
        (Action::Create, ..) => "will be created",
        (Action::Read, ..) => "will be read during apply",
        (Action::Update, ..) => "will be updated in-place",
        (Action::Delete, ..) => "will be destroyed",
        (Action::Forget, ..) => "will no longer be managed by Terraform, but will not be destroyed",
        (_, Some(Reason::Tainted), _) => "is tainted, so must be replaced",
        (_, Some(Reason::Requested), _) => "will be replaced, as requested",
        (_, Some(Reason::Triggered), _) => "will be replaced due to changes in replace_triggered_by",
        _ => "must be replaced",
    };
    match &change.deposed {
        Some(key) => format!("{address} (deposed object {}) {fate}", super::printable(key)),
        None => format!("{address} {fate}"),
    }
}

fn notes(plan: &Plan, change: &Change, masking: Masking) -> Vec<String> {
    let mut notes = Vec::from_iter(change.reason.and_then(|reason| because(change, reason)));
    if change.action == Action::Forget {
        notes = vec!["destroy = false is set in the configuration".into()];
    }
    if change.action == Action::Update && change.before.same_as(&change.after) {
        notes.push("the values stay, and only which of them are sensitive changes".into());
    }
    if change.deposed.is_some() {
        notes.push("left over from a replacement that did not finish".into());
    }
    if let Some(previous) = change.previous_address.as_ref().filter(|_| change.action != Action::NoOp) {
        notes.push(format!("moved from {previous}"));
    }
    if let Some(id) = change.importing.as_ref().and_then(|import| import.id.as_ref()) {
        let is_hidden = masking.lone(plan, &Value::string(id.clone()), false).marks.sensitive;
        notes.push(format!("imported from {}", if is_hidden { MASK.into() } else { quoted(id) }));
    }
    if !change.undecided_paths.is_empty() {
        notes.push(
            "planwalk does not know whether the provider updates or replaces for the marked changes".into(),
        );
    }
    notes
}

fn because(change: &Change, reason: Reason) -> Option<String> {
    let address = &change.address;
    Some(match reason {
        Reason::NoResourceConfig => format!("because {} is not in configuration", address.resource.name),
        Reason::NoModule => format!("because {} is not in configuration", address.module()),
        Reason::NoMoveTarget => format!("because it was moved to {address}, which is not in configuration"),
        Reason::CountIndex => format!("because index {} is out of range for count", address.key),
        Reason::EachKey => format!("because key {} is not in for_each map", address.key),
        Reason::WrongRepetition => match address.key {
            Key::None => "because resource uses count or for_each".into(),
            Key::Index(_) => "because resource does not use count".into(),
            Key::Name(_) => "because resource does not use for_each".into(),
        },
        Reason::ConfigUnknown => "config refers to values not yet known".into(),
        Reason::DependencyPending => "depends on a resource or a module with changes pending".into(),
        Reason::CheckNested => "read again to verify a check block".into(),
        Reason::Tainted | Reason::CannotUpdate | Reason::Requested | Reason::Triggered => return None,
    })
}
