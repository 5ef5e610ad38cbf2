//! The built-in leaves that take more than a formula.

use spinney_lang::ir::{Scalar, Type};

use super::formulas::has_formula;
use super::{Mapper, choose};
use crate::declarations::{Kind, applied};
use crate::literal::Literal;
use crate::model::{Task, Value};
use crate::node::Node;

impl Mapper<'_, '_> {
    pub(super) fn leaf(&mut self, task: &Task) -> Node {
        self.native_leaf(task).unwrap_or_else(|| self.game_task(task, None))
    }

    /// A leaf that stands in a field of another task, which tells its kind.
    pub(super) fn inner_leaf(&mut self, task: &Task, kind: Kind) -> Node {
        let node = self.native_leaf(task).unwrap_or_else(|| self.game_task(task, Some(kind)));
        Node { label: task.label().map(str::to_owned), comment: task.comment.clone(), ..node }
    }

    fn native_leaf(&mut self, task: &Task) -> Option<Node> {
        if self.cx.overrides.kind(task).is_some() {
            return None;
        }
        let noted = self.notes.len();
        let node = match task.builtin()? {
            ("", "Wait") => self.wait(task),
            ("", "Log") => self.log(task, &["text"]),
            ("Debug", "LogValue") => self.log(task, &["variable"]),
            ("Debug", "LogFormat") => {
                self.log(task, &["textFormat", "arg0", "arg1", "arg2", "arg3"])
            }
            ("", "SendEvent") => self.send_event(task),
            ("", "HasReceivedEvent") => self.has_received_event(task),
            ("", "PerformInterruption") => Some(self.perform_interruption(task)),
            ("", "StackedAction") => self.stacked(task, "actions", Kind::Action),
            ("", "StackedConditional") => self.stacked(task, "conditionals", Kind::Condition),
            ("Math", "RandomInt") => self.random_int(task),
            ("Math", "RandomBool") => self.random_bool(task),
            ("Vector2", "SetXY") => self.set_parts(task, "vector2Variable", Type::VEC2),
            ("Vector3", "SetXYZ") => self.set_parts(task, "vector3Variable", Type::VEC3),
            ("SharedVariables", "SharedGameObjectsToGameObjectList") => {
                self.gather(task, "gameObjects", "storedGameObjectList")
            }
            ("SharedVariables", "SharedTransformsToTransformList") => {
                self.gather(task, "transforms", "storedTransformList")
            }
            ("SharedVariables", "SetSharedGameObject" | "SetSharedTransform") => {
                if task.flag("valueCanBeNull") != Some(true) {
                    self.note("Given no object, it stored the agent's own. Here it stores `none`.");
                }
                self.formula(task)
            }
            _ if has_formula(task) => self.formula(task),
            _ => return None,
        };
        if node.is_none() && self.notes.len() == noted {
            self.note("Its fields are not those of the built-in task, so the game implements it.");
        }
        node
    }

    /// The variable that a field of the type `ty` is bound to.
    fn target(&mut self, task: &Task, field: &str, ty: Type) -> Option<String> {
        self.variable(task.operand(field).filter(|operand| operand.literal.ty() == ty)?)
    }

    fn wait(&mut self, task: &Task) -> Option<Node> {
        let random = self.flag(task, "randomWait");
        let fixed = if random == "true" {
            String::new()
        } else {
            self.read(task, "waitTime", Type::FLOAT)?
        };
        if random == "false" {
            return Some(Node::leaf(format!("wait({fixed})")));
        }
        let min = choose(&random, &self.read(task, "randomWaitMin", Type::FLOAT)?, &fixed);
        let max = choose(&random, &self.read(task, "randomWaitMax", Type::FLOAT)?, &fixed);
        Some(Node::leaf(format!("wait({min}, max: {max})")))
    }

    fn log(&mut self, task: &Task, fields: &[&str]) -> Option<Node> {
        task.operand(fields[0])?;
        let time = self.flag(task, "logTime");
        let mut values = Vec::from_iter((time != "false").then(|| "time()".to_owned()));
        for field in fields {
            values.extend(task.operand(field).map(|operand| self.expression(field, operand)));
        }
        if task.flag("logError") != Some(false) {
            self.note("It logged an error. `log` has no levels.");
        }
        if fields.len() > 1 {
            self.note("`log` hands over the format and its arguments as they are.");
        }
        Some(Node::leaf(applied("log", values)))
    }

    fn stacked(&mut self, task: &Task, field: &str, kind: Kind) -> Option<Node> {
        let inner = |value: &Value| match value {
            Value::Task(inner) => Some(self.inner_leaf(inner, kind)),
            _ => None,
        };
        let children: Vec<Node> = task.values(field).iter().map(inner).collect::<Option<_>>()?;
        let names = ["sequence", "selector"];
        let name = names[task.choice("comparisonType", ["Sequence", "Selector"])?];
        self.note(match kind {
            Kind::Action => "Here each of the stacked actions runs to its end before the next starts.",
            _ => "The stacked conditions are a branch here, which an abort type around it doesn't watch.",
        });
        (!children.is_empty()).then(|| Node::parent(name, children))
    }

    fn random_int(&mut self, task: &Task) -> Option<Node> {
        let target = self.target(task, "storeResult", Type::INT)?;
        let (min, max) = (self.read(task, "min", Type::INT)?, self.read(task, "max", Type::INT)?);
        // Unity gives `min` when the bounds are equal.
        let below_max = match (min.parse::<i32>(), max.parse::<i32>()) {
            (Ok(min), Ok(max)) => max.saturating_sub(1).max(min).to_string(),
            _ => format!("max({min}, {max} - 1)"),
        };
        let max = choose(&self.flag(task, "inclusive"), &max, &below_max);
        Some(Node::leaf(format!("randomize({target}, {min}, {max})")))
    }

    fn random_bool(&mut self, task: &Task) -> Option<Node> {
        let target = self.target(task, "storeResult", Type::BOOL)?;
        let set = |value| Node::leaf(format!("set {target} = {value}"));
        let heads = Node::parent("sequence", [Node::leaf("chance(0.5)"), set(true)]);
        Some(Node::parent("selector", [heads, set(false)]))
    }

    /// A part that is set to "(None)" stays as it was.
    fn set_parts(&mut self, task: &Task, field: &str, ty: Type) -> Option<Node> {
        let target = self.target(task, field, ty)?;
        let axes = if ty == Type::VEC2 { "xy" } else { "xyz" };
        let part = |axis| {
            let field = format!("{axis}Value");
            let kept = task.operand(&field)?.unset.then(|| format!("{target}.{axis}"));
            kept.or_else(|| self.read(task, &field, Type::FLOAT))
        };
        let parts: Vec<String> = axes.chars().map(part).collect::<Option<_>>()?;
        Some(Node::leaf(format!("set {target} = {}", applied(&ty.to_string(), parts))))
    }

    fn gather(&mut self, task: &Task, items: &str, list: &str) -> Option<Node> {
        let target = self.target(task, list, Type::List(Scalar::Entity))?;
        let (Type::List(Scalar::Entity), items) = self.array(items, task.values(items))? else {
            return None;
        };
        Some(Node::leaf(format!("set {target} = {items}")))
    }

    /// The type and expression of an array of shared fields that all have one type.
    pub(super) fn array(&mut self, field: &str, values: &[Value]) -> Option<(Type, String)> {
        let (mut ty, mut items) = (None, Vec::new());
        for value in values {
            let Value::Operand(operand) = value else { return None };
            let Type::One(item) = operand.literal.ty() else { return None };
            if *ty.get_or_insert(item) != item
                || matches!(operand.constant(), Some(Literal::Foreign(_)))
            {
                return None;
            }
            items.push(self.expression(field, operand));
        }
        Some((Type::List(ty?), format!("[{}]", items.join(", "))))
    }
}
