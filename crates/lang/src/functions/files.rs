//! Functions of files and paths. Paths have forward slashes on every system, so `std::path` does not serve.

use std::rc::Rc;

use super::encoding::to_base64;
use super::prelude::*;
use super::{glob, hash};

const PATH: &[Parameter] = &[string("path")];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("abspath", PATH, Shape::String, abspath)
        .gives("The path from the root of the file system."),
    Function::new("basename", PATH, Shape::String, basename).gives("The last part of the path."),
    Function::new("dirname", PATH, Shape::String, |a| {
        text(clean(&a.str(0)[..a.str(0).rfind('/').map_or(0, |slash| slash + 1)]))
    })
    .gives("The path without its last part."),
    Function::new("file", PATH, Shape::String, |a| text(read_text(a)?)).gives("The text of a file."),
    Function::new("filebase64", PATH, Shape::String, |a| of_file(a, to_base64))
        .gives("The bytes of a file, in Base64."),
    Function::new("filebase64sha256", PATH, Shape::String, |a| of_file(a, hash::base64sha256))
        .gives("A file's SHA-256 hash, in Base64."),
    Function::new("filebase64sha512", PATH, Shape::String, |a| of_file(a, hash::base64sha512))
        .gives("A file's SHA-512 hash, in Base64."),
    Function::new("fileexists", PATH, Shape::Bool, fileexists).gives("Whether there is such a file."),
    Function::new("filemd5", PATH, Shape::String, |a| of_file(a, hash::md5)).gives("A file's MD5 hash."),
    Function::new("fileset", &[string("folder"), string("pattern")], Shape::Set(&Shape::String), fileset)
        .gives("The files under a folder that match a pattern such as \"**/*.json\"."),
    Function::new("filesha1", PATH, Shape::String, |a| of_file(a, hash::sha1)).gives("A file's SHA-1 hash."),
    Function::new("filesha256", PATH, Shape::String, |a| of_file(a, hash::sha256))
        .gives("A file's SHA-256 hash."),
    Function::new("filesha512", PATH, Shape::String, |a| of_file(a, hash::sha512))
        .gives("A file's SHA-512 hash."),
    Function::new("pathexpand", PATH, Shape::String, |a| text(expanded(a)?))
        .gives("The path with ~ replaced by the home folder."),
];

/// Without `.`, `..` and doubled slashes, as far as the text alone allows.
fn clean(path: &str) -> String {
    let is_absolute = path.starts_with('/');
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            ".." if is_absolute => {}
            _ => parts.push(part),
        }
    }
    match parts.join("/") {
        joined if is_absolute => format!("/{joined}"),
        joined if joined.is_empty() => ".".into(),
        joined => joined,
    }
}

fn abspath(args: &mut Arguments) -> Answer {
    let path = args.str(0);
    text(if path.starts_with('/') {
        clean(path)
    } else {
        clean(&format!("{}/{path}", args.scope().working_directory()))
    })
}

fn basename(args: &mut Arguments) -> Answer {
    let path = args.str(0);
    text(path.split('/').rfind(|part| !part.is_empty()).unwrap_or(if path.is_empty() { "." } else { "/" }))
}

fn expanded(args: &Arguments) -> Result<String, Error> {
    match args.str(0).strip_prefix('~') {
        None => Ok(args.str(0).into()),
        Some(rest) if !rest.is_empty() && !rest.starts_with(['/', '\\']) => {
            Err("only the own home folder can be expanded".into())
        }
        Some(rest) => match args.scope().home_directory() {
            Some(home) => Ok(clean(&format!("{home}/{rest}"))),
            None => {
                let detail = "planwalk cannot know your home folder here. Write the path out, or put the file in a tab.";
                Err(args.budget().refuse("Unknown home folder", detail.into()).into())
            }
        },
    }
}

/// The first argument as the scope names files: from the root module, if it lies under that.
fn path(args: &Arguments) -> Result<String, Error> {
    let path = clean(&expanded(args)?);
    let root = args.scope().working_directory().trim_end_matches('/');
    Ok(match path.strip_prefix(root) {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => clean(&format!(".{rest}")),
        _ => path,
    })
}

fn read(args: &Arguments) -> Result<Rc<[u8]>, Error> {
    let missing = || Error::Argument(0, format!("there is no file {}", args.shown(0)));
    let bytes = args.scope().read_file(&path(args)?).ok_or_else(missing)?;
    args.budget().spend_reading(bytes.len())?;
    Ok(bytes)
}

pub(super) fn read_text(args: &Arguments) -> Result<Str, Error> {
    Ok(str::from_utf8(&read(args)?)
        .map_err(|_| "the file is not UTF-8 text; filebase64 reads any file")?
        .into())
}

fn of_file(args: &Arguments, digest: fn(&[u8]) -> String) -> Answer {
    text(digest(&read(args)?))
}

fn fileexists(args: &mut Arguments) -> Answer {
    let path = path(args)?;
    let exists = args.scope().read_file(&path).is_some();
    if !exists && !args.scope().list_files(&path).is_empty() {
        return Err(format!("{} is a folder, not a file", args.shown(0)).into());
    }
    Ok(Value::bool(exists))
}

fn fileset(args: &mut Arguments) -> Answer {
    let pattern = clean(args.str(1).trim_start_matches('/'));
    // Only the folder that the pattern's plain start names is listed. It may lie outside the given one.
    let plain = &pattern[..pattern.find(['*', '?', '[', '{', '\\']).unwrap_or(pattern.len())];
    let (start, rest) = pattern.split_at(plain.rfind('/').map_or(0, |slash| slash + 1));
    let glob = glob::compile(rest).ok_or("the pattern is not valid")?;
    let base = path(args)?;
    let folder = clean(&format!("{base}/{start}"));
    let names = args.scope().list_files(&folder);
    let inside = format!("{folder}/");
    let start = inside.strip_prefix(&format!("{base}/")).unwrap_or(start);
    args.budget().spend(names.len().saturating_mul(rest.len()))?;
    let found = names.iter().filter(|name| glob.is_match(name));
    Ok(Value::set(Type::String, found.map(|name| Value::string(format!("{start}{name}")))))
}
