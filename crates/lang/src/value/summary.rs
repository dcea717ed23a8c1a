//! Facts about a whole value, worked out once when it is built. They fit in the padding of `Value`.

use super::{Kind, Marks, Value};
use crate::Type;

/// What one value counts for in a size, beside its text.
const NODE_SIZE: usize = 16;

const UNKNOWN: u8 = 1;
const SENSITIVE: u8 = 2;
const EPHEMERAL: u8 = 4;
const INFINITE: u8 = 8;

#[derive(Clone, Copy)]
pub(super) struct Summary {
    // Bytes rather than a `u32`, whose alignment would make every value a word longer.
    size: [u8; 4],
    depth: u8,
    flags: u8,
}

impl Summary {
    #[inline]
    pub fn of(kind: &Kind) -> Self {
        match kind {
            Kind::Bool(_) => Self::new(NODE_SIZE, 0, 0),
            Kind::Number(number) => {
                Self::new(NODE_SIZE + number.width(), 0, u8::from(number.is_infinite()) * INFINITE)
            }
            Kind::String(text) => Self::new(NODE_SIZE + text.len(), 0, 0),
            Kind::Null(ty) => Self::of_type(ty, 0, 0),
            Kind::Unknown(unknown) => Self::of_type(&unknown.ty, 0, UNKNOWN),
            Kind::List(ty, items) | Kind::Set(ty, items) if items.is_empty() => Self::of_type(ty, 1, 0),
            Kind::Map(ty, fields) if fields.is_empty() => Self::of_type(ty, 1, 0),
            Kind::List(_, items) | Kind::Set(_, items) | Kind::Tuple(items) => {
                Self::of_parts(items.iter().map(|item| (0, item)))
            }
            Kind::Map(_, fields) | Kind::Object(fields) => {
                Self::of_parts(fields.iter().map(|(key, value)| (key.len(), value)))
            }
        }
    }

    pub fn size(self) -> usize {
        u32::from_le_bytes(self.size) as usize
    }

    pub fn depth(self) -> usize {
        self.depth.into()
    }

    pub fn has_unknown(self) -> bool {
        self.flags & UNKNOWN != 0
    }

    pub fn has_infinity(self) -> bool {
        self.flags & INFINITE != 0
    }

    pub fn inner_marks(self) -> Marks {
        Marks { sensitive: self.flags & SENSITIVE != 0, ephemeral: self.flags & EPHEMERAL != 0 }
    }

    #[inline]
    fn new(size: usize, depth: usize, flags: u8) -> Self {
        let size = u32::try_from(size).unwrap_or(u32::MAX).to_le_bytes();
        Self { size, depth: u8::try_from(depth).unwrap_or(u8::MAX), flags }
    }

    /// A type counts too, or nulls of ever larger types would escape the limits.
    fn of_type(ty: &Type, levels: usize, flags: u8) -> Self {
        let (count, depth) = if ty.is_primitive() { (1, 0) } else { ty.extent() };
        Self::new(count.saturating_mul(NODE_SIZE), depth + levels, flags)
    }

    fn of_parts<'a>(parts: impl Iterator<Item = (usize, &'a Value)>) -> Self {
        let (mut size, mut depth, mut flags) = (NODE_SIZE, 0, 0);
        for (key_size, Value { summary, marks, .. }) in parts {
            size = size.saturating_add(key_size).saturating_add(summary.size());
            depth = depth.max(summary.depth());
            flags |= summary.flags
                | (u8::from(marks.sensitive) * SENSITIVE)
                | (u8::from(marks.ephemeral) * EPHEMERAL);
        }
        Self::new(size, depth + 1, flags)
    }
}
