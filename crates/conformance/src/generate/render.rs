//! Writes the generator's model as HCL.

use super::model::{Block, Failure, Kind, Link, Module, Repeat, Use};
use crate::case::Files;

pub fn files(root: &Module, aliases: bool) -> Files {
    let mut files = Files::new();
    write_module(&mut files, root, None, aliases);
    files
}

/// Modules lie side by side, named after the id of their call, so that nested ones are reached through `../`.
fn write_module(files: &mut Files, module: &Module, call: Option<usize>, aliases: bool) {
    let mut parts = Vec::new();
    if aliases && call.is_none() {
        parts.extend([
            "provider \"null\" {}\n".into(),
            nest("provider \"null\"", ["alias = \"other\"".into()]),
        ]);
    } else if aliases {
        let null = "null = { source = \"hashicorp/null\", configuration_aliases = [null.other] }";
        parts.push(nest("terraform", [nest("required_providers", [null.into()])]));
    }
    parts.push(nest("variable \"in\"", ["default = \"in\"".into()]));
    if call.is_some() {
        parts.push(nest("variable \"extra\"", ["type = string".into()]));
    }
    for block in &module.blocks {
        parts.push(Writer { module, block, inside: call.is_some(), aliases }.block());
        if block.kind == Kind::Call {
            write_module(files, &block.body, Some(block.id), aliases);
        }
    }
    if call.is_some() {
        let values: Vec<_> = module.blocks.iter().filter(|block| block.has_value()).collect();
        for (name, block) in [("out", values.last()), ("first", values.first())] {
            let value = block.map_or("var.in".into(), |block| all_instances(block, false));
            parts.push(nest(&format!("output \"{name}\""), [format!("value = {value}")]));
        }
    }
    parts.extend(module.refactorings.iter().cloned());
    files.insert(call.map_or("main.tf".into(), |id| format!("modules/m{id}/main.tf")), parts.join("\n"));
}

struct Writer<'a> {
    module: &'a Module,
    block: &'a Block,
    inside: bool,
    aliases: bool,
}

impl Writer<'_> {
    fn block(&self) -> String {
        let Block { name, soft, hard, .. } = self.block;
        let whole = self.template(format!("v{soft}.{hard}"), &[Use::Update, Use::Replace], true);
        let updating = self.template(format!("s{soft}"), &[Use::Update], false);
        let replacing = self.template(format!("h{hard}"), &[Use::Replace], true);
        let (head, arguments) = match self.block.kind {
            Kind::Local => return nest("locals", [format!("{name} = {whole}")]),
            Kind::Check => {
                return nest(
                    &format!("check \"{name}\""),
                    [condition("assert", &format!("{whole} != var.in"))],
                );
            }
            Kind::Provider => {
                let url = self.template("http://127.0.0.1".into(), &[Use::Update, Use::Replace], false);
                let proxy = nest("proxy", [format!("url = {url}")]);
                return nest("provider \"tls\"", [format!("alias = \"p{}\"", self.block.id), proxy]);
            }
            Kind::Output => ("output", vec![format!("value = {whole}")]),
            Kind::Call => {
                let source = format!(
                    "source = \"{}/m{}\"",
                    if self.inside { ".." } else { "./modules" },
                    self.block.id
                );
                ("module", vec![source, format!("in = {updating}"), format!("extra = {replacing}")])
            }
            Kind::Data => ("data \"null_data_source\"", vec![format!("inputs = {{ v = {whole} }}")]),
            Kind::NullResource => {
                ("resource \"null_resource\"", vec![format!("triggers = {{ v = {whole} }}")])
            }
            Kind::TerraformData => (
                "resource \"terraform_data\"",
                vec![format!("input = {updating}"), format!("triggers_replace = {replacing}")],
            ),
            Kind::Key(_) => {
                let curve = format!("ecdsa_curve = \"{}\"", ["P256", "P384", "P521"][hard % 3]);
                ("resource \"tls_private_key\"", vec!["algorithm = \"ECDSA\"".into(), curve])
            }
        };
        let lines = self
            .meta_arguments()
            .into_iter()
            .chain(arguments)
            .chain(self.provisioners())
            .chain(self.lifecycle());
        nest(&format!("{head} \"{name}\""), lines)
    }

    fn meta_arguments(&self) -> Vec<String> {
        let block = self.block;
        let mut lines = match block.repeat {
            Repeat::Single => vec![],
            Repeat::Count => vec![format!("count = {}", block.keys.len())],
            Repeat::ForEach => vec![format!("for_each = toset({:?})", block.keys)],
        };
        match block.kind {
            Kind::Key(provider) => lines.push(format!("provider = tls.p{provider}")),
            Kind::NullResource | Kind::Data if block.aliased => lines.push("provider = null.other".into()),
            Kind::Call if self.aliases => {
                let default = if block.aliased { "null.other" } else { "null" };
                lines.push(format!("providers = {{ null = {default}, null.other = null.other }}"));
            }
            _ => {}
        }
        lines.extend(self.list("depends_on", Use::DependsOn, |link, other| {
            other.instances().pop().filter(|_| link.one_instance).unwrap_or_else(|| other.address())
        }));
        lines
    }

    fn provisioners(&self) -> Vec<String> {
        let provisioner = |lines: Vec<String>| nest("provisioner \"local-exec\"", lines);
        let mut blocks = Vec::new();
        if self.links(&[Use::Provisioner]).next().is_some() {
            let command = self.template("true ".into(), &[Use::Provisioner], false);
            blocks.push(provisioner(vec![format!("command = {command}")]));
        }
        // Where there are several instances, only the first fails.
        let failing = match self.block.repeat {
            Repeat::Single => "command = \"exit 1\"".to_owned(),
            Repeat::Count => "command = count.index == 0 ? \"exit 1\" : \"true\"".to_owned(),
            Repeat::ForEach => "command = each.key == \"a\" ? \"exit 1\" : \"true\"".to_owned(),
        };
        match self.block.failure {
            Some(Failure::Create) => blocks.push(provisioner(vec![failing])),
            Some(Failure::Delete) => blocks.push(provisioner(vec!["when = destroy".into(), failing])),
            _ => {}
        }
        blocks
    }

    fn lifecycle(&self) -> Option<String> {
        let block = self.block;
        let mut lines = Vec::new();
        if block.is_managed() {
            lines.extend(block.create_before_destroy.map(|flag| format!("create_before_destroy = {flag}")));
            let ignored = match block.kind {
                Kind::TerraformData => "[input]",
                Kind::NullResource => "[triggers]",
                _ => "all",
            };
            lines.extend(block.ignores.then(|| format!("ignore_changes = {ignored}")));
            lines.extend(self.list("replace_triggered_by", Use::TriggeredBy, |link, other| {
                match self.one_instance(link, other) {
                    Some(instance) if link.second_value => instance + attribute(other, link.one_instance),
                    instance => instance.unwrap_or_else(|| other.address()),
                }
            }));
        }
        for (link, other) in self.links(&[Use::Precondition]) {
            lines.push(condition("precondition", &format!("{} != \"never\"", self.value(link, other))));
        }
        if block.failure == Some(Failure::Postcondition) {
            lines.push(condition("postcondition", "self.id == \"never\""));
        } else if block.postcondition && (block.is_managed() || block.kind == Kind::Data) {
            lines.push(condition("postcondition", "self.id != \"never\""));
        }
        (!lines.is_empty())
            .then(|| if block.kind == Kind::Output { lines.concat() } else { nest("lifecycle", lines) })
    }

    fn links(&self, uses: &[Use]) -> impl Iterator<Item = (Link, &Block)> {
        let links = self.block.links.iter().filter(|link| uses.contains(&link.how));
        links.filter_map(|link| Some((*link, self.module.block(link.to)?)))
    }

    fn list(&self, name: &str, how: Use, item: impl Fn(Link, &Block) -> String) -> Option<String> {
        let items: Vec<_> = self.links(&[how]).map(|(link, other)| item(link, other)).collect();
        (!items.is_empty()).then(|| format!("{name} = [{}]", items.join(", ")))
    }

    /// A string that reads the linked blocks. With `own`, it also holds the instance's key.
    fn template(&self, version: String, uses: &[Use], own: bool) -> String {
        let mut parts: Vec<_> = self.links(uses).map(|(link, other)| self.value(link, other)).collect();
        match self.block.repeat {
            Repeat::Count if own => parts.push(format!("{:?}[count.index]", self.block.keys)),
            Repeat::ForEach if own => parts.push("each.key".into()),
            _ => {}
        }
        if self.block.links.is_empty() && (self.inside || self.block.id.is_multiple_of(2)) {
            parts.push(if own && self.inside { "var.extra" } else { "var.in" }.into());
        }
        format!("\"{version}{}\"", parts.iter().map(|part| format!("/${{{part}}}")).collect::<String>())
    }

    fn value(&self, link: Link, other: &Block) -> String {
        match self.one_instance(link, other) {
            Some(instance) => instance + attribute(other, link.second_value),
            None => all_instances(other, link.second_value),
        }
    }

    /// The instance that a link names: a fixed one, or the one with the same key where both repeat alike.
    fn one_instance(&self, link: Link, other: &Block) -> Option<String> {
        let alike = (self.block.repeat, &self.block.keys) == (other.repeat, &other.keys);
        match other.repeat {
            Repeat::Single => Some(other.address()),
            _ if link.one_instance => other.instances().pop(),
            Repeat::Count if alike => Some(format!("{}[count.index]", other.address())),
            Repeat::ForEach if alike => Some(format!("{}[each.key]", other.address())),
            _ => None,
        }
    }
}

fn attribute(block: &Block, second: bool) -> &'static str {
    match block.kind {
        Kind::Local => "",
        Kind::Data => ".outputs.v",
        Kind::Call if second => ".first",
        Kind::Call => ".out",
        Kind::TerraformData if second => ".output",
        _ => ".id",
    }
}

fn all_instances(block: &Block, second: bool) -> String {
    let (address, attribute) = (block.address(), attribute(block, second));
    match block.repeat {
        Repeat::Single => address + attribute,
        Repeat::Count => format!("join(\"+\", {address}[*]{attribute})"),
        Repeat::ForEach => format!("join(\"+\", [for item in {address} : item{attribute}])"),
    }
}

fn condition(kind: &str, test: &str) -> String {
    nest(kind, [format!("condition = {test}"), "error_message = \"Refused.\"".into()])
}

fn nest(head: &str, items: impl IntoIterator<Item = String>) -> String {
    let mut text = format!("{head} {{\n");
    for item in items {
        text.extend(item.lines().map(|line| format!("  {line}\n")));
    }
    text + "}\n"
}
