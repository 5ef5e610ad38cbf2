//! A breakpoint's condition: an expression of an agent's file-level variables.

use spinney::{Tree, Value, internal};
use spinney_lang::ir::{Arg, Expr, ExprKind};
use spinney_lang::load_bundle;

const PROBE: &str = "condition_of_a_breakpoint";

#[derive(Clone)]
pub struct Condition(Expr);

impl Condition {
    /// Checks the text as an `if` at the end of the tree's file, so that it means what it would
    /// there. All trees of a module number the file-level variables alike.
    pub fn new(tree: &Tree, text: &str) -> Result<Self, String> {
        let mut files = internal::module(tree).bundle();
        files[0].text += &format!("\ntree {PROBE} {{\nif {text}\n}}");
        let module = load_bundle(&files).map_err(|it| it.first_error().to_owned())?;
        let id = module.trees.iter().position(|tree| tree.name == PROBE).unwrap_or_default();
        let probe = module.expand(id).map_err(|it| it.first_error().to_owned())?;
        let test = probe.nodes.get(1).and_then(|node| node.args.first());
        let Some(Arg::Value(test)) = test else { return Err("write one expression".to_owned()) };
        let is_unknown = |part: &Expr| match part.kind {
            ExprKind::Var(var) => var >= module.vars.len(),
            ExprKind::Call(..) => true,
            ExprKind::Op(op, _) => op.asks_the_agent(),
            _ => false,
        };
        match test.walk().any(is_unknown) {
            true => Err(
                "it can read variables, but not ask the game, the time, a timer, a pool or `me`"
                    .to_owned(),
            ),
            false => Ok(Self(test.clone())),
        }
    }

    pub fn holds(&self, values: &[Value]) -> bool {
        internal::evaluate_offline(&self.0, |var| values[var].clone()) == Some(true.into())
    }
}
