//! The common data sources that ask no API, so that their results follow from their arguments.

mod policy;

use planwalk_lang::Value;

use super::computed::setting;

/// A region's prefix, its partition, and that partition's domain. Other partitions are not guessed at.
const PARTITIONS: [(&str, &str, &str); 2] =
    [("cn-", "aws-cn", "amazonaws.com.cn"), ("us-gov-", "aws-us-gov", "amazonaws.com")];

/// The attributes that a read finds.
pub(super) fn read(kind: &str, arguments: &Value, provider: Option<&Value>) -> Option<Value> {
    let text = |value: Option<Value>| Some(value?.as_str()?.to_owned());
    let argument = |name| text(arguments.get(name).cloned());
    let found = match kind {
        "aws_iam_policy_document" => policy::render(arguments)?,
        "aws_region" if argument("endpoint").is_none() => {
            let region = argument("name").or(argument("region"))?;
            ["id", "name", "region"].map(|name| (name, region.clone())).into()
        }
        "aws_partition" => {
            let region = text(setting(provider, "region"))
                .filter(|it| !it.contains("iso") && !it.starts_with("eusc"))?;
            let special = PARTITIONS.into_iter().find(|(prefix, ..)| region.starts_with(prefix));
            let (_, partition, domain) = special.unwrap_or(("", "aws", "amazonaws.com"));
            let reversed = domain.rsplit('.').collect::<Vec<_>>().join(".");
            let fields = [
                ("id", partition),
                ("partition", partition),
                ("dns_suffix", domain),
                ("reverse_dns_prefix", &reversed),
            ];
            fields.map(|(name, text)| (name, text.to_owned())).into()
        }
        _ => return None,
    };
    Some(Value::object(found.into_iter().map(|(name, text)| (name.into(), Value::string(text))).collect()))
}
