//! The expressions that give a field its first value, and an enum its numbers.

use tree_sitter::Node;

use super::nodes::{ScriptText, children};
use crate::limits;
use crate::value::{Literal, Scalar, Type};

#[derive(Clone, Debug)]
pub enum Constant {
    Null,
    Bool(bool),
    Int(i64),
    Real(f64),
    Text(String),
    /// A dotted name.
    Name(String),
    /// The arguments of `new`, or the items in braces.
    New(Vec<Constant>),
    /// `-x` is `0 - x`.
    Binary(Box<Constant>, String, Box<Constant>),
    /// What only running the game would tell.
    Unknown,
}

impl Constant {
    pub fn new(source: ScriptText, node: Node) -> Self {
        Self::at(source, node, 0).unwrap_or(Self::Unknown)
    }

    fn at(source: ScriptText, node: Node, depth: usize) -> Option<Self> {
        let inner = |node| Self::at(source, node, depth + 1);
        let binary =
            |left, op: &str, right| Self::Binary(Box::new(left), op.into(), Box::new(right));
        let (text, parts) = (source.text(node), children(node));
        Some(match node.kind() {
            _ if depth > limits::SCRIPT_DEPTH => return None,
            "null_literal" | "default_expression" => Self::Null,
            "boolean_literal" => Self::Bool(text == "true"),
            "integer_literal" => {
                let digits = text.to_lowercase().replace(['_', 'u', 'l'], "");
                let (digits, radix) = match digits.split_at_checked(2) {
                    Some(("0x", rest)) => (rest, 16),
                    Some(("0b", rest)) => (rest, 2),
                    _ => (&*digits, 10),
                };
                Self::Int(i64::from_str_radix(digits, radix).ok()?)
            }
            "real_literal" => Self::Real(
                text.replace('_', "").trim_end_matches(char::is_alphabetic).parse().ok()?,
            ),
            // The usual escapes are those of JSON.
            "string_literal" => Self::Text(serde_json::from_str(text).ok()?),
            "verbatim_string_literal" => {
                Self::Text(text.strip_prefix("@\"")?.strip_suffix('"')?.replace("\"\"", "\""))
            }
            "identifier" | "member_access_expression" => Self::Name(source.type_name(node).path),
            "parenthesized_expression" | "cast_expression" | "argument" => inner(*parts.last()?)?,
            // As in `new SharedFloat { Value = 2 }`.
            "assignment_expression" if source.field(node, "left") == "Value" => {
                inner(*parts.last()?)?
            }
            "prefix_unary_expression" => match text.chars().next()? {
                '-' => binary(Self::Int(0), "-", inner(*parts.first()?)?),
                '~' => binary(Self::Int(-1), "-", inner(*parts.first()?)?),
                _ => return None,
            },
            "binary_expression" => {
                let op = source.field(node, "operator");
                binary(inner(*parts.first()?)?, op, inner(*parts.last()?)?)
            }
            "initializer_expression" => {
                Self::New(parts.into_iter().map(inner).collect::<Option<_>>()?)
            }
            "array_creation_expression" | "implicit_array_creation_expression" => {
                inner(*parts.last()?)?
            }
            "object_creation_expression" | "implicit_object_creation_expression" => {
                let mut items = Vec::new();
                for part in parts {
                    match part.kind() {
                        "initializer_expression" => return inner(part),
                        "argument_list" => items = children(part),
                        _ => {}
                    }
                }
                // One argument is a list's capacity, or something to copy.
                (items.len() != 1).then_some(())?;
                Self::New(items.into_iter().map(inner).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    /// Works out its operators, and replaces the names that `lookup` knows or that Unity defines.
    /// `steps` bounds the work, as names may lead to each other.
    pub fn evaluate(&self, lookup: &dyn Fn(&str) -> Option<Self>, steps: &mut usize) -> Self {
        match self {
            _ if *steps == 0 => return Self::Unknown,
            Self::Name(_) | Self::New(_) | Self::Binary(..) => *steps -= 1,
            _ => return self.clone(),
        }
        match self {
            Self::Name(name) => match lookup(name) {
                Some(value) => value.evaluate(lookup, steps),
                None => well_known(name).unwrap_or(Self::Unknown),
            },
            Self::New(items) => {
                Self::New(items.iter().map(|it| it.evaluate(lookup, steps)).collect())
            }
            Self::Binary(left, op, right) => {
                let (left, right) = (left.evaluate(lookup, steps), right.evaluate(lookup, steps));
                operate(&left, op, &right).unwrap_or(Self::Unknown)
            }
            _ => self.clone(),
        }
    }

    fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            _ => None,
        }
    }

    /// An evaluated constant as a value of `ty`. `of_enum` gives that of a number, if `ty` is an
    /// enum or a list of one.
    pub fn literal(&self, ty: Type, of_enum: &dyn Fn(Type, i64) -> Literal) -> Option<Literal> {
        let is_enum = matches!(ty.scalar(), Scalar::Enum(_));
        Some(match (ty, self) {
            (_, Self::Null) => Literal::zero(ty),
            (_, Self::New(items)) if items.is_empty() => Literal::zero(ty),
            (_, Self::Int(number)) if is_enum => of_enum(ty, *number),
            (Type::BOOL, Self::Bool(value)) => Literal::Bool(*value),
            (Type::INT, Self::Int(number)) => Literal::Int(*number as i32),
            (Type::FLOAT, _) => Literal::Float(self.number()? as f32),
            (Type::STRING, Self::Text(text)) => Literal::Text(text.clone()),
            (Type::List(item), Self::New(items)) => {
                let items = items.iter().map(|it| it.literal(Type::One(item), of_enum));
                Literal::List(item, items.collect::<Option<_>>()?)
            }
            // A `Vector2` and a `Vector3` convert to each other.
            (Type::VEC2 | Type::VEC3, Self::New(parts)) => {
                let parts = parts.iter().map(|it| Some(it.number()? as f32));
                let mut parts: Vec<f32> = parts.collect::<Option<_>>()?;
                parts.resize(if ty == Type::VEC2 { 2 } else { 3 }, 0.0);
                Literal::from_parts(ty, &parts)?
            }
            _ => return None,
        })
    }
}

fn operate(left: &Constant, op: &str, right: &Constant) -> Option<Constant> {
    if let (&Constant::Int(a), &Constant::Int(b)) = (left, right) {
        return Some(Constant::Int(match op {
            "+" => a.checked_add(b)?,
            "-" => a.checked_sub(b)?,
            "*" => a.checked_mul(b)?,
            "/" => a.checked_div(b)?,
            "<<" => a.checked_shl(b.try_into().ok()?)?,
            "|" => a | b,
            "&" => a & b,
            _ => return None,
        }));
    }
    let (a, b) = (left.number()?, right.number()?);
    Some(Constant::Real(match op {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        _ => return None,
    }))
}

fn well_known(name: &str) -> Option<Constant> {
    let vector = |parts: [i64; 3]| Constant::New(parts.map(Constant::Int).into());
    let mut parts = name.rsplit('.');
    let (member, class) = (parts.next()?, parts.next()?);
    Some(match (class, member) {
        ("Mathf", "Infinity") | ("float", "PositiveInfinity") => Constant::Real(f64::INFINITY),
        ("Mathf" | "float", "NegativeInfinity") => Constant::Real(f64::NEG_INFINITY),
        ("Mathf", "PI") => Constant::Real(std::f64::consts::PI),
        ("float", "MaxValue") => Constant::Real(f32::MAX.into()),
        ("float", "MinValue") => Constant::Real(f32::MIN.into()),
        ("int", "MaxValue") => Constant::Int(i32::MAX.into()),
        ("int", "MinValue") => Constant::Int(i32::MIN.into()),
        ("string" | "String", "Empty") => Constant::Null,
        ("Vector2" | "Vector3", _) => vector(match member {
            "zero" => [0, 0, 0],
            "one" => [1, 1, 1],
            "right" => [1, 0, 0],
            "left" => [-1, 0, 0],
            "up" => [0, 1, 0],
            "down" => [0, -1, 0],
            "forward" => [0, 0, 1],
            "back" => [0, 0, -1],
            _ => return None,
        }),
        _ => return None,
    })
}
