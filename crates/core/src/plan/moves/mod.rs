//! Moves objects to new addresses before anything is planned.

mod checks;
mod sequence;
mod statement;

use planwalk_lang::{Diagnostic, Sort, Span};
use rustc_hash::FxHashMap;
use statement::Statement;

use super::is_targeted;
use super::request::Request;
use crate::State;
use crate::address::{InstanceAddr, Key, ModulePath, Pattern, ResourceAddr};

#[derive(Clone, Debug)]
pub struct Move {
    pub from: InstanceAddr,
    pub to: InstanceAddr,
    /// The last `moved` block on the way. `None` for the implied move between `a` and `a[0]`.
    pub span: Option<Span>,
}

/// The moves that happened, by where they ended.
#[derive(Default)]
pub(super) struct Moves(FxHashMap<InstanceAddr, Move>);

impl Moves {
    pub fn origin_of(&self, address: &InstanceAddr) -> Option<InstanceAddr> {
        self.0.get(address).map(|moved| moved.from.clone())
    }

    pub fn into_sorted(self) -> Vec<Move> {
        let mut moves: Vec<Move> = self.0.into_values().collect();
        moves.order_by(|a, b| a.to.cmp(&b.to));
        moves
    }

    fn record(&mut self, from: InstanceAddr, to: InstanceAddr, span: Option<Span>) {
        let from = self.0.remove(&from).map_or(from, |earlier| earlier.from);
        self.0.insert(to.clone(), Move { from, to, span });
    }
}

pub(super) fn carry_out(
    request: &Request,
    state: &mut State,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Moves, Diagnostic> {
    let statements = statement::collect(&request.setting.config, state, request.options.rules);
    let mut moves = Moves::default();
    for statement in sequence::in_order(&statements)? {
        for module in instances_in_state(state, &statement.module) {
            let (from, to) = (statement.from.under(&module), statement.to.under(&module));
            if !relocate(state, statement, &from, &to, &mut moves) {
                let detail = format!("The state has objects at {to} already, so {from} stays where it is.");
                warnings.push(Diagnostic {
                    span: statement.span,
                    ..Diagnostic::warning("A move is blocked", detail)
                });
            }
        }
    }
    let is_left_out = |moved: &&Move| {
        !is_targeted(&request.targets, &moved.from) || !is_targeted(&request.targets, &moved.to)
    };
    if let Some(Move { from, to, span }) = moves.0.values().filter(is_left_out).min_by_key(|moved| &moved.to)
    {
        let error = Diagnostic::error(
            "The targets leave out a move",
            format!("{from} moves to {to}, which has to be planned."),
        );
        return Err(
            Diagnostic { span: *span, ..error }.hint("Target both addresses, or plan once without targets.")
        );
    }
    Ok(moves)
}

/// The instances of a module that hold objects, themselves or further down.
fn instances_in_state(state: &State, module: &ModulePath) -> Vec<ModulePath> {
    let Some(first) = module.0.first() else { return vec![module.clone()] };
    let call = Pattern { module: ModulePath::default().child(first.name.clone(), Key::None), resource: None };
    let inside =
        resources_under(state, &call, false).filter_map(|address| address.module.0.get(..module.0.len()));
    let mut found: Vec<ModulePath> =
        inside.map(|steps| ModulePath(steps.into())).filter(|it| it.same_module(module)).collect();
    found.dedup();
    found
}

/// The resources in a module call or, if `keyed`, in just the instance that `call` names.
fn resources_under<'a>(
    state: &'a State,
    call: &'a Pattern,
    keyed: bool,
) -> impl Iterator<Item = &'a ResourceAddr> {
    let steps = &call.module.0;
    let is_inside = move |address: &&ResourceAddr| {
        address.module.0.get(..steps.len()).is_some_and(|theirs| match keyed {
            true => *theirs == **steps,
            false => {
                theirs[..steps.len() - 1] == steps[..steps.len() - 1]
                    && theirs.last().map(|it| &it.name) == steps.last().map(|it| &it.name)
            }
        })
    };
    state
        .resources
        .range(ResourceAddr::first_in(call.module.clone())..)
        .map(|(address, _)| address)
        .take_while(is_inside)
}

/// False if there is something to move and the destination is taken.
fn relocate(
    state: &mut State,
    statement: &Statement,
    from: &Pattern,
    to: &Pattern,
    moves: &mut Moves,
) -> bool {
    let pairs: Vec<(InstanceAddr, InstanceAddr)> = instances_at(state, from, statement.keyed)
        .map(|address| (address.clone(), destination(address, from, to, statement.keyed)))
        .collect();
    if !pairs.is_empty() && instances_at(state, to, statement.keyed).next().is_some() {
        return false;
    }
    for (old, new) in pairs {
        let provider = state.resources[&old.resource].provider.clone();
        if let Some(instance) = state.remove_instance(&old) {
            *state.ensure_instance(&new, &provider) = instance;
            moves.record(old, new, statement.span);
        }
    }
    true
}

fn instances_at<'a>(
    state: &'a State,
    place: &'a Pattern,
    keyed: bool,
) -> Box<dyn Iterator<Item = InstanceAddr> + 'a> {
    let all_of = |address: ResourceAddr| {
        let keys = state.resources.get(&address).into_iter().flat_map(|resource| resource.instances.keys());
        keys.map(move |key| address.instance(key.clone()))
    };
    let Some((name, key)) = &place.resource else {
        return Box::new(resources_under(state, place, keyed).cloned().flat_map(all_of));
    };
    let resource = ResourceAddr { module: place.module.clone(), name: name.clone() };
    if keyed {
        return Box::new(
            Some(resource.instance(key.clone()))
                .filter(|address| state.instance(address).is_some())
                .into_iter(),
        );
    }
    Box::new(all_of(resource))
}

fn destination(address: InstanceAddr, from: &Pattern, to: &Pattern, keyed: bool) -> InstanceAddr {
    if let Some((name, key)) = &to.resource {
        let key = if keyed { key.clone() } else { address.key };
        return ResourceAddr { module: to.module.clone(), name: name.clone() }.instance(key);
    }
    let (old, inner) = address.module().0.split_at(from.module.0.len());
    let mut steps = to.module.0.to_vec();
    if let (false, Some(last), Some(old)) = (keyed, steps.last_mut(), old.last()) {
        last.key = old.key.clone();
    }
    let module = ModulePath(steps.into()).join(inner);
    ResourceAddr { module, name: address.resource.name }.instance(address.key)
}
