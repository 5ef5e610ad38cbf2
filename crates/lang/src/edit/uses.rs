//! Finds where names are used.

use super::fields::{args, fields};
use super::{SlotKind, Vocabulary};
use crate::Span;
use crate::syntax::{Expr, ExprKind, Form, Leaf, Node, StepKind, Test};

/// One of the language's name spaces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    /// Tasks and trees.
    Definition,
    Variable,
    Event,
}

pub(super) struct Use {
    pub space: Space,
    pub span: Span,
    pub written: bool,
}

/// Uses of names, collected from nodes and tests.
#[derive(Default)]
pub(super) struct Uses(pub Vec<Use>);

impl Uses {
    fn add(&mut self, space: Space, span: Span) {
        self.0.push(Use { space, span, written: false });
    }

    fn write(&mut self, span: Span) {
        self.0.push(Use { space: Space::Variable, span, written: true });
    }

    /// Those in a node's own head.
    pub fn node(&mut self, node: &Node, vocabulary: &Vocabulary) {
        self.add(Space::Definition, node.name.span);
        match &node.form {
            Form::If(test) => self.expr(test),
            Form::Set(variable, value) => {
                self.write(variable.span);
                self.expr(value);
            }
            Form::Reset(variables) => variables.iter().for_each(|name| self.write(name.span)),
            Form::Call(_) | Form::Broken => {}
        }
        let fields = fields(node, vocabulary);
        for (index, arg) in args(node).iter().enumerate() {
            let field = fields.iter().find(|field| field.arg == Some(index));
            match (field.map(|field| field.slot.kind), &arg.value.kind) {
                (Some(SlotKind::Abort), _) => {}
                (Some(SlotKind::Event), ExprKind::Name(_)) => {
                    self.add(Space::Event, arg.value.span)
                }
                (Some(SlotKind::Out), ExprKind::Name(_)) => self.write(arg.value.span),
                _ => self.expr(&arg.value),
            }
        }
    }

    pub fn test(&mut self, test: &Test, vocabulary: &Vocabulary) {
        test.on.iter().for_each(|tree| self.add(Space::Definition, tree.span));
        for step in &test.steps.items {
            match &step.kind {
                StepKind::Mock { task, value, outs } => {
                    self.add(Space::Definition, task.span);
                    // An action's result is a word, not a variable.
                    if vocabulary.group(&task.text) != Some(super::Group::Action) {
                        self.expr(value);
                    }
                    outs.iter().for_each(|out| self.expr(&out.value));
                }
                StepKind::Set(variable, value) => {
                    self.write(variable.span);
                    self.expr(value);
                }
                StepKind::Send(event, fields) => {
                    self.add(Space::Event, event.span);
                    fields
                        .iter()
                        .flat_map(|list| &list.items)
                        .for_each(|arg| self.expr(&arg.value));
                }
                StepKind::ExpectTrace(trace) => trace.iter().for_each(|(_, leaf)| self.leaf(leaf)),
                StepKind::ExpectRunning(leaves) => leaves.iter().for_each(|leaf| self.leaf(leaf)),
                StepKind::Tick { seconds: Some(value), .. }
                | StepKind::ExpectScore(_, value)
                | StepKind::ExpectThat(value) => self.expr(value),
                _ => {}
            }
        }
    }

    fn leaf(&mut self, leaf: &Leaf) {
        if let Leaf::Name(name) = leaf {
            self.add(Space::Definition, name.span);
        }
    }

    fn expr(&mut self, expr: &Expr) {
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            match &expr.kind {
                ExprKind::Name(_) => self.add(Space::Variable, expr.span),
                ExprKind::List(items) => pending.extend(items),
                ExprKind::Call(name, args) => {
                    self.add(Space::Definition, name.span);
                    pending.extend(args.iter().map(|arg| &*arg.value));
                }
                ExprKind::Field(inner, _) | ExprKind::Unary(_, inner) | ExprKind::Parens(inner) => {
                    pending.push(inner);
                }
                ExprKind::Binary(_, left, right) => pending.extend([&**left, right]),
                _ => {}
            }
        }
    }
}
