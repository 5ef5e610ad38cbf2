//! The built-in tasks that are one `set` or `if` over their fields.

use spinney_lang::ir::Type;

use super::Mapper;
use crate::model::Task;
use crate::node::Node;

/// `GROUP.TASK[.OPERATION]`, and its nodes, parted by `;`. A task's operations stand in the order
/// of their enum. `{T field}` is a field of the type `T`: `b`ool, `i`nt, `f`loat, `s`tring,
/// `e`ntity, `2` or `3` for a vector, `v` for the group's vector, or `t` for one type throughout.
/// In the group `Vector`, `#` is the number of dimensions, and `[…]` is only for three.
#[rustfmt::skip]
const FORMULAS: &[(&str, &str)] = &[
    ("Math.SetBool", "set {b storeResult} = {b boolValue}"),
    ("Math.SetInt", "set {i storeResult} = {i intValue}"),
    ("Math.SetFloat", "set {f storeResult} = {f floatValue}"),
    ("Math.BoolFlip", "set {b boolVariable} = !{b boolVariable}"),
    ("Math.BoolComparison", "if {b bool1} == {b bool2}"),
    ("Math.BoolOperator.AND", "set {b storeResult} = {b bool1} && {b bool2}"),
    ("Math.BoolOperator.OR", "set {b storeResult} = {b bool1} || {b bool2}"),
    ("Math.BoolOperator.NAND", "set {b storeResult} = !({b bool1} && {b bool2})"),
    ("Math.BoolOperator.XOR", "set {b storeResult} = {b bool1} != {b bool2}"),
    ("Math.FloatAbs", "set {f floatVariable} = abs({f floatVariable})"),
    ("Math.FloatClamp", "set {f floatVariable} = clamp({f floatVariable}, {f minValue}, {f maxValue})"),
    ("Math.FloatComparison.LessThan", "if {f float1} < {f float2}"),
    ("Math.FloatComparison.LessThanOrEqualTo", "if {f float1} <= {f float2}"),
    ("Math.FloatComparison.EqualTo", "if {f float1} == {f float2}"),
    ("Math.FloatComparison.NotEqualTo", "if {f float1} != {f float2}"),
    ("Math.FloatComparison.GreaterThanOrEqualTo", "if {f float1} >= {f float2}"),
    ("Math.FloatComparison.GreaterThan", "if {f float1} > {f float2}"),
    ("Math.FloatOperator.Add", "set {f storeResult} = {f float1} + {f float2}"),
    ("Math.FloatOperator.Subtract", "set {f storeResult} = {f float1} - {f float2}"),
    ("Math.FloatOperator.Multiply", "set {f storeResult} = {f float1} * {f float2}"),
    ("Math.FloatOperator.Divide", "set {f storeResult} = {f float1} / {f float2}"),
    ("Math.FloatOperator.Min", "set {f storeResult} = min({f float1}, {f float2})"),
    ("Math.FloatOperator.Max", "set {f storeResult} = max({f float1}, {f float2})"),
    ("Math.FloatOperator.Modulo", "set {f storeResult} = {f float1} % {f float2}"),
    ("Math.IntAbs", "set {i intVariable} = abs({i intVariable})"),
    ("Math.IntClamp", "set {i intVariable} = clamp({i intVariable}, {i minValue}, {i maxValue})"),
    ("Math.IntComparison.LessThan", "if {i integer1} < {i integer2}"),
    ("Math.IntComparison.LessThanOrEqualTo", "if {i integer1} <= {i integer2}"),
    ("Math.IntComparison.EqualTo", "if {i integer1} == {i integer2}"),
    ("Math.IntComparison.NotEqualTo", "if {i integer1} != {i integer2}"),
    ("Math.IntComparison.GreaterThanOrEqualTo", "if {i integer1} >= {i integer2}"),
    ("Math.IntComparison.GreaterThan", "if {i integer1} > {i integer2}"),
    ("Math.IntOperator.Add", "set {i storeResult} = {i integer1} + {i integer2}"),
    ("Math.IntOperator.Subtract", "set {i storeResult} = {i integer1} - {i integer2}"),
    ("Math.IntOperator.Multiply", "set {i storeResult} = {i integer1} * {i integer2}"),
    ("Math.IntOperator.Divide", "set {i storeResult} = floor(({i integer1} - {i integer1} % {i integer2}) / {i integer2})"),
    ("Math.IntOperator.Modulo", "set {i storeResult} = {i integer1} % {i integer2}"),
    ("Math.IntOperator.Min", "set {i storeResult} = min({i integer1}, {i integer2})"),
    ("Math.IntOperator.Max", "set {i storeResult} = max({i integer1}, {i integer2})"),
    ("Math.IsFloatPositive", "if {f floatVariable} > 0"),
    ("Math.IsIntPositive", "if {i intVariable} > 0"),
    ("Math.Lerp", "set {f storeResult} = {f fromValue} + ({f toValue} - {f fromValue}) * clamp({f lerpAmount}, 0, 1)"),
    ("Math.RandomFloat", "randomize({f storeResult}, {f min}, {f max})"),
    ("SharedVariables.CompareShared", "if {t variable} == {t compareTo}"),
    ("SharedVariables.SetShared", "set {t targetVariable} = {t targetValue}"),
    ("SharedVariables.SharedGameObjectToTransform", "if {e sharedGameObject} != none;set {e sharedTransform} = {e sharedGameObject}"),
    ("SharedVariables.SharedTransformToGameObject", "if {e sharedTransform} != none;set {e sharedGameObject} = {e sharedTransform}"),
    ("String.SetString", "set {s variable} = {s value}"),
    ("String.IsNullOrEmpty", "if {s targetString} == \"\""),
    ("Time.GetTime", "set {f storeResult} = time()"),
    ("Vector.SetValue", "set {v vector#Variable} = {v vector#Value}"),
    ("Vector.Operator.Add", "set {v storeResult} = {v firstVector#} + {v secondVector#}"),
    ("Vector.Operator.Subtract", "set {v storeResult} = {v firstVector#} - {v secondVector#}"),
    ("Vector.Operator.Scale", "set {v storeResult} = vec#({v firstVector#}.x * {v secondVector#}.x, {v firstVector#}.y * {v secondVector#}.y[, {v firstVector#}.z * {v secondVector#}.z])"),
    ("Vector.Multiply", "set {v storeResult} = {v vector#Variable} * {f multiplyBy}"),
    ("Vector.Distance", "set {f storeResult} = distance({v firstVector#}, {v secondVector#})"),
    ("Vector.Dot", "set {f storeResult} = {v leftHandSide}.x * {v rightHandSide}.x + {v leftHandSide}.y * {v rightHandSide}.y[ + {v leftHandSide}.z * {v rightHandSide}.z]"),
    ("Vector.GetMagnitude", "set {f storeResult} = length({v vector#Variable})"),
    ("Vector.GetSqrMagnitude", "set {f storeResult} = {v vector#Variable}.x * {v vector#Variable}.x + {v vector#Variable}.y * {v vector#Variable}.y[ + {v vector#Variable}.z * {v vector#Variable}.z]"),
    ("Vector.Normalize", "set {v storeResult} = {v vector#Variable} * choose(length({v vector#Variable}) > 0.00001, 1 / length({v vector#Variable}), 0)"),
    ("Vector.ClampMagnitude", "set {v storeResult} = {v vector#Variable} * min({f maxLength} / length({v vector#Variable}), 1)"),
    ("Vector.Lerp", "set {v storeResult} = {v fromVector#} + ({v toVector#} - {v fromVector#}) * clamp({f lerpAmount}, 0, 1)"),
    ("Vector.GetRightVector", "set {v storeResult} = vec#(1, 0[, 0])"),
    ("Vector.GetUpVector", "set {v storeResult} = vec#(0, 1[, 0])"),
    ("Vector.GetForwardVector", "set {3 storeResult} = vec3(0, 0, 1)"),
    ("Vector.GetVector2", "set {2 storeResult} = vec2({3 vector3Variable}.x, {3 vector3Variable}.y)"),
    ("Vector.GetVector3", "set {3 storeResult} = vec3({2 vector2Variable}.x, {2 vector2Variable}.y, 0)"),
    ("Vector.GetXY", "set {f storeX} = {2 vector2Variable}.x;set {f storeY} = {2 vector2Variable}.y"),
    ("Vector.GetXYZ", "set {f storeX} = {3 vector3Variable}.x;set {f storeY} = {3 vector3Variable}.y;set {f storeZ} = {3 vector3Variable}.z"),
    (".RandomProbability", "chance({f successProbability})"),
    (".Idle", "idle"),
];

/// Where a formula is not quite what Unity does.
const CAVEATS: [(&str, &str); 4] = [
    ("Math.FloatComparison.EqualTo", "Here floats are compared exactly, with no tolerance."),
    ("Math.FloatComparison.NotEqualTo", "Here floats are compared exactly, with no tolerance."),
    ("Math.IntOperator.Divide", "This division is exact up to 16,777,216, and 0 is no error."),
    ("Time.GetTime", "`time()` is the agent's own clock, not the time since the game began."),
];

/// The names of the fields that formulas use.
pub fn formula_fields() -> impl Iterator<Item = String> {
    let fields = FORMULAS.iter().flat_map(|(_, formula)| formula.split('{').skip(1));
    let names = fields.filter_map(|field| Some(&field.split_once('}')?.0[2..]));
    names.flat_map(|name| ["2", "3"].map(|size| name.replace('#', size)))
}

/// The entries of a task: one, or one for each operation.
fn entries(task: &Task) -> Vec<&'static (&'static str, &'static str)> {
    let Some((group, name)) = task.builtin() else { return Vec::new() };
    let group = if matches!(group, "Vector2" | "Vector3") { "Vector" } else { group };
    let family = ["CompareShared", "SetShared"].into_iter().find(|it| name.starts_with(it));
    let path = [group, family.unwrap_or(name)];
    FORMULAS.iter().filter(|(key, _)| key.split('.').take(2).eq(path)).collect()
}

pub(super) fn has_formula(task: &Task) -> bool {
    !entries(task).is_empty()
}

impl Mapper<'_, '_> {
    /// `None` if a field is missing or has another type.
    pub(super) fn formula(&mut self, task: &Task) -> Option<Node> {
        let entries = entries(task);
        let operations = entries.iter().filter_map(|(key, _)| key.split('.').nth(2));
        let index = if entries.len() > 1 { task.choice("operation", operations)? } else { 0 };
        let (key, formula) = **entries.get(index)?;
        let (formula, vector) = if task.builtin()?.0 == "Vector2" {
            let parts: Vec<&str> = formula.split(['[', ']']).step_by(2).collect();
            (parts.concat().replace('#', "2"), Type::VEC2)
        } else {
            (formula.replace(['[', ']'], "").replace('#', "3"), Type::VEC3)
        };
        let mut nodes = Vec::new();
        for statement in formula.split(';') {
            nodes.extend(self.fill(task, statement, vector)?.map(Node::leaf));
        }
        if nodes.is_empty() {
            self.note("It stored its result in no variable, so `succeed` stands for it.");
        }
        self.notes.extend(CAVEATS.iter().filter(|it| it.0 == key).map(|it| it.1.to_owned()));
        self.note_seed(task);
        Some(Node::all(nodes))
    }

    /// One node of a formula, or `Some(None)` if it would write to no variable.
    fn fill(&mut self, task: &Task, statement: &str, vector: Type) -> Option<Option<String>> {
        let mut parts = statement.split('{');
        let mut text = parts.next()?.to_owned();
        let mut shared_type = None;
        for part in parts {
            let (field, after) = part.split_once('}')?;
            let (letter, field) = field.split_once(' ')?;
            let operand = task.operand(field)?;
            let ty = match letter {
                "b" => Type::BOOL,
                "i" => Type::INT,
                "f" => Type::FLOAT,
                "s" => Type::STRING,
                "e" => Type::ENTITY,
                "2" => Type::VEC2,
                "3" => Type::VEC3,
                "v" => vector,
                _ => *shared_type.get_or_insert(operand.literal.ty()),
            };
            if matches!(&*text, "set " | "randomize(") && operand.variable.is_none() {
                return Some(None);
            }
            text.extend([&self.read(task, field, ty)?, after]);
        }
        Some(Some(simplify(text)))
    }
}

/// `if x == true` as `if x`, and `if x == false` as `if !x`.
fn simplify(text: String) -> String {
    match text.split(' ').collect::<Vec<_>>()[..] {
        ["if", name, "==", "true"] | ["if", "true", "==", name] => format!("if {name}"),
        ["if", name, "==", "false"] | ["if", "false", "==", name] => format!("if !{name}"),
        _ => text,
    }
}
