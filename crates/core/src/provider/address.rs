//! How providers and their configurations are named.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use planwalk_lang::Str;

use crate::address::ModulePath;

const DEFAULT_HOST: &str = "registry.terraform.io";
const DEFAULT_NAMESPACE: &str = "hashicorp";

/// `registry.terraform.io/hashicorp/aws`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderSource {
    pub host: Str,
    pub namespace: Str,
    pub name: Str,
}

/// `module.web.provider["registry.terraform.io/hashicorp/aws"].west`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderConfigAddr {
    pub module: ModulePath,
    pub source: ProviderSource,
    pub alias: Option<Str>,
}

impl ProviderSource {
    /// What a local name means where `required_providers` does not say.
    pub fn implied(local: &str) -> Self {
        let (host, namespace) = if local == "terraform" {
            ("terraform.io", "builtin")
        } else {
            (DEFAULT_HOST, DEFAULT_NAMESPACE)
        };
        Self { host: host.into(), namespace: namespace.into(), name: local.into() }
    }

    /// Whether the text can be a namespace or a provider's name.
    pub(crate) fn is_part(text: &str) -> bool {
        text.split('-').all(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric))
    }

    /// The host is left aside, since OpenTofu serves the same providers from its own.
    pub fn same_provider(&self, other: &Self) -> bool {
        self.name == other.name && self.namespace == other.namespace
    }
}

impl FromStr for ProviderSource {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let parts: Vec<&str> = lower.split('/').collect();
        let (host, namespace, name) = match parts[..] {
            [name] => (DEFAULT_HOST, DEFAULT_NAMESPACE, name),
            [namespace, name] => (DEFAULT_HOST, namespace, name),
            [host, namespace, name] => (host, namespace, name),
            _ => ("", "", ""),
        };
        let is_host = !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || "-_.:".contains(c));
        // Terraform 0.13 wrote "-" for a namespace that it did not know.
        let is_namespace = Self::is_part(namespace) || namespace == "-";
        if !is_host || !is_namespace || !Self::is_part(name) || name.starts_with("terraform-") {
            return Err(format!("\"{text}\" is not a provider source such as \"hashicorp/aws\"."));
        }
        Ok(Self { host: host.into(), namespace: namespace.into(), name: name.into() })
    }
}

impl FromStr for ProviderConfigAddr {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let invalid = || {
            format!("{text} is not a provider address such as provider[\"{DEFAULT_HOST}/hashicorp/aws\"].")
        };
        let (module, source, alias) = match text.split_once("provider[\"") {
            Some((module, rest)) => {
                let (source, alias) = rest.split_once("\"]").ok_or_else(invalid)?;
                (module, source.parse()?, alias.trim_start_matches('.'))
            }
            None => {
                // Terraform 0.12 wrote format 4 too, with `provider.aws.west`.
                let (module, rest) = text.rsplit_once("provider.").ok_or_else(invalid)?;
                let (local, alias) = rest.split_once('.').unwrap_or((rest, ""));
                (module, ProviderSource::implied(local), alias)
            }
        };
        let alias = (!alias.is_empty()).then(|| alias.into());
        Ok(Self { module: module.trim_end_matches('.').parse()?, source, alias })
    }
}

impl Display for ProviderSource {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.host, self.namespace, self.name)
    }
}

impl Display for ProviderConfigAddr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}provider[\"{}\"]", self.module.prefix(), self.source)?;
        self.alias.iter().try_for_each(|alias| write!(f, ".{alias}"))
    }
}
