//! The binary form of a tree: the records of one task or variable.

use spinney_lang::ir::{Scalar, Type};

use super::keys::key;
use super::{FieldNames, Objects};
use crate::literal::{Literal, item_type, known_type};
use crate::model::{Field, Operand, Task, Value, short_type};
use crate::names::excerpt;

/// What only the editor uses.
const LAYOUT: [(&str, &str); 5] = [
    ("Vector2", "NodeDataOffset"),
    ("Boolean", "NodeDataIsBreakpoint"),
    ("Boolean", "NodeDataCollapsed"),
    ("Int32", "NodeDataColorIndex"),
    ("List`1", "NodeDataWatchedFields"),
];

/// Members of a shared field that change nothing here.
const UNUSED_MEMBERS: [(&str, &str); 3] =
    [("Boolean", "IsDynamic"), ("Boolean", "NetworkSync"), ("GameObject", "PropertyMappingOwner")];

/// The .NET types of `mValue`, where they are not the `X` of `SharedX`.
const VALUE_TYPES: [&str; 6] = ["Boolean", "Int32", "UInt32", "Single", "Object", "List`1"];

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub key: u32,
    /// Its index in `dataPosition`.
    pub slot: usize,
    pub bytes: &'a [u8],
}

impl Record<'_> {
    fn text(self) -> String {
        String::from_utf8_lossy(self.bytes).into_owned()
    }

    fn is_true(self) -> bool {
        self.bytes.first().is_some_and(|&byte| byte != 0)
    }

    fn int(self) -> Option<i32> {
        Some(i32::from_le_bytes(self.bytes.try_into().ok()?))
    }
}

/// Records yet to be read. What a field encloses comes right after it.
pub(super) struct Records<'a> {
    pub rest: &'a [Record<'a>],
    pub objects: &'a Objects,
    pub names: &'a FieldNames,
}

impl<'a> Records<'a> {
    pub fn variable(mut self) -> Result<Operand, String> {
        let (_, variable) = self.shared(0, true)?.ok_or("a variable has no type")?;
        Ok(variable)
    }

    pub fn task(mut self, type_name: &str) -> Result<Task, String> {
        let mut task = Task { type_name: type_name.to_owned(), ..Task::default() };
        let mut id = None;
        while let Some(&record) = self.rest.split_off_first() {
            match record.key {
                it if it == key("Int32", "ID") => id = record.int(),
                it if it == key("String", "FriendlyName") => task.name = record.text(),
                it if it == key("String", "NodeDataComment") => task.comment = record.text(),
                it if it == key("Boolean", "Disabled") => task.disabled = record.is_true(),
                it if it == key("Boolean", "IsInstant") => task.takes_a_tick = !record.is_true(),
                it if LAYOUT.iter().any(|&(ty, name)| it == key(ty, name)) => {}
                _ => task.fields.push(self.field(record)?),
            }
        }
        task.id = id.ok_or_else(|| format!("the task {} has no ID", excerpt(type_name)))?;
        Ok(task)
    }

    fn field(&mut self, record: Record) -> Result<Field, String> {
        let names = self.names;
        let (name, operand) = if let Some((class, operand)) = self.shared(record.key, false)? {
            let name = names.name(record.key, &class);
            (name.or_else(|| names.name(record.key, "SharedVariable")), operand)
        } else if let Some((ty, name)) = names.plain(record.key) {
            let ty = if matches!(ty, "AbortType" | "Operation") { "Int32" } else { ty };
            (Some(name), self.literal(ty, record)?.into())
        } else {
            (None, unknown(record).into())
        };
        Ok(Field {
            name: name.map_or_else(|| format!("field_{:08x}", record.key), str::to_owned),
            name_is_lost: name.is_none(),
            value: Value::Operand(operand),
        })
    }

    /// Takes the next record if it is this member of the field with the key `field`.
    fn member(&mut self, field: u32, ty: &str, name: &str) -> Option<Record<'a>> {
        self.rest.first().filter(|record| record.key == field.wrapping_add(key(ty, name)))?;
        self.rest.split_off_first().copied()
    }

    /// The class and the value of the field with the key `field`, if it is a shared one.
    fn shared(
        &mut self,
        field: u32,
        is_variable: bool,
    ) -> Result<Option<(String, Operand)>, String> {
        let Some(class) = self.member(field, "String", "Type") else { return Ok(None) };
        let class = excerpt(short_type(&class.text()));
        let held = class.strip_prefix("Shared").unwrap_or(&class);
        let empty =
            if item_type(held).is_some() { Type::List(Scalar::Entity) } else { Type::ENTITY };
        let mut operand = Operand::from(Literal::zero(known_type(held).unwrap_or(empty)));
        let (mut name, mut shared, mut global) = (String::new(), is_variable, false);
        loop {
            let mut value_types = VALUE_TYPES.into_iter().chain([held]);
            if let Some(record) = self.member(field, "String", "Name") {
                name = record.text();
            } else if let Some(record) = self.member(field, "Boolean", "IsShared") {
                shared |= record.is_true();
            } else if let Some(record) = self.member(field, "Boolean", "IsGlobal") {
                global = record.is_true();
            } else if let Some(record) = self.member(field, "String", "Tooltip") {
                operand.tooltip = record.text();
            } else if let Some(record) = self.member(field, "String", "PropertyMapping") {
                operand.property = record.text();
            } else if let Some(record) = value_types.find_map(|ty| self.member(field, ty, "mValue"))
            {
                operand.literal = self.literal(held, record)?;
            } else if !UNUSED_MEMBERS
                .iter()
                .any(|(ty, name)| self.member(field, ty, name).is_some())
            {
                return Ok(Some((class.clone(), operand.bound(&name, shared, global))));
            }
        }
    }

    fn literal(&mut self, type_name: &str, record: Record) -> Result<Literal, String> {
        let literal = match (known_type(type_name), item_type(type_name)) {
            (Some(Type::List(item)), Some(_)) => {
                let count = usize::try_from(record.int().unwrap_or(0)).unwrap_or(usize::MAX);
                let items = self.rest.split_off(..count);
                let items = items.ok_or("a list claims more items than there are")?;
                let items = items.iter().map(|&record| self.plain(Type::One(item), record));
                items.collect::<Option<_>>().map(|items| Literal::List(item, items))
            }
            (Some(ty), _) => self.plain(ty, record),
            (None, Some(_)) if record.int() == Some(0) => {
                Some(Literal::zero(Type::List(Scalar::Entity)))
            }
            (None, _) => None,
        };
        Ok(literal.unwrap_or_else(|| unknown(record)))
    }

    fn plain(&self, ty: Type, record: Record) -> Option<Literal> {
        let floats = || record.bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word));
        Some(match ty {
            _ if record.bytes.is_empty() => Literal::zero(ty),
            Type::BOOL => Literal::Bool(record.is_true()),
            Type::INT => Literal::Int(record.int()?),
            Type::FLOAT => Literal::Float(f32::from_bits(record.int()?.cast_unsigned())),
            Type::STRING => Literal::Text(record.text()),
            Type::ENTITY => self.objects.get(record.int()?),
            _ => Literal::from_parts(ty, &floats().collect::<Vec<_>>())?,
        })
    }
}

/// Shows a value of an unknown type as well as its length allows.
fn unknown(record: Record) -> Literal {
    Literal::Foreign(match (record.int(), record.bytes) {
        (Some(int), _) if f32::from_bits(int.cast_unsigned()).is_normal() => {
            format!("what may be {:?}", f32::from_bits(int.cast_unsigned()))
        }
        (Some(int), _) => format!("what may be {int}"),
        (_, [byte @ (0 | 1)]) => format!("what may be {}", *byte == 1),
        (_, bytes) => format!("{} bytes", bytes.len()),
    })
}
