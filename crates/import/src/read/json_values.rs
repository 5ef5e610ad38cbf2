//! The JSON form of a tree: the values of fields and variables.

use spinney_lang::ir::{Scalar, Type};

use super::Objects;
use super::json_text::Json;
use crate::literal::{Literal, item_type, known_type};
use crate::model::{Operand, short_type};
use crate::names::excerpt;

/// A shared field or a variable.
pub(super) fn shared(mut json: &Json, objects: &Objects) -> Operand {
    // A generic or named variable is a box around one of any type.
    while let inner @ Json::Object(_) = saved_value(json).1.get("SharedVariablevalue") {
        json = inner;
    }
    let class = short_type(json.get("Type").text());
    let class = class.strip_prefix("Shared").unwrap_or(class);
    let (saved_type, value) = saved_value(json);
    let literal = match (known_type(saved_type), known_type(class), value) {
        (Some(_), ..) => literal(saved_type, value, objects),
        (_, Some(_), _) => literal(class, value, objects),
        // What a game's own shared type saves as a number is a Unity object.
        (.., Json::Number(_)) => literal("Object", value, objects),
        (.., Json::Null) if item_type(class).is_some() => Literal::zero(Type::List(Scalar::Entity)),
        _ => literal(class, value, objects),
    };
    Operand {
        tooltip: json.get("Tooltip").text().to_owned(),
        property: json.get("PropertyMapping").text().to_owned(),
        ..literal.into()
    }
    .bound(
        json.get("Name").text(),
        json.get("IsShared").is_true(),
        json.get("IsGlobal").is_true(),
    )
}

/// The type and the value under a key such as `SinglemValue`.
fn saved_value(json: &Json) -> (&str, &Json) {
    let mut entries = json.entries().iter();
    let found = entries.find_map(|(key, value)| Some((key.strip_suffix("mValue")?, value)));
    found.unwrap_or(("", &Json::Null))
}

/// A plain value of the .NET type `type_name`, which may be unknown.
pub(super) fn literal(type_name: &str, json: &Json, objects: &Objects) -> Literal {
    let ty = known_type(type_name).or_else(|| infer(json, objects));
    ty.and_then(|ty| typed(ty, json, objects)).unwrap_or_else(|| {
        Literal::Foreign(match type_name {
            "" => "a value of a class".to_owned(),
            _ => format!("a value of the type {}", excerpt(type_name)),
        })
    })
}

/// Each use of a Unity object takes the next index, which tells objects from other numbers.
fn infer(json: &Json, objects: &Objects) -> Option<Type> {
    let is_index = |index: i32| usize::try_from(index).is_ok_and(|index| index < objects.0.len());
    let scalar = |values: &[Json]| {
        let ints: Option<Vec<i32>> = values.iter().map(Json::int).collect();
        Some(match (values.first(), ints) {
            (_, Some(ints))
                if ints.iter().all(|&index| is_index(index))
                    && ints.is_sorted_by(|a, b| a + 1 == *b) =>
            {
                Scalar::Entity
            }
            (_, Some(_)) => Scalar::Int,
            (Some(Json::Number(_)), _) => Scalar::Float,
            (Some(Json::Bool(_)), _) => Scalar::Bool,
            (Some(Json::Null), _) => Scalar::Entity,
            (Some(Json::Text(text)), _) => match parts(text).map(|parts| parts.len()) {
                Some(2) => Scalar::Vec2,
                Some(3) => Scalar::Vec3,
                _ => Scalar::String,
            },
            _ => return None,
        })
    };
    match json {
        Json::Array(items) => scalar(items).map(Type::List),
        _ => scalar(std::slice::from_ref(json)).map(Type::One),
    }
}

fn typed(ty: Type, json: &Json, objects: &Objects) -> Option<Literal> {
    Some(match (ty, json) {
        (_, Json::Null) => Literal::zero(ty),
        (Type::BOOL, Json::Bool(value)) => Literal::Bool(*value),
        (Type::INT, _) => Literal::Int(json.int()?),
        (Type::FLOAT, Json::Number(value)) => Literal::Float(*value as f32),
        (Type::FLOAT, Json::Text(text)) => Literal::Float(text.parse().ok()?),
        (Type::STRING, Json::Text(text)) => Literal::Text(text.clone()),
        (Type::ENTITY, _) => objects.get(json.int()?),
        (Type::List(item), Json::Array(items)) => {
            let items = items.iter().map(|json| typed(Type::One(item), json, objects));
            Literal::List(item, items.collect::<Option<_>>()?)
        }
        (_, Json::Text(text)) => Literal::from_parts(ty, &parts(text)?)?,
        _ => return None,
    })
}

/// The numbers of `(1,2,3)`, `RGBA(1, 0, 0, 1)` or `(x:0, y:0, width:1, height:1)`.
fn parts(text: &str) -> Option<Vec<f32>> {
    let inside = text.trim_start_matches("RGBA").strip_prefix('(')?.strip_suffix(')')?;
    inside.split(',').map(|part| part.rsplit(':').next()?.trim().parse().ok()).collect()
}
