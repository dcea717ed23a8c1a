//! Finding the one type that several can all be converted to.

use rustc_hash::FxHashSet;

use super::rules::is_convertible;
use crate::{Sort, Str, Type};

/// The common type of the arms of a conditional, or of the elements of a list.
pub(crate) fn unify(types: &[Type]) -> Option<Type> {
    unify_all(types.iter())
}

fn unify_all<'a>(types: impl Iterator<Item = &'a Type>) -> Option<Type> {
    let mut seen = FxHashSet::default();
    let mut types: Vec<&Type> = types.collect();
    types.dedup();
    if types.len() > 2 {
        types.retain(|ty| seen.insert(*ty));
    }
    if types.len() <= 1 {
        return types.first().copied().cloned();
    }
    let has = |is: fn(&Type) -> bool| types.iter().any(|ty| is(ty));
    let decided = || types.iter().filter(|ty| ***ty != Type::Any);
    let first = *decided().next()?;
    if !first.is_primitive()
        && decided().all(|ty| std::mem::discriminant(*ty) == std::mem::discriminant(first))
    {
        return if has(|ty| *ty == Type::Any) { Some(Type::Any) } else { unify_alike(&types) };
    }
    if has(|ty| matches!(ty, Type::Object(_))) && has(|ty| matches!(ty, Type::Tuple(_))) {
        return None;
    }
    let as_collections = if types.iter().all(|ty| matches!(ty, Type::List(_) | Type::Tuple(_))) {
        unify_as_collections(&types, Type::list)
    } else if types.iter().all(|ty| ty.is_keyed()) {
        unify_as_collections(&types, Type::map)
    } else {
        None
    };
    as_collections.or_else(|| most_general(types))
}

/// Types that are all lists, all objects, and so on.
fn unify_alike(types: &[&Type]) -> Option<Type> {
    fn names(ty: &Type) -> &[(Str, Type)] {
        if let Type::Object(attributes) = ty { attributes } else { &[] }
    }
    let same_names =
        |ty| names(ty).iter().map(|(name, _)| name).eq(names(types[0]).iter().map(|(name, _)| name));
    let fitting = |common: Type| types.iter().all(|ty| is_convertible(ty, &common)).then_some(common);
    let merged = |collection: fn(Type) -> Type| {
        fitting(collection(unify_all(types.iter().flat_map(|ty| ty.parts()))?))
    };
    let columns = || {
        let mut rows: Vec<_> = types.iter().map(|ty| ty.parts()).collect();
        let columns = types[0].parts().map(|_| unify_all(rows.iter_mut().filter_map(Iterator::next)));
        columns.collect::<Option<Vec<_>>>()
    };
    match types[0] {
        Type::Set(_) => merged(Type::set),
        Type::Tuple(items) if types.iter().all(|ty| ty.parts().count() == items.len()) => {
            fitting(Type::Tuple(columns()?.into())).or_else(|| merged(Type::list))
        }
        Type::Object(attributes) if types.iter().copied().all(same_names) => {
            let names = attributes.iter().map(|(name, _)| name.clone());
            fitting(Type::Object(names.zip(columns()?).collect())).or_else(|| merged(Type::map))
        }
        Type::List(_) | Type::Tuple(_) => merged(Type::list),
        _ => merged(Type::map),
    }
}

/// Tuples beside lists, or objects beside maps, first become one list or map of their own.
fn unify_as_collections(types: &[&Type], collection: fn(Type) -> Type) -> Option<Type> {
    let (collections, structures): (Vec<&Type>, Vec<&Type>) =
        types.iter().partition(|ty| ty.element().is_some());
    let merged = collection(unify_all(structures.iter().flat_map(|ty| ty.parts()))?);
    if !structures.iter().all(|ty| is_convertible(ty, &merged)) {
        return None;
    }
    unify_all(collections.into_iter().chain([&merged]))
}

/// The first of the types, by preference, that all the others convert to.
fn most_general(mut types: Vec<&Type>) -> Option<Type> {
    types.order_by_cached_key(|ty| preference(ty));
    types.iter().find(|wanted| types.iter().all(|ty| is_convertible(ty, wanted))).copied().cloned()
}

/// Lower is better.
fn preference(ty: &Type) -> Vec<u8> {
    let rank = match ty {
        Type::String | Type::List(_) | Type::Map(_) => 0,
        Type::Bool | Type::Number | Type::Set(_) => 1,
        Type::Tuple(_) | Type::Object(_) => 2,
        Type::Any => 3,
    };
    std::iter::once(rank).chain(ty.element().into_iter().flat_map(preference)).collect()
}
