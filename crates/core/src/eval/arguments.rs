//! A block's body, read against a schema once and then evaluated for each instance.

use std::collections::BTreeMap;

use planwalk_lang::{Attribute, Block, Content, Diagnostic, Expr, Kind, Marks, Sort, Span, Str, Type, Value};

use super::Frame;
use super::scope::BlockIterator;
use crate::config::dynamic;
use crate::config::reader::{Reader, missing_argument, suggest, unexpected_argument, unexpected_block};
use crate::provider::{AttributeSchema, NestedBlock, Nesting, Schema};

#[derive(Debug)]
pub(crate) struct Arguments {
    /// Sorted by name. A tree would take a kilobyte for each block.
    attributes: Vec<Attribute>,
    blocks: BTreeMap<Str, Vec<Nested>>,
    header: Span,
}

#[derive(Debug)]
struct Nested {
    label: Option<Str>,
    body: Arguments,
    dynamic: Option<Dynamic>,
}

#[derive(Debug)]
struct Dynamic {
    for_each: Expr,
    iterator: Str,
    label: Option<Expr>,
}

impl Arguments {
    pub fn read(content: Content, header: Span, schema: &Schema, errors: &mut Vec<Diagnostic>) -> Self {
        let mut found = Self { attributes: content.attributes, blocks: BTreeMap::new(), header };
        errors.extend(content.errors);
        for attribute in found.attributes.extract_if(.., |it| !schema.attributes.contains_key(&it.name)) {
            let error = unexpected_argument(&attribute, schema.has(&attribute.name));
            errors.push(suggest(error, &attribute.name, schema.attributes.keys().map(|name| &**name)));
        }
        found.attributes.order_by(|a, b| a.name.cmp(&b.name));
        for block in &content.blocks {
            match Nested::read(block, schema, errors) {
                Ok((kind, nested)) => found.blocks.entry(kind).or_default().push(nested),
                Err(error) => errors.push(error),
            }
        }
        for (name, described) in &schema.attributes {
            match (found.attribute(name), found.blocks.contains_key(name)) {
                (None, false) if described.required => {
                    errors.push(missing_argument(name, content.end.unwrap_or(header)))
                }
                (Some(attribute), true) => {
                    let detail = format!("\"{name}\" is set both as an argument and by blocks.");
                    errors.push(Diagnostic::error("Conflicting definitions", detail).at(attribute.span));
                }
                _ => {}
            }
        }
        found
    }

    fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.binary_search_by(|it| (*it.name).cmp(name)).ok().map(|at| &self.attributes[at])
    }

    pub fn span_of(&self, name: &str) -> Option<Span> {
        let block = || Some(self.blocks.get(name)?.first()?.body.header);
        self.attribute(name).map(|attribute| attribute.expr.span()).or_else(block)
    }

    /// An object with every attribute of the schema; those that are not set are null.
    pub fn evaluate(&self, schema: &Schema, frame: &Frame) -> Result<Value, Diagnostic> {
        let mut fields = Vec::with_capacity(schema.attributes.len() + schema.blocks.len());
        let mut written = self.attributes.iter().peekable();
        for (name, described) in &schema.attributes {
            fields.push(match written.next_if(|attribute| attribute.name == *name) {
                Some(attribute) => (name.clone(), evaluate_attribute(attribute, described, frame)?),
                None => (name.clone(), self.evaluate_as_blocks(name, described, frame)?),
            });
        }
        for (name, described) in &schema.blocks {
            fields.push((name.clone(), self.evaluate_blocks(name, described, frame)?));
        }
        Ok(Value::object(fields.into()))
    }

    /// A list of objects that is written as blocks. With none, the argument is not set.
    fn evaluate_as_blocks(
        &self,
        name: &Str,
        described: &AttributeSchema,
        frame: &Frame,
    ) -> Result<Value, Diagnostic> {
        let value =
            described.as_blocks.as_ref().map(|block| self.evaluate_blocks(name, block, frame)).transpose()?;
        let is_set = |value: &Value| value.items().is_none_or(|items| !items.is_empty());
        Ok(value.filter(is_set).unwrap_or_else(|| Value::null(described.ty.clone())))
    }

    fn evaluate_blocks(
        &self,
        kind: &Str,
        described: &NestedBlock,
        frame: &Frame,
    ) -> Result<Value, Diagnostic> {
        let written = self.blocks.get(kind).map_or(&[][..], Vec::as_slice);
        let mut objects = Vec::new();
        let mut marks = Marks::NONE;
        for nested in written {
            let Some(dynamic) = &nested.dynamic else {
                objects.push((nested.label.clone(), nested.body.evaluate(&described.schema, frame)?));
                continue;
            };
            let collection = frame.evaluate(&dynamic.for_each)?;
            marks |= collection.marks;
            let evaluate = |inner: &Frame| nested.body.evaluate(&described.schema, inner);
            if !dynamic.repeat(&collection, frame, &evaluate, &mut objects)? {
                return Ok(Value::unknown(described.ty()).with_marks(marks));
            }
        }
        let most = if described.nesting == Nesting::Single { Some(1) } else { described.max_items };
        if let Some(most) = most.filter(|most| objects.len() > *most && described.nesting != Nesting::Set) {
            let span = written.get(most).or(written.last()).map_or(self.header, |nested| nested.body.header);
            return Err(Diagnostic::error(
                "Too many blocks",
                format!("At most {most} \"{kind}\" can stand here."),
            )
            .at(span));
        }
        if objects.len() < described.min_items {
            let detail = format!("At least {} \"{kind}\" must stand here.", described.min_items);
            return Err(Diagnostic::error("Missing block", detail).at(self.header));
        }
        Ok(described.collect(objects).with_marks(marks))
    }
}

fn evaluate_attribute(
    attribute: &Attribute,
    described: &AttributeSchema,
    frame: &Frame,
) -> Result<Value, Diagnostic> {
    let name = &attribute.name;
    let invalid = |detail: String| invalid_value(name, &attribute.expr, detail);
    let value = frame.evaluate_argument(name, &attribute.expr, &described.ty)?;
    match value.is_null() {
        true if described.required => Err(invalid("It is required, so it cannot be null.".to_owned())),
        false if !described.is_settable() => {
            Err(invalid("Only the provider sets this attribute.".to_owned()))
        }
        // A write-only argument reaches the provider, and never the plan or the state.
        _ if described.write_only => Ok(Value::null(described.ty.clone())),
        _ => Ok(value),
    }
}

impl Nested {
    fn read(block: &Block, outer: &Schema, errors: &mut Vec<Diagnostic>) -> Result<(Str, Self), Diagnostic> {
        let kind = dynamic::produced_type(block);
        let schema = &(outer.block(kind))
            .ok_or_else(|| unexpected_block(&Block { kind: kind.clone(), ..block.clone() }, outer.has(kind)))?
            .schema;
        let (dynamic, body) = if dynamic::made_type(block).is_some() {
            Dynamic::read(block, errors).map(|(it, body)| (Some(it), body))?
        } else {
            (None, block.clone())
        };
        let content = body.body.content(|name| schema.written_labels(name));
        // Terraform never looks into content that is switched off with `for_each = []`.
        let is_off = dynamic.as_ref().is_some_and(|it| it.for_each.is_empty_list());
        let mut unseen = Vec::new();
        let arguments =
            Arguments::read(content, body.header, schema, if is_off { &mut unseen } else { errors });
        Ok((
            kind.clone(),
            Self { label: body.labels.first().map(|(label, _)| label.clone()), body: arguments, dynamic },
        ))
    }
}

type Evaluate<'a> = &'a dyn Fn(&Frame) -> Result<Value, Diagnostic>;

impl Dynamic {
    /// Also gives the `content` block.
    fn read(block: &Block, errors: &mut Vec<Diagnostic>) -> Result<(Self, Block), Diagnostic> {
        let mut reader = Reader::of_block(block, &[("content", 0)], errors);
        let for_each = reader.expr("for_each");
        let iterator = reader.expr("iterator").and_then(|expr| reader.reference(&expr)).map(|name| name.root);
        let label = reader.list("labels").pop();
        let content = <[Block; 1]>::try_from(reader.blocks("content"));
        reader.finish();
        let for_each = for_each.ok_or_else(|| missing_argument("for_each", block.header))?;
        let [content] = content.map_err(|_| {
            Diagnostic::error("Invalid dynamic block", "It needs exactly one content block.").at(block.header)
        })?;
        Ok((
            Self { for_each, iterator: iterator.unwrap_or_else(|| block.labels[0].0.clone()), label },
            content,
        ))
    }

    /// Adds a labelled object for each element. False if the elements are not known yet.
    fn repeat(
        &self,
        collection: &Value,
        frame: &Frame,
        evaluate: Evaluate,
        objects: &mut Vec<(Option<Str>, Value)>,
    ) -> Result<bool, Diagnostic> {
        let children: Vec<&Value> = match &collection.kind {
            Kind::Unknown(unknown) if !unknown.ty.is_primitive() => return Ok(false),
            Kind::Set(..) | Kind::List(..) | Kind::Tuple(_) | Kind::Map(..) | Kind::Object(_) => {
                collection.children().collect()
            }
            _ => {
                let detail =
                    format!("A dynamic block repeats over a collection, not {}.", collection.describe());
                return Err(Diagnostic::error("Invalid for_each", detail).at(self.for_each.span()));
            }
        };
        let fault = frame.world.setting.blocks.content_faults.get(&self.for_each.span());
        if let Some(fault) = fault.filter(|_| !children.is_empty()) {
            return Err(fault.clone());
        }
        frame.world.budget.spend(children.len()).map_err(|error| error.at(self.for_each.span()))?;
        for (position, child) in children.into_iter().enumerate() {
            let value = BlockIterator::element(collection.key_of(position, child), child.clone());
            let iterator = BlockIterator {
                name: &self.iterator,
                value: value.with_marks(collection.marks),
                outer: frame.iterator,
            };
            let inner = Frame { iterator: Some(&iterator), ..*frame };
            let label = self.label.as_ref().map(|expr| inner.evaluate(expr)).transpose()?;
            let label = label.and_then(|label| label.convert(&Type::String).ok()?.as_str().map(Str::from));
            objects.push((label, evaluate(&inner)?));
        }
        Ok(true)
    }
}

fn invalid_value(name: &str, expr: &Expr, detail: String) -> Diagnostic {
    Diagnostic::error(format!("Invalid value for {name}"), detail).at(expr.span())
}

impl Frame<'_> {
    pub fn evaluate_argument(&self, name: &str, expr: &Expr, ty: &Type) -> Result<Value, Diagnostic> {
        let unfit = |why| invalid_value(name, expr, format!("It does not fit the type: {why}."));
        self.evaluate(expr)?.convert(ty).map_err(unfit)
    }

    /// A body that has no schema, such as a provider's: nested blocks become tuples of objects.
    pub fn evaluate_freeform(&self, content: &Content) -> Result<Value, Diagnostic> {
        let mut nested: BTreeMap<Str, Vec<(Option<Str>, Value)>> = BTreeMap::new();
        let body = |block: &Block, frame: &Frame| frame.evaluate_freeform(&block.body.content(|_| None));
        for block in &content.blocks {
            match dynamic::made_type(block) {
                Some(kind) => {
                    let (dynamic, inner) = Dynamic::read(block, &mut Vec::new())?;
                    let objects = nested.entry(kind.clone()).or_default();
                    dynamic.repeat(
                        &self.evaluate(&dynamic.for_each)?,
                        self,
                        &|frame| body(&inner, frame),
                        objects,
                    )?;
                }
                None => nested.entry(block.kind.clone()).or_default().push((None, body(block, self)?)),
            }
        }
        let blocks =
            nested.into_iter().map(|(kind, all)| Ok((kind, Value::tuple(all.into_iter().map(|(_, it)| it)))));
        let attributes = content.attributes.iter().map(|it| Ok((it.name.clone(), self.evaluate(&it.expr)?)));
        attributes.chain(blocks).collect::<Result<_, _>>().map(Value::object)
    }
}
