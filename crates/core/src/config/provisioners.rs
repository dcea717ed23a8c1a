//! `provisioner` and `connection` blocks. They are checked and give references, and are never run.

use planwalk_lang::{Block, Diagnostic, Expr, Span, Traversal, Type};

use super::escape;
use super::reader::{Reader, missing_argument};

struct Kind {
    name: &'static str,
    required: &'static str,
    optional: &'static str,
    exactly_one_of: &'static str,
}

const KINDS: [Kind; 3] = [
    Kind { name: "file", required: "destination", optional: "", exactly_one_of: "source content" },
    Kind {
        name: "local-exec",
        required: "command",
        optional: "interpreter working_dir environment quiet",
        exactly_one_of: "",
    },
    Kind { name: "remote-exec", required: "", optional: "", exactly_one_of: "inline script scripts" },
];

const CONNECTION_ARGUMENTS: &str = "host type user password port timeout script_path target_platform \
    private_key certificate host_key agent agent_identity proxy_scheme proxy_host proxy_port proxy_user_name \
    proxy_user_password bastion_host bastion_host_key bastion_port bastion_user bastion_password \
    bastion_private_key bastion_certificate https insecure cacert use_ntlm";

#[derive(Debug, Default)]
pub(crate) struct Provisioners {
    pub all: Vec<Provisioner>,
    /// The block's own `connection`. Its references order steps even where no provisioner uses it.
    pub connection: Option<Connection>,
}

#[derive(Debug)]
pub(crate) struct Provisioner {
    pub header: Span,
    pub on_destroy: bool,
    /// Its own, and those of the connection that it ends up with.
    pub arguments: Vec<Argument>,
    /// The names of which exactly one must be set, with spaces between them.
    pub exactly_one_of: &'static str,
}

#[derive(Debug)]
pub(crate) struct Connection {
    pub header: Span,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub name: &'static str,
    pub expr: Expr,
}

impl Provisioners {
    pub(super) fn read(outer: &mut Reader) -> Self {
        let blocks = outer.blocks("provisioner");
        // A connection that no provisioner uses is not checked.
        let mut unchecked = Vec::new();
        let connection = outer.only_block("connection").map(|block| {
            Connection::read(&block, if blocks.is_empty() { &mut unchecked } else { outer.errors })
        });
        let read = |block| Provisioner::read(block, connection.as_ref(), outer.errors);
        Self { all: blocks.iter().filter_map(read).collect(), connection }
    }
}

impl Provisioner {
    fn read(block: &Block, shared: Option<&Connection>, errors: &mut Vec<Diagnostic>) -> Option<Self> {
        let mut reader = Reader::of_block(block, &[("connection", 0), escape::BLOCK], errors);
        let Some(kind) = KINDS.iter().find(|kind| *kind.name == *block.labels[0].0) else {
            let detail = "Terraform has file, local-exec and remote-exec.";
            reader.error(block.header, "Unknown provisioner", detail);
            return None;
        };
        let on_destroy = keyword(&mut reader, "when", ["create", "destroy"]) == Some("destroy");
        keyword(&mut reader, "on_failure", ["continue", "fail"]);
        let own = reader.only_block("connection").map(|block| Connection::read(&block, reader.errors));
        reader.unescape();
        let required = |name| Some(Argument { name, expr: reader.required(name)? });
        let mut arguments: Vec<_> = kind.required.split_whitespace().filter_map(required).collect();
        arguments.extend(take_arguments(&mut reader, kind.optional));
        arguments.extend(take_arguments(&mut reader, kind.exactly_one_of));

        let connections: Vec<&Connection> = own.iter().chain(shared).collect();
        let offered: Vec<&Argument> = connections.iter().flat_map(|it| &it.arguments).collect();
        if on_destroy {
            check_destroy_references(arguments.iter().chain(offered.iter().copied()), &mut reader);
        }
        if let Some(last) = connections.last().filter(|_| offered.iter().all(|it| it.name != "host")) {
            reader.errors.push(missing_argument("host", last.header));
        }
        for argument in offered {
            if arguments.iter().all(|taken| taken.name != argument.name) {
                arguments.push(argument.clone());
            }
        }
        reader.finish();
        Some(Self { header: block.header, on_destroy, arguments, exactly_one_of: kind.exactly_one_of })
    }
}

impl Connection {
    fn read(block: &Block, errors: &mut Vec<Diagnostic>) -> Self {
        let mut reader = Reader::of_block(block, &[], errors);
        let arguments = take_arguments(&mut reader, CONNECTION_ARGUMENTS);
        reader.finish();
        Self { header: block.header, arguments }
    }
}

impl Argument {
    pub fn ty(&self) -> Type {
        match self.name {
            "interpreter" | "inline" | "scripts" => Type::list(Type::String),
            "environment" => Type::map(Type::String),
            "quiet" | "agent" | "https" | "insecure" | "use_ntlm" => Type::Bool,
            "port" | "proxy_port" | "bastion_port" => Type::Number,
            _ => Type::String,
        }
    }
}

fn take_arguments(reader: &mut Reader, names: &'static str) -> Vec<Argument> {
    names.split_whitespace().filter_map(|name| Some(Argument { name, expr: reader.expr(name)? })).collect()
}

fn check_destroy_references<'a>(arguments: impl Iterator<Item = &'a Argument>, reader: &mut Reader) {
    for reference in arguments.flat_map(|it| it.expr.references()).filter(|it| !outlives_configuration(it)) {
        let detail = "A provisioner that runs on destroy can use only self, count.index and each.key.";
        reader.error(reference.span, "Reference in a destroy provisioner", detail);
    }
}

fn outlives_configuration(reference: &Traversal) -> bool {
    match &*reference.root {
        "self" | "count" | "path" | "terraform" => true,
        "each" => reference.steps.first().is_some_and(|(step, _)| step.name() == Some("key")),
        _ => false,
    }
}

fn keyword(reader: &mut Reader, name: &'static str, choices: [&'static str; 2]) -> Option<&'static str> {
    let expr = reader.expr(name)?;
    let word = reader.reference(&expr)?.to_string();
    let found = choices.into_iter().find(|choice| *choice == word);
    if found.is_none() {
        reader.error(expr.span(), "Unknown keyword", format!("{name} is {} or {}.", choices[0], choices[1]));
    }
    found
}
