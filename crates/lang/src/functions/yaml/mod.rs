//! `yamldecode` and `yamlencode`, on a port of libyaml, which Terraform's YAML comes from too.

mod decode;
mod encode;
mod scalar;

pub(super) use decode::decode;
pub(super) use encode::encode;
