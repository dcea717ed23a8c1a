//! How the items of a list become the keys of a `for_each`.

use std::collections::BTreeSet;

use planwalk_lang::{Expr, ExprKind, Gather, Value, is_identifier};

/// Tried before an object's other attributes.
const USUAL_NAMES: [&str; 3] = ["name", "key", "id"];

pub struct Keys {
    /// The list as it is written.
    pub list: String,
    /// The same, safe to put an index behind.
    operand: String,
    /// The attribute that names an item, or `None` for a list of strings.
    attribute: Option<String>,
    /// A loop variable that hides nothing in the list's expression.
    item: &'static str,
}

impl Keys {
    /// `None` unless each item has a known, public name of its own.
    pub fn choose(list: String, expr: &Expr, value: &Value) -> Option<Self> {
        let items = value.items().filter(|_| value.marks.is_empty())?;
        let are_keys = |names: &mut dyn Iterator<Item = Option<&Value>>| {
            let public = names.filter_map(|name| name.filter(|it| it.marks.is_empty())?.as_str());
            public.gather::<BTreeSet<_>>().len() == items.len()
        };
        let attribute = if are_keys(&mut items.iter().map(Some)) {
            None
        } else {
            let own = items.first()?.fields()?.keys().map(|name| &**name).filter(|name| is_identifier(name));
            Some(
                USUAL_NAMES
                    .into_iter()
                    .chain(own)
                    .find(|name| are_keys(&mut items.iter().map(|item| item.get(name))))?
                    .to_owned(),
            )
        };
        let is_term = matches!(
            expr.kind(),
            ExprKind::Reference(_) | ExprKind::Call(_) | ExprKind::Tuple(_) | ExprKind::Wrapped(_)
        );
        let operand = if is_term { list.clone() } else { format!("({list})") };
        Some(Self { item: if expr.refers_to("item") { "element" } else { "item" }, list, operand, attribute })
    }

    pub fn for_each(&self) -> String {
        let Self { list, item, .. } = self;
        match self.attribute {
            None => format!("toset({list})"),
            Some(_) => format!("{{ for {item} in {list} : {} => {item} }}", self.key_of(item)),
        }
    }

    /// What `list[count.index]` becomes.
    pub fn own_item(&self) -> &'static str {
        if self.attribute.is_none() { "each.key" } else { "each.value" }
    }

    /// What any other `count.index` becomes.
    pub fn own_index(&self) -> String {
        format!("index({}, {})", self.list, self.own_item())
    }

    /// The text before and after an index, that together give the key at that index.
    pub fn around_index(&self) -> (String, String) {
        (format!("{}[", self.operand), self.key_of("]"))
    }

    /// A resource's instances in the list's order, as they were under `count`.
    pub fn in_list_order(&self, resource: &str) -> String {
        format!("[for {} in {} : {resource}[{}]]", self.item, self.list, self.key_of(self.item))
    }

    fn key_of(&self, item: &str) -> String {
        self.attribute.as_ref().map_or(item.to_owned(), |name| format!("{item}.{name}"))
    }
}
