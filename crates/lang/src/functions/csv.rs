//! `csvdecode`. It refuses stray quotes, as Terraform does and the CSV crates do not.

use super::prelude::*;
use super::scan::{skip, take, take_quoted};

pub(super) fn decode(args: &mut Arguments) -> Answer {
    args.budget().spend(args.str(0).len())?;
    let text = args.str(0).replace("\r\n", "\n");
    let mut rest = text.strip_suffix('\r').unwrap_or(&text);
    let header: Vec<Str> =
        record(&mut rest)?.ok_or("there is no header line")?.into_iter().map(Str::from).collect();
    let row_type = Type::object(header.iter().map(|name| (name.clone(), Type::String)));
    if row_type.parts().count() < header.len() {
        return Err("two columns have the same name".into());
    }
    let mut rows = Vec::new();
    while let Some(fields) = record(&mut rest)? {
        if fields.len() != header.len() {
            return Err(format!(
                "row {} has {} fields, and the header {}",
                rows.len() + 1,
                fields.len(),
                header.len()
            )
            .into());
        }
        args.budget().spend_elements(fields.len())?;
        rows.push(Value::object(header.iter().cloned().zip(fields.into_iter().map(Value::string)).collect()));
    }
    Ok(Value::list(row_type, rows))
}

fn record(rest: &mut &str) -> Result<Option<Vec<String>>, Error> {
    take(rest, |c| c == '\n');
    if rest.is_empty() {
        return Ok(None);
    }
    let mut fields = vec![field(rest)?];
    while skip(rest, ',') {
        fields.push(field(rest)?);
    }
    if rest.is_empty() || skip(rest, '\n') { Ok(Some(fields)) } else { Err("a quote is out of place".into()) }
}

fn field(rest: &mut &str) -> Result<String, Error> {
    if !skip(rest, '"') {
        return Ok(take(rest, |c| !matches!(c, ',' | '\n' | '"')).into());
    }
    Ok(take_quoted(rest, '"').ok_or("a quote is not closed")?)
}
