//! Functions of IP address ranges. The network crates refuse the leading zeros that Terraform takes.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::prelude::*;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("cidrhost", &[string("prefix"), number("host")], Shape::String, cidrhost)
        .gives("The address of a host in a range."),
    Function::new("cidrnetmask", &[string("prefix")], Shape::String, cidrnetmask)
        .gives("The mask of an IPv4 range, with dots."),
    Function::new(
        "cidrsubnet",
        &[string("prefix"), number("new_bits"), number("number")],
        Shape::String,
        cidrsubnet,
    )
    .gives("One of the ranges with so many more bits of prefix."),
    Function::new("cidrsubnets", &[string("prefix"), number("new_bits")], Shape::STRINGS, cidrsubnets)
        .variadic()
        .gives("Ranges that follow each other, each with so many more bits of prefix."),
];

#[derive(Clone, Copy)]
struct Network {
    first: u128,
    prefix: u32,
    /// 32 or 128.
    width: u32,
}

fn cidrhost(args: &mut Arguments) -> Answer {
    let (network, mut host) = (network(args)?, whole(args, 1)?);
    if host < BigInt::ZERO {
        host += BigInt::from(network.last_host()) + 1;
    }
    let host = host
        .to_u128()
        .filter(|host| *host <= network.last_host())
        .ok_or("the range has no host of that number")?;
    text(network.address(network.first | host))
}

fn cidrnetmask(args: &mut Arguments) -> Answer {
    let network =
        Some(network(args)?).filter(|network| network.width == 32).ok_or("an IPv6 range has no mask")?;
    text(network.address(!network.last_host()))
}

fn cidrsubnet(args: &mut Arguments) -> Answer {
    let network = network(args)?;
    let subnet = network.narrowed(args.int(1)?).ok_or("the address has no room for so many more bits")?;
    let number =
        whole(args, 2)?.to_u128().filter(|number| number.unbounded_shr(subnet.prefix - network.prefix) == 0);
    let offset = number
        .ok_or("there is no range of that number with so few new bits")?
        .unbounded_shl(subnet.width - subnet.prefix);
    text(Network { first: network.first | offset, ..subnet }.to_string())
}

fn cidrsubnets(args: &mut Arguments) -> Answer {
    let network = network(args)?;
    // Terraform counts on from the address before the range, and there is none before zero.
    let mut free = Some(network.first).filter(|first| *first > 0);
    let mut subnets = Vec::new();
    for index in 1..args.len() {
        let subnet = Some(args.int(index)?)
            .filter(|bits| (1..=32).contains(bits))
            .and_then(|bits| network.narrowed(bits));
        let subnet =
            subnet.ok_or_else(|| Error::argument(index, "it must be from 1 to 32, and fit the address"))?;
        let first = free.and_then(|free| free.checked_next_multiple_of(subnet.last_host() + 1));
        let first = first.filter(|first| first & !network.last_host() == network.first);
        let first = first.ok_or_else(|| Error::argument(index, "the range has no room left for it"))?;
        free = (first | subnet.last_host()).checked_add(1);
        subnets.push(Network { first, ..subnet }.to_string());
    }
    Ok(strings(subnets))
}

fn whole(args: &Arguments, index: usize) -> Result<BigInt, Error> {
    Ok(args.number(index).to_integer().ok_or("a whole number is required")?)
}

fn network(args: &Arguments) -> Result<Network, Error> {
    Network::parse(args.str(0))
        .ok_or_else(|| format!("{} is not a range like \"10.0.0.0/16\"", args.shown(0)).into())
}

impl Network {
    /// Terraform takes leading zeros in IPv4, as decimal, where the standard library refuses them.
    fn parse(text: &str) -> Option<Self> {
        let decimal = |digits: &str| digits.parse::<u8>().ok().filter(|_| !digits.starts_with('+'));
        let (address, prefix) = text.split_once('/')?;
        let (first, width) = match address.parse::<Ipv6Addr>() {
            Ok(address) => (address.to_bits(), 128),
            Err(_) => {
                let bytes = address.split('.').map(decimal).collect::<Option<Vec<_>>>()?;
                (u32::from_be_bytes(bytes.try_into().ok()?).into(), 32)
            }
        };
        let network = Self { first, prefix: 0, width }.narrowed(decimal(prefix)?.into())?;
        Some(Self { first: first & !network.last_host(), ..network })
    }

    fn narrowed(self, bits: i64) -> Option<Self> {
        let prefix = self.prefix.checked_add(bits.try_into().ok()?)?;
        (prefix <= self.width).then_some(Self { prefix, ..self })
    }

    fn last_host(self) -> u128 {
        !u128::MAX.unbounded_shl(self.width - self.prefix)
    }

    fn address(self, bits: u128) -> String {
        match self.width {
            32 => Ipv4Addr::from_bits(bits as u32).to_string(),
            _ => Ipv6Addr::from_bits(bits).to_canonical().to_string(),
        }
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let address = self.address(self.first);
        // An IPv4-mapped address is shown as IPv4, and its prefix counts from there.
        let hidden = if self.width == 128 && !address.contains(':') { 96 } else { 0 };
        write!(f, "{address}/{}", self.prefix.saturating_sub(hidden))
    }
}
