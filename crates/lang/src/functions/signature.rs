//! What a function takes, and what happens to nulls, unknowns and marks before it runs.

use super::arguments::{Answer, Arguments, Error};
use crate::eval::Evaluator;
use crate::{Kind, Marks, Span, Type, Unknown, Value};

pub struct Function {
    pub name: &'static str,
    /// One line on what it does.
    pub summary: &'static str,
    parameters: &'static [Parameter],
    /// The last parameter takes any number of arguments, also none.
    is_variadic: bool,
    result: Shape,
    /// The result's type where an argument is unknown, if `result` does not say enough.
    predict: Option<Prediction>,
    may_give_null: bool,
    /// It costs the same for a collection of any size.
    is_cheap: bool,
    run: fn(&mut Arguments) -> Answer,
}

type Prediction = fn(&[Value]) -> Result<Type, Error>;

/// Unless a parameter says otherwise, null is an error, an unknown makes the result unknown, and marks at any
/// depth are taken off and put on the result.
#[derive(Clone, Copy)]
pub(super) struct Parameter {
    name: &'static str,
    shape: Shape,
    takes_null: bool,
    takes_unknown: bool,
    takes_untyped: bool,
    takes_marks: bool,
}

/// The types that signatures use. Unlike `Type`, they can be constants.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Any,
    Bool,
    Number,
    String,
    List(&'static Shape),
    Set(&'static Shape),
    Map(&'static Shape),
}

impl Function {
    pub(super) const fn new(
        name: &'static str,
        parameters: &'static [Parameter],
        result: Shape,
        run: fn(&mut Arguments) -> Answer,
    ) -> Self {
        Self {
            name,
            summary: "",
            parameters,
            is_variadic: false,
            result,
            predict: None,
            may_give_null: false,
            is_cheap: false,
            run,
        }
    }

    pub(super) const fn gives(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    pub(super) const fn variadic(self) -> Self {
        Self { is_variadic: true, ..self }
    }

    pub(super) const fn predicted(self, predict: Prediction) -> Self {
        Self { predict: Some(predict), ..self }
    }

    pub(super) const fn or_null(self) -> Self {
        Self { may_give_null: true, ..self }
    }

    pub(super) const fn cheap(self) -> Self {
        Self { is_cheap: true, ..self }
    }

    /// As in `join(separator, lists...)`.
    pub fn signature(&self) -> String {
        let names: Vec<_> = self.parameters.iter().map(|parameter| parameter.name).collect();
        format!("{}({}{})", self.name, names.join(", "), if self.is_variadic { "..." } else { "" })
    }

    pub(crate) fn parameter_count(&self) -> usize {
        self.parameters.len()
    }

    pub(crate) fn parameter_name(&self, index: usize) -> &'static str {
        self.parameter(index).name
    }

    /// How many arguments it takes, in words, unless it takes `count`.
    pub(crate) fn wrong_count(&self, count: usize) -> Option<String> {
        let least = self.parameters.len() - usize::from(self.is_variadic);
        let fits = count == least || (count > least && self.is_variadic);
        let (prefix, suffix) =
            (if self.is_variadic { "at least " } else { "" }, if least == 1 { "" } else { "s" });
        (!fits).then(|| format!("{prefix}{least} argument{suffix}"))
    }

    pub(crate) fn call(&self, mut values: Vec<Value>, evaluator: &mut Evaluator, span: Span) -> Answer {
        let budget = evaluator.budget;
        let (mut marks, mut is_unknown, mut is_untyped) = (Marks::NONE, false, false);
        for (index, value) in values.iter_mut().enumerate() {
            let parameter = self.parameter(index);
            if !self.is_cheap {
                budget.spend_reading(value.size())?;
            }
            *value = value.convert(&parameter.shape.ty()).map_err(|error| Error::Argument(index, error))?;
            if value.is_null() && !parameter.takes_null && !is_untyped {
                return Err(Error::argument(index, "it must not be null"));
            }
            if !parameter.takes_marks && !value.deep_marks().is_empty() {
                marks |= value.deep_marks();
                *value = value.unmarked_deep();
            }
            is_untyped |= !parameter.takes_untyped && value.has_type(&Type::Any);
            is_unknown |= !parameter.takes_unknown && !value.is_known();
        }
        let result = match self.predict {
            _ if is_untyped => Value::unknown(Type::Any),
            Some(predict) if is_unknown => Value::unknown(predict(&values)?),
            None if is_unknown => Value::unknown(self.result.ty()),
            _ => (self.run)(&mut Arguments {
                values: &values,
                evaluator,
                span,
                is_sensitive: marks.sensitive,
            })?,
        };
        if !self.is_cheap {
            budget.spend_bytes(result.as_str().map_or(0, str::len))?;
            budget.spend_elements(result.length_range().0)?;
        }
        Ok(match &result.kind {
            Kind::Unknown(unknown) if !self.may_give_null => {
                Value::from(Unknown { not_null: true, ..Unknown::clone(unknown) })
                    .with_marks(result.marks | marks)
            }
            _ => result.with_marks(marks),
        })
    }

    fn parameter(&self, index: usize) -> &Parameter {
        &self.parameters[index.min(self.parameters.len() - 1)]
    }
}

/// The parameters of the many functions that take one string.
pub(super) const TEXT: &[Parameter] = &[string("string")];

pub(super) const fn any(name: &'static str) -> Parameter {
    Parameter::new(name, Shape::Any)
}

pub(super) const fn number(name: &'static str) -> Parameter {
    Parameter::new(name, Shape::Number)
}

pub(super) const fn string(name: &'static str) -> Parameter {
    Parameter::new(name, Shape::String)
}

impl Parameter {
    pub const fn new(name: &'static str, shape: Shape) -> Self {
        Self {
            name,
            shape,
            takes_null: false,
            takes_unknown: false,
            takes_untyped: false,
            takes_marks: false,
        }
    }

    pub const fn null(self) -> Self {
        Self { takes_null: true, ..self }
    }

    pub const fn unknown(self) -> Self {
        Self { takes_unknown: true, ..self }
    }

    /// Without this, a null or an unknown that has no type makes even the result's type unknown.
    pub const fn untyped(self) -> Self {
        Self { takes_untyped: true, ..self }
    }

    pub const fn marked(self) -> Self {
        Self { takes_marks: true, ..self }
    }

    /// The function sees the argument just as it is.
    pub const fn raw(self) -> Self {
        self.null().unknown().untyped().marked()
    }
}

impl Shape {
    pub const LIST: Self = Self::List(&Self::Any);
    pub const STRINGS: Self = Self::List(&Self::String);

    fn ty(self) -> Type {
        match self {
            Self::Any => Type::Any,
            Self::Bool => Type::Bool,
            Self::Number => Type::Number,
            Self::String => Type::String,
            Self::List(element) => Type::list(element.ty()),
            Self::Set(element) => Type::set(element.ty()),
            Self::Map(element) => Type::map(element.ty()),
        }
    }
}
