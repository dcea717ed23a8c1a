//! Which types convert to which.

use super::unify;
use crate::Type;

/// Whether some values of type `from` convert to `to`. A string may, for one, turn out not to be a number.
pub(crate) fn is_convertible(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (_, Type::Any) | (Type::Any, _) => true,
        (Type::String, _) => to.is_primitive(),
        (Type::Bool | Type::Number, _) => *to == Type::String || from == to,
        (Type::List(from) | Type::Set(from), Type::List(to) | Type::Set(to))
        | (Type::Map(from), Type::Map(to)) => is_convertible(from, to),
        (Type::Tuple(_), Type::List(element) | Type::Set(element))
        | (Type::Object(_), Type::Map(element)) => {
            if **element != Type::Any {
                return from.parts().all(|part| is_convertible(part, element));
            }
            let parts: Vec<_> = from.parts().cloned().collect();
            match unify(&parts) {
                Some(Type::Any) if from.is_sequence() => parts.iter().all(|part| *part == Type::Any),
                common => common.is_some() || parts.is_empty(),
            }
        }
        (Type::Tuple(from), Type::Tuple(to)) => {
            from.len() == to.len() && from.iter().zip(&**to).all(|(from, to)| is_convertible(from, to))
        }
        (Type::Object(_), Type::Object(attributes)) => attributes
            .iter()
            .all(|(name, to)| from.attribute(name).is_some_and(|from| is_convertible(from, to))),
        (Type::Map(element), Type::Object(_)) => to.parts().all(|to| is_convertible(element, to)),
        _ => false,
    }
}

/// `wanted`, with each `Any` replaced by what `given` has in that place.
pub(super) fn with_any_filled(wanted: &Type, given: &Type) -> Type {
    if *given == Type::Any || !wanted.has_any() {
        return wanted.clone();
    }
    let element = |wanted: &Type| {
        let parts: Vec<_> = given.parts().cloned().collect();
        with_any_filled(wanted, &unify(&parts).unwrap_or(Type::Any))
    };
    match wanted {
        Type::List(wanted) => Type::list(element(wanted)),
        Type::Set(wanted) => Type::set(element(wanted)),
        Type::Map(wanted) => Type::map(element(wanted)),
        Type::Tuple(items) => Type::Tuple(
            items.iter().zip(given.parts()).map(|(wanted, given)| with_any_filled(wanted, given)).collect(),
        ),
        Type::Object(attributes) => Type::object(attributes.iter().map(|(name, wanted)| {
            let given = given.attribute(name).or(given.element()).unwrap_or(&Type::Any);
            (name.clone(), with_any_filled(wanted, given))
        })),
        _ => given.clone(),
    }
}
