//! Enum types. Each distinct one is kept for the life of the process, so that a type and a value
//! are plain copies, and a game's own enum can have a constant type.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use crate::limits::ENUM_BYTES;

/// An enum's name, and those of its values in their order.
#[derive(Debug, Eq)]
pub struct EnumType {
    name: &'static str,
    values: &'static [&'static str],
}

impl EnumType {
    /// # Panics
    ///
    /// If there is no value.
    pub const fn new(name: &'static str, values: &'static [&'static str]) -> Self {
        assert!(!values.is_empty(), "an enum needs a value");
        Self { name, values }
    }

    /// The one copy of this enum. `None` if it has no value, or the process has met too many.
    #[doc(hidden)]
    pub fn kept(name: &str, values: &[&str]) -> Option<&'static Self> {
        static KEPT: Mutex<(BTreeMap<String, &EnumType>, usize)> = Mutex::new((BTreeMap::new(), 0));
        let (known, bytes) = &mut *KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let key = format!("{name:?}{values:?}");
        if let Some(known) = known.get(&key) {
            return Some(known);
        }
        let more = 2 * key.len() + size_of_val(values) + 128;
        if values.is_empty() || *bytes + more > ENUM_BYTES {
            return None;
        }
        *bytes += more;
        let keep = |text: &str| &*text.to_owned().leak();
        let values = Vec::from_iter(values.iter().map(|value| keep(value))).leak();
        Some(known.entry(key).or_insert(Box::leak(Box::new(Self::new(keep(name), values)))))
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The names of its values. The first is the default.
    pub fn values(&self) -> &'static [&'static str] {
        self.values
    }

    /// Where a value is among [`values`](Self::values).
    pub fn position(&self, value: &str) -> Option<usize> {
        self.values.iter().position(|known| *known == value)
    }
}

/// As it is declared.
impl std::fmt::Display for EnumType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "enum {} {{ {} }}", self.name, self.values.join(", "))
    }
}

impl PartialEq for EnumType {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.name, self.values) == (other.name, other.values)
    }
}

impl Hash for EnumType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
