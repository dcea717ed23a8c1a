//! The controls for one entry of the prior state.

use planwalk_view::{StateEntry, StateOperation};
use yew::prelude::*;

use crate::widgets::{Field, button, split_list, switch};

/// The dependencies cannot be edited before they have all come.
pub fn operations(
    entry: &StateEntry,
    dependencies: Option<&[String]>,
    operate: &Callback<StateOperation>,
) -> Html {
    let press =
        |label: &str, operation: StateOperation| button(label, operate.reform(move |_| operation.clone()));
    let [from, depending, tainting, flagging, address] = std::array::from_fn(|_| entry.address.clone());
    let move_to = operate
        .reform(move |to: String| StateOperation::Move { from: from.clone(), to: to.trim().to_owned() });
    let depend = operate.reform(move |list: String| StateOperation::SetDependencies {
        address: depending.clone(),
        dependencies: split_list(&list),
    });
    let taint =
        operate.reform(move |tainted| StateOperation::SetTainted { address: tainting.clone(), tainted });
    let flag = operate
        .reform(move |enabled| StateOperation::SetCreateBeforeDestroy { address: flagging.clone(), enabled });
    html! {
        <div class="operations">
            {Field { label: "Move to", value: &entry.address, ..Field::default() }.committed(move_to)}
            if let Some(dependencies) = dependencies {
                {Field { label: "Depends on", value: &dependencies.join(", "), ..Field::default() }.committed(depend)}
            }
            <div class="actions">
                {switch("Tainted", entry.tainted, taint)}
                {switch("create_before_destroy", entry.create_before_destroy, flag)}
            </div>
            <div class="actions">
                {press("Remove", StateOperation::Remove { address })}
                if let Some((resource, index)) = counted(&entry.address) {
                    {press("Compact the list", StateOperation::Compact { resource: resource.to_owned() })}
                    {press("Insert before", StateOperation::Insert { resource: resource.to_owned(), index })}
                    {press("Swap with next", StateOperation::Swap { resource: resource.to_owned(), first: index, second: index.saturating_add(1) })}
                }
            </div>
        </div>
    }
}

/// The block and the index of an address such as `a.b[2]`.
fn counted(address: &str) -> Option<(&str, u32)> {
    let (resource, index) = address.strip_suffix(']')?.rsplit_once('[')?;
    Some((resource, index.parse().ok()?))
}
