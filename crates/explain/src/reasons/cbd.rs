//! Where an instance's `create_before_destroy` comes from.

use planwalk_core::links::LinkKind;
use planwalk_core::{Action, Change, Plan};

use super::{Because, Place};

/// Empty if the flag is off, and nothing about that is surprising.
pub fn cbd_chain(plan: &Plan, change: &Change) -> Vec<Because> {
    let address = &change.address;
    if change.deposed.is_some() {
        let text = format!(
            "A deposed object of `{address}` is always deleted last, as with `create_before_destroy`."
        );
        return vec![Because { text, place: Place::of_object(change) }];
    }
    if change.action == Action::Delete {
        return stored_flag(plan, change).into_iter().collect();
    }
    let Some(item) = change.item.filter(|item| plan.is_cbd(*item)) else { return Vec::new() };
    let config = &plan.config;
    let flag_of = |item| config.resource(item).and_then(|resource| resource.lifecycle.create_before_destroy);
    let mut chain = Vec::new();
    let mut user = item;
    for edge in plan.cbd_path(item) {
        let link = &config.links.graph.raw_edges()[edge.index()];
        user = link.target();
        let [used, by] = [link.source(), user].map(|item| config.describe(item));
        chain.push(Because::at(
            link.weight.span,
            match link.weight.kind {
                LinkKind::ModuleContents => format!("`{used}` is part of `{by}`."),
                LinkKind::InModule => format!("`{by}` is inside `{used}`."),
                _ => format!("`{by}` depends on `{used}`."),
            },
        ));
    }
    let Some(flag) = flag_of(user) else { return chain };
    if user == item {
        return vec![Because::at(
            flag.span,
            format!("The configuration sets `create_before_destroy` on `{}`.", config.describe(item)),
        )];
    }
    let origin = config.describe(user);
    let text = format!(
        "`{address}` inherits `create_before_destroy` from `{origin}`: the flag spreads to all that a block depends on."
    );
    chain.insert(0, Because::at(flag.span, text));
    chain.extend(flag_of(item).map(|own| {
        Because::at(own.span, "That overrides its own `create_before_destroy = false`.".to_owned())
    }));
    chain
}

fn stored_flag(plan: &Plan, change: &Change) -> Option<Because> {
    let object = change.stored.as_ref()?;
    let address = &change.address;
    let text = match (object.create_before_destroy, plan.rules.cbd_in_state) {
        (true, true) => format!(
            "The state remembers `create_before_destroy` for `{address}`, and a delete goes by the state."
        ),
        (true, false) => format!(
            "The state has `create_before_destroy` for `{address}`, but Terraform 0.12 did not read it."
        ),
        (false, _) if change.item.is_some_and(|item| plan.is_cbd(item)) => {
            format!(
                "The block has `create_before_destroy`, but the state entry of `{address}` does not, and a delete goes by the state."
            )
        }
        (false, _) => return None,
    };
    Some(Because {
        text,
        place: object
            .place
            .create_before_destroy
            .clone()
            .map(Place::State)
            .or_else(|| Place::of_object(change)),
    })
}
