//! Items: the declarations of all modules, in one list.

use std::fmt::{self, Display, Formatter};
use std::rc::Rc;

use planwalk_lang::{Span, Str};

use super::{
    ActionBlock, Call, Check, Condition, Local, ModuleId, Output, Provider, ProviderName, Resource, Variable,
};
use crate::address::{BlockAddr, ResourceName};

/// An index into [`super::Config::items`], and a node of [`crate::links::Links`].
pub type ItemId = petgraph::graph::NodeIndex;

#[derive(Clone, Debug)]
pub struct Item {
    /// The module that declares it.
    pub module: ModuleId,
    pub kind: ItemKind,
    pub(super) block: Option<BlockAddr>,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Variable(Rc<Variable>),
    Local(Rc<Local>),
    Output(Rc<Output>),
    Resource(Rc<Resource>),
    Provider(Rc<Provider>),
    Check(Rc<Check>),
    Action(Rc<ActionBlock>),
    /// A module call's instances are made. Everything in the called module waits for this.
    ModuleStart(Rc<Call>, ModuleId),
    /// This waits for everything in the called module.
    ModuleEnd(Rc<Call>, ModuleId),
}

/// What a declaration is called within its module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Variable(Str),
    Local(Str),
    Output(Str),
    Resource(ResourceName),
    Provider(ProviderName),
    Check(Str),
    Action(Str, Str),
    Module(Str),
}

impl ItemKind {
    pub fn name(&self) -> Name {
        match self {
            Self::Variable(it) => Name::Variable(it.name.clone()),
            Self::Local(it) => Name::Local(it.name.clone()),
            Self::Output(it) => Name::Output(it.name.clone()),
            Self::Resource(it) => Name::Resource(it.name.clone()),
            Self::Provider(it) => Name::Provider(it.name.clone()),
            Self::Check(it) => Name::Check(it.name.clone()),
            Self::Action(it) => Name::Action(it.kind.clone(), it.label.clone()),
            Self::ModuleStart(it, _) | Self::ModuleEnd(it, _) => Name::Module(it.name.clone()),
        }
    }

    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let lists: [&[Condition]; 2] = match self {
            Self::Variable(it) => [&it.validations, &[]],
            Self::Output(it) => [&it.preconditions, &[]],
            Self::Resource(it) => [&it.lifecycle.preconditions, &it.lifecycle.postconditions],
            Self::Check(it) => [&it.asserts, &[]],
            _ => [&[], &[]],
        };
        lists.into_iter().flatten()
    }

    /// The declaration's first line.
    pub fn span(&self) -> Span {
        match self {
            Self::Variable(it) => it.header,
            Self::Local(it) => it.span,
            Self::Output(it) => it.header,
            Self::Resource(it) => it.header(),
            Self::Provider(it) => it.definition.block.header,
            Self::Check(it) => it.header,
            Self::Action(it) => it.header,
            Self::ModuleStart(it, _) | Self::ModuleEnd(it, _) => it.header,
        }
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(name) => write!(f, "var.{name}"),
            Self::Local(name) => write!(f, "local.{name}"),
            Self::Output(name) => write!(f, "output.{name}"),
            Self::Resource(name) => name.fmt(f),
            Self::Provider(name) => write!(f, "provider.{name}"),
            Self::Check(name) => write!(f, "check.{name}"),
            Self::Action(kind, label) => write!(f, "action.{kind}.{label}"),
            Self::Module(name) => write!(f, "module.{name}"),
        }
    }
}
