//! The game's own enums, whose values it knows by number.

use std::sync::Arc;

use spinney::{EnumType, Variant};

use crate::error::{Failure, Fallible, SPINNEY_ERROR_VALUE};

/// Those that `spinney_tasks_enum` has been given. One stands for a tree's enum of its name.
#[derive(Clone, Default)]
pub struct Enums(Arc<Vec<&'static EnumType>>);

impl Enums {
    fn named(&self, name: &str) -> Option<&'static EnumType> {
        self.0.iter().copied().find(|ty| ty.name() == name)
    }

    pub fn add(&mut self, ty: &'static EnumType) -> Fallible {
        match self.named(ty.name()) {
            None => Arc::make_mut(&mut self.0).push(ty),
            Some(known) if known == ty => {}
            Some(known) => {
                return Err(Failure::argument(format_args!("these tasks already have `{known}`")));
            }
        }
        Ok(())
    }

    /// As a tree would declare them, each after a line break.
    pub fn declarations(&self) -> String {
        self.0.iter().map(|ty| format!("\n{ty}")).collect()
    }

    /// -1 if the game has no such value.
    pub fn number(&self, variant: Variant) -> i32 {
        let own = self.named(variant.ty().name()).and_then(|ty| variant.within(ty));
        own.map_or(-1, |own| own.index() as i32)
    }

    /// `name` is as in a `spinney_variant`.
    pub fn variant(&self, name: &str, number: i32) -> Fallible<Variant> {
        let (ty, value) = name.split_once('.').map_or((name, None), |(ty, it)| (ty, Some(it)));
        let wrong = |why: String| Failure::new(SPINNEY_ERROR_VALUE, why);
        match (self.named(ty), value) {
            (own, Some(value)) => (own.and_then(|own| Variant::named(own, value)))
                .or_else(|| Variant::from_names(ty, value))
                .ok_or_else(|| wrong(format!("there is no `{name}`"))),
            (Some(own), None) => (usize::try_from(number).ok().and_then(|it| Variant::at(own, it)))
                .ok_or_else(|| wrong(format!("`{own}` has no number {number}"))),
            (None, None) => {
                Err(wrong(format!("the game has declared no enum `{ty}` to its tasks")))
            }
        }
    }
}
