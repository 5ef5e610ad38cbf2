//! Finds the values at which an input changes what a tree does. In `health / 200 < 0.3`, 60 is such a
//! *mark* of `health`, and so it is of whatever is stored in `health`.

use std::collections::BTreeMap;

use spinney::{Value, internal};
use spinney_lang::catalogue::{Builtin, Rest};
use spinney_lang::ir::{Arg, EventId, Expanded, Expr, ExprKind, Input, NodeId, NodeKind, Op};

/// Of one input.
const MOST_MARKS: usize = 256;
/// A mark is followed back through this many assignments.
const PASSES: usize = 4;
/// Bounds the time that a huge tree takes, in parts of expressions looked at.
const MOST_LOOKS: usize = 4_000_000;

/// For a list, anything but a length is about its items.
#[derive(Clone, PartialEq)]
pub enum Mark {
    Number(f64),
    Length(f64),
    Other(Value),
}

pub struct Marks<'a> {
    tree: &'a Expanded,
    /// By variable, its value when a run begins.
    initial: &'a [Value],
    by_input: BTreeMap<Input, Vec<Mark>>,
    /// Those of `time()` and of timers.
    pub seconds: Vec<f64>,
    /// That of the `received` being looked at.
    event: Option<EventId>,
    looks: usize,
}

pub fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Int(number) => Some(number.into()),
        Value::Float(number) => Some(number.into()),
        _ => None,
    }
}

/// The parts of a vector, with 0 for a missing one.
pub fn parts(value: &Value) -> Option<[f32; 3]> {
    match *value {
        Value::Vec2([x, y]) => Some([x, y, 0.0]),
        Value::Vec3(parts) => Some(parts),
        _ => None,
    }
}

fn marks_in(value: &Value) -> Vec<Mark> {
    match value {
        Value::List(items) => {
            let marks = items.iter().take(MOST_MARKS).flat_map(marks_in);
            marks.chain([Mark::Length(items.len() as f64)]).collect()
        }
        _ if let Some(parts) = parts(value) => vec![Mark::Other(Value::Vec3(parts))],
        _ => vec![number(value).map_or_else(|| Mark::Other(value.clone()), Mark::Number)],
    }
}

impl<'a> Marks<'a> {
    /// `tests` are a rule's expressions, without any `running(…)`.
    pub fn find(tree: &'a Expanded, initial: &'a [Value], tests: &[&Expr]) -> Self {
        let (by_input, seconds) = Default::default();
        let mut marks = Self { tree, initial, by_input, seconds, event: None, looks: 0 };
        for _ in 0..PASSES {
            tests.iter().flat_map(|test| test.walk()).for_each(|part| marks.compare(part));
            (0..tree.nodes.len()).for_each(|node| marks.node(node));
            marks.event = None;
        }
        marks
    }

    pub fn of(&self, input: Input) -> &[Mark] {
        self.by_input.get(&input).map_or(&[], Vec::as_slice)
    }

    /// The value when a run begins, unless that takes the game's answer.
    pub fn nominal(&mut self, expr: &Expr) -> Option<Value> {
        (self.looks < MOST_LOOKS).then_some(())?;
        self.looks += expr.walk().count();
        internal::evaluate_offline(expr, |var| self.initial[var].clone())
    }

    pub fn nominal_number(&mut self, expr: &Expr) -> Option<f64> {
        number(&self.nominal(expr)?)
    }

    /// That of a built-in node's argument.
    pub fn argument(&mut self, node: NodeId, name: &str) -> Option<f64> {
        match self.tree.arg(node, name)? {
            Arg::Value(expr) => self.nominal_number(expr),
            _ => None,
        }
    }

    fn node(&mut self, id: NodeId) {
        let (tree, node) = (self.tree, &self.tree.nodes[id]);
        let event_at = node.args.iter().position(|arg| matches!(arg, Arg::Event(_)));
        self.event = tree.event(id);
        tree.expressions(id).for_each(|part| self.compare(part));
        for (index, arg) in node.args.iter().enumerate() {
            let field = self.event.zip(event_at.and_then(|at| index.checked_sub(at + 1)));
            let field = field.map(|(event, field)| Input::Field(event, field));
            match (arg, node.kind, field) {
                (Arg::Out(var), NodeKind::Task(task), _) => {
                    self.pass(*var, Input::Out(task, index))
                }
                (Arg::Out(var), _, Some(field)) => self.pass(*var, field),
                (Arg::Value(sent), _, Some(field)) if tree.nature(id).rest == Rest::Fields => {
                    self.aim_all(sent, self.of(field).to_vec(), 0.0);
                }
                _ => {}
            }
        }
        let first_args = |child: &NodeId| match tree.nodes[*child].args.first() {
            Some(Arg::Value(expr)) => Some(expr),
            _ => None,
        };
        match (tree.builtin(id), &node.args[..]) {
            (Some(Builtin::Set), [Arg::Out(var), Arg::Value(value)]) => {
                if value.is_constant() {
                    let marks = self.marks_of(value);
                    marks.into_iter().for_each(|mark| self.add(Input::Var(*var), mark));
                }
                self.aim_all(value, self.of(Input::Var(*var)).to_vec(), 0.0);
            }
            (Some(Builtin::ForEach | Builtin::Best), [Arg::Value(list), Arg::Out(item), ..]) => {
                self.aim_all(list, self.of(Input::Var(*item)).to_vec(), 0.0);
            }
            (Some(Builtin::Switch), [Arg::Value(value), ..]) => {
                let cases = node.children.iter().flat_map(|&case| &tree.nodes[case].args);
                for case in cases {
                    let Arg::Value(case) = case else { continue };
                    self.meet(value, case, 0.0);
                }
            }
            (Some(Builtin::PrioritySelector | Builtin::UtilitySelector), _) => {
                let margin = self.argument(id, "margin").unwrap_or(0.0);
                let scores = Vec::from_iter(node.children.iter().filter_map(first_args));
                for (at, score) in scores.iter().enumerate().filter(|it| !it.1.is_constant()) {
                    // Its nearest rivals, so that a wide selector takes no quadratic time.
                    for rival in scores[at.saturating_sub(16)..].iter().take(33) {
                        self.meet_within(score, rival, margin);
                    }
                }
            }
            _ => {}
        }
    }

    fn compare(&mut self, expr: &Expr) {
        use Op::{Contains, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual, Without};
        let ExprKind::Op(op, operands) = &expr.kind else { return };
        match (op, &operands[..]) {
            (Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual, [left, right])
            | (Contains | Without | Op::Min | Op::Max, [left, right]) => {
                self.meet(left, right, 0.0);
                self.meet(right, left, 0.0);
            }
            (Op::Clamp, [value, bounds @ ..]) => {
                bounds.iter().for_each(|bound| self.meet(value, bound, 0.0));
            }
            (Op::Curve, [value, points]) => {
                let Some(Value::List(points)) = self.nominal(points) else { return };
                let xs = points.iter().filter_map(parts).map(|[x, ..]| Mark::Number(x.into()));
                self.aim_all(value, xs.collect(), 0.0);
            }
            (Op::Index, [list, index]) => {
                let index = self.nominal_number(index).unwrap_or(0.0);
                self.aim(list, Mark::Length(index + 1.0));
            }
            _ => {}
        }
    }

    fn meet_within(&mut self, score: &Expr, rival: &Expr, margin: f64) {
        if !std::ptr::eq(score, rival) {
            [-margin, 0.0, margin].into_iter().for_each(|lead| self.meet(score, rival, lead));
        }
    }

    /// Marks where `expr` is `lead` more than `other`.
    fn meet(&mut self, expr: &Expr, other: &Expr, lead: f64) {
        let mut marks = self.marks_of(other);
        // A lead would add new marks to both in each pass.
        if lead == 0.0 {
            marks.extend(self.input(other).map_or(&[][..], |it| self.of(it)).iter().cloned());
        }
        self.aim_all(expr, marks, lead);
    }

    fn marks_of(&mut self, expr: &Expr) -> Vec<Mark> {
        self.nominal(expr).map_or(Vec::new(), |value| marks_in(&value))
    }

    fn input(&self, expr: &Expr) -> Option<Input> {
        match &expr.kind {
            ExprKind::Var(var) => Some(Input::Var(*var)),
            ExprKind::Call(task, _) => Some(Input::Task(*task)),
            ExprKind::EventField(field) => Some(Input::Field(self.event?, *field)),
            ExprKind::Op(Op::ToFloat, operands) => self.input(&operands[0]),
            _ => None,
        }
    }

    fn pass(&mut self, var: usize, to: Input) {
        self.of(Input::Var(var)).to_vec().into_iter().for_each(|mark| self.add(to, mark));
    }

    fn add(&mut self, input: Input, mark: Mark) {
        let is_finite = match &mark {
            Mark::Number(number) | Mark::Length(number) => (*number as f32).is_finite(),
            Mark::Other(value) => parts(value).into_iter().flatten().all(f32::is_finite),
        };
        let marks = self.by_input.entry(input).or_default();
        if is_finite && marks.len() < MOST_MARKS && !marks.contains(&mark) {
            marks.push(mark);
        }
    }

    fn aim_all(&mut self, expr: &Expr, marks: Vec<Mark>, lead: f64) {
        for mark in marks {
            match mark {
                Mark::Number(number) => self.aim(expr, Mark::Number(number + lead)),
                _ => self.aim(expr, mark),
            }
        }
    }

    /// Marks each input of `expr` where that alone would give it the value `mark`.
    fn aim(&mut self, expr: &Expr, mark: Mark) {
        self.looks += 1;
        if self.looks > MOST_LOOKS {
            return;
        }
        if let Some(input) = self.input(expr) {
            return self.add(input, mark);
        }
        match (&expr.kind, mark) {
            (ExprKind::Kept(defer, index), mark) => {
                self.aim(&self.tree.nodes[*defer].kept[*index].1, mark);
            }
            (ExprKind::Op(Op::Index, operands), mark) => self.aim(&operands[0], mark),
            (ExprKind::Op(op, operands), Mark::Number(wanted)) => self.undo(*op, operands, wanted),
            (ExprKind::Op(op @ (Op::Add | Op::Subtract), sides), Mark::Other(wanted)) => {
                let (wanted, sign) = (parts(&wanted), if *op == Op::Add { -1.0 } else { 1.0 });
                self.aim_beside(&sides[0], &sides[1], wanted.unwrap_or_default(), sign);
                self.aim_beside(&sides[1], &sides[0], wanted.unwrap_or_default(), sign);
            }
            (_, mark) => {
                let alike = expr.operands().iter().filter(|operand| operand.ty == expr.ty);
                alike.for_each(|operand| self.aim(operand, mark.clone()));
            }
        }
    }

    /// Aims a vector at `offset` plus `sign` times another.
    fn aim_beside(&mut self, vector: &Expr, other: &Expr, offset: [f32; 3], sign: f32) {
        let other = self.nominal(other).as_ref().and_then(parts).unwrap_or_default();
        let wanted = [0, 1, 2].map(|axis| offset[axis] + sign * other[axis]);
        self.aim(vector, Mark::Other(Value::Vec3(wanted)));
    }

    fn undo(&mut self, op: Op, operands: &[Expr], wanted: f64) {
        let along = |axis: u8| [0, 1, 2].map(|it| if it == axis { wanted as f32 } else { 0.0 });
        for (side, operand) in operands.iter().enumerate() {
            let mut other = |neutral| self.nominal_number(&operands[1 - side]).unwrap_or(neutral);
            let number = match (op, side) {
                (Op::Add, _) => wanted - other(0.0),
                (Op::Subtract, 0) => wanted + other(0.0),
                (Op::Subtract, _) => other(0.0) - wanted,
                (Op::Multiply, _) => wanted / other(1.0),
                (Op::Divide, 0) => wanted * other(1.0),
                (Op::Divide, _) => other(1.0) / wanted,
                (Op::Negate, _) => -wanted,
                (Op::Sqrt, _) => wanted * wanted,
                (Op::Abs, _) => {
                    self.aim(operand, Mark::Number(-wanted));
                    wanted
                }
                (Op::Len, _) => return self.aim(operand, Mark::Length(wanted)),
                (Op::Length, _) => return self.aim(operand, Mark::Other(Value::Vec3(along(0)))),
                (Op::Field(axis), _) => {
                    return self.aim(operand, Mark::Other(Value::Vec3(along(axis))));
                }
                (Op::Distance, _) => {
                    for offset in [along(0), [0.0; 3]] {
                        self.aim_beside(operand, &operands[1 - side], offset, 1.0);
                    }
                    continue;
                }
                (Op::Choose, 0) | (Op::Curve | Op::Dot, _) => continue,
                _ => wanted,
            };
            self.aim(operand, Mark::Number(number));
        }
        let is_new = self.seconds.len() < MOST_MARKS && !self.seconds.contains(&wanted);
        if matches!(op, Op::Time | Op::Remaining(_)) && is_new {
            self.seconds.push(wanted);
        }
    }
}
