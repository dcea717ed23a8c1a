//! Type constraints, as in a variable's `type`: types whose objects can have `optional()` attributes.

use crate::convert::is_convertible;
use crate::value::sorted_by_name;
use crate::{Call, Diagnostic, Expr, ExprKind, Fields, Kind, Str, Type, Unknown, Value, evaluate_constant};

#[derive(Clone, Debug)]
pub struct TypeConstraint {
    ty: Type,
    /// One for each of the type's parts. Empty if nothing inside is optional.
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
struct Part {
    constraint: TypeConstraint,
    /// For an optional attribute, what takes its place. Null if there is no default.
    default: Option<Value>,
}

impl Default for TypeConstraint {
    fn default() -> Self {
        Type::Any.into()
    }
}

impl From<Type> for TypeConstraint {
    fn from(ty: Type) -> Self {
        Self { ty, parts: Vec::new() }
    }
}

impl TypeConstraint {
    pub fn parse(expr: &Expr) -> Result<Self, Diagnostic> {
        if let Some(name) = expr.as_quoted() {
            let today = if matches!(name, "list" | "map") { format!("{name}(string)") } else { name.into() };
            let error = invalid(expr, "Types in quotes are from Terraform 0.11.");
            return Err(error.hint(format!("Today it is written without them: type = {today}")));
        }
        match expr.as_keyword().as_deref() {
            Some("list") => Ok(Type::list(Type::Any).into()),
            Some("map") => Ok(Type::map(Type::Any).into()),
            _ => parse(&expr.as_native()?),
        }
    }

    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// Fills in optional attributes and converts.
    pub fn apply(&self, value: &Value) -> Result<Value, String> {
        self.completed(value).convert(&self.ty)
    }

    /// Collections come back as tuples and objects, since their elements may differ in type until converted.
    fn completed(&self, value: &Value) -> Value {
        let Some(first) = self.parts.first() else { return value.clone() };
        let completed = match (&value.kind, &self.ty) {
            (Kind::Null(ty), _) => Value::null(self.completed_type(ty)),
            (Kind::Unknown(unknown), _) => {
                Unknown { ty: self.completed_type(&unknown.ty), ..Unknown::clone(unknown) }.into()
            }
            (Kind::Map(_, fields) | Kind::Object(fields), Type::Object(attributes)) => {
                let attribute = |((name, _), part): (&(Str, Type), &Part)| {
                    Some((name.clone(), part.attribute(fields.get(name))?))
                };
                Value::object(Fields::from_sorted(
                    attributes.iter().zip(&self.parts).filter_map(attribute).collect(),
                ))
            }
            (Kind::Map(_, fields) | Kind::Object(fields), Type::Map(_)) => {
                Value::object(fields.map(|_, field| first.constraint.completed(field)))
            }
            (Kind::Set(..), Type::List(_)) if !value.has_known_length() => Value::unknown(Type::Any),
            (
                Kind::List(_, items) | Kind::Set(_, items) | Kind::Tuple(items),
                Type::List(_) | Type::Set(_),
            ) => Value::tuple(items.iter().map(|item| first.constraint.completed(item))),
            (Kind::Tuple(items), Type::Tuple(_)) if items.len() == self.parts.len() => Value::tuple(
                items.iter().zip(&self.parts).map(|(item, part)| part.constraint.completed(item)),
            ),
            _ => return value.clone(),
        };
        completed.with_marks(value.marks)
    }

    /// The type of a null or an unknown, with the optional attributes that it lacks.
    fn completed_type(&self, ty: &Type) -> Type {
        let Some(first) = self.parts.first() else { return ty.clone() };
        let inner = |ty: &Type| first.constraint.completed_type(ty);
        match (ty, &self.ty) {
            (Type::Map(_) | Type::Object(_), Type::Object(attributes)) => {
                Type::object(attributes.iter().zip(&self.parts).filter_map(|((name, wanted), part)| {
                    let given = ty
                        .attribute(name)
                        .or(ty.element())
                        .map(|given| part.constraint.completed_type(given));
                    // A map need not have an optional attribute, so its elements need not fit one.
                    let is_needed = part.default.is_none() || ty.element().is_none();
                    let given = given.filter(|given| is_needed || is_convertible(given, wanted));
                    Some((name.clone(), given.or_else(|| part.default.as_ref().map(|_| wanted.clone()))?))
                }))
            }
            (Type::Tuple(items), Type::Tuple(_)) if items.len() == self.parts.len() => Type::Tuple(
                items
                    .iter()
                    .zip(&self.parts)
                    .map(|(item, part)| part.constraint.completed_type(item))
                    .collect(),
            ),
            (Type::List(element), _) => Type::list(inner(element)),
            (Type::Set(element), _) => Type::set(inner(element)),
            (Type::Map(element), _) => Type::map(inner(element)),
            (Type::Tuple(items), _) => Type::Tuple(items.iter().map(inner).collect()),
            (Type::Object(attributes), _) => {
                Type::object(attributes.iter().map(|(name, ty)| (name.clone(), inner(ty))))
            }
            _ => ty.clone(),
        }
    }

    fn of_parts(ty: Type, parts: Vec<Part>) -> Self {
        let has_optional =
            parts.iter().any(|part| part.default.is_some() || !part.constraint.parts.is_empty());
        Self { ty, parts: if has_optional { parts } else { Vec::new() } }
    }
}

impl Part {
    fn required(expr: &Expr) -> Result<Self, Diagnostic> {
        Ok(Self { constraint: parse(expr)?, default: None })
    }

    /// A default also takes the place of an explicit null.
    fn attribute(&self, given: Option<&Value>) -> Option<Value> {
        let default = self.default.as_ref();
        // Whatever an unknown turns out to be, the default keeps it from being null.
        if let Some((given, unknown)) = given.and_then(|given| Some((given, given.as_unknown()?)))
            && default.is_some_and(|default| !default.is_null())
        {
            let ty = if unknown.ty == Type::Any { &self.constraint.ty } else { &unknown.ty };
            let certain = Value::from(Unknown { not_null: true, ty: ty.clone(), ..unknown.clone() });
            return Some(self.constraint.completed(&certain.with_marks(given.marks)));
        }
        let chosen = match given {
            Some(given) if given.is_null() => default.filter(|default| !default.is_null()).unwrap_or(given),
            _ => given.or(default)?,
        };
        Some(self.constraint.completed(chosen))
    }
}

/// Without the short forms that only a variable allows.
pub(crate) fn parse(expr: &Expr) -> Result<TypeConstraint, Diagnostic> {
    let call = match (expr.as_keyword().as_deref(), expr.kind()) {
        (Some("any"), _) => return Ok(Type::Any.into()),
        (Some("bool"), _) => return Ok(Type::Bool.into()),
        (Some("number"), _) => return Ok(Type::Number.into()),
        (Some("string"), _) => return Ok(Type::String.into()),
        (Some(name @ ("list" | "set" | "map" | "tuple" | "object")), _) => {
            return Err(invalid(expr, &format!("{name} needs to be told in parentheses what it holds.")));
        }
        (_, ExprKind::Call(call)) => call,
        _ => {
            return Err(invalid(
                expr,
                "A type is string, number, bool or any, or is built like list(string).",
            ));
        }
    };
    let collection = |build: fn(Type) -> Type, element| {
        let part = Part::required(element)?;
        Ok(TypeConstraint::of_parts(build(part.constraint.ty.clone()), vec![part]))
    };
    match (&*call.name, &call.arguments[..]) {
        ("list", [element]) => collection(Type::list, element),
        ("set", [element]) => collection(Type::set, element),
        ("map", [element]) => collection(Type::map, element),
        ("tuple", [items]) => {
            let items =
                items.as_list().ok_or_else(|| invalid(items, "tuple takes a list of types in brackets."))?;
            let parts = items.iter().map(Part::required).collect::<Result<Vec<_>, _>>()?;
            Ok(TypeConstraint::of_parts(
                Type::Tuple(parts.iter().map(|part| part.constraint.ty.clone()).collect()),
                parts,
            ))
        }
        ("object", [attributes]) => parse_object(attributes),
        ("list" | "set" | "map" | "tuple" | "object", _) => {
            Err(invalid(expr, &format!("{} takes one argument.", call.name)))
        }
        ("optional", _) => Err(invalid(expr, "Only an attribute of an object can be optional.")),
        (name, _) => Err(invalid(expr, &format!("There is no type {name}(…)."))),
    }
}

fn parse_object(expr: &Expr) -> Result<TypeConstraint, Diagnostic> {
    let entries = expr.as_map().ok_or_else(|| invalid(expr, "object takes its attributes in braces."))?;
    let mut attributes = Vec::with_capacity(entries.len());
    let mut seen = rustc_hash::FxHashSet::default();
    for (key, value) in entries {
        let name =
            key.as_keyword().ok_or_else(|| invalid(key, "The name of an attribute is a bare word."))?;
        if !seen.insert(name.clone()) {
            return Err(invalid(key, &format!("The attribute {name} is declared twice.")));
        }
        attributes.push(match value.kind() {
            ExprKind::Call(call) if &*call.name == "optional" => (name, parse_optional(value, call)?),
            _ => (name, Part::required(value)?),
        });
    }
    let attributes = sorted_by_name(attributes);
    let ty = Type::Object(
        attributes.iter().map(|(name, part)| (name.clone(), part.constraint.ty.clone())).collect(),
    );
    Ok(TypeConstraint::of_parts(ty, attributes.into_iter().map(|(_, part)| part).collect()))
}

fn parse_optional(expr: &Expr, call: &Call) -> Result<Part, Diagnostic> {
    let ([ty] | [ty, _]) = &call.arguments[..] else {
        return Err(invalid(expr, "optional takes a type, and perhaps a default."));
    };
    let constraint = parse(ty)?;
    let default = match call.arguments.get(1) {
        None => Value::null(constraint.ty.clone()),
        Some(default) => constraint.apply(&evaluate_constant(default)?).map_err(|error| {
            Diagnostic::error("Invalid default", format!("The default does not fit its type: {error}."))
                .at(default.span())
        })?,
    };
    Ok(Part { constraint, default: Some(default) })
}

fn invalid(expr: &Expr, detail: &str) -> Diagnostic {
    Diagnostic::error("Invalid type", detail).at(expr.span())
}
