//! `switch`: runs the first child that matches a value.

use std::sync::Arc;

use crate::Value;
use crate::expr::Arguments;
use crate::mask::{LANES, Mask, Outcome, each, filter};
use crate::observe::{Cause, Happening};
use crate::plan::builder::Builder;
use crate::run::{Behavior, Node, Run};

struct Switch {
    value: Arguments,
    /// The values of each child. `otherwise` has none, and matches any.
    cases: Box<[Arc<[Value]>]>,
    /// Whether it has `abort: self`.
    follows: bool,
    is_volatile: bool,
}

builds!(Switch => build);

fn build(b: &mut Builder) -> Box<dyn Behavior> {
    let (value, follows) = (b.argument(0), b.tree.expanded().follows_its_value(b.id));
    if follows {
        b.wake_for(&value.exprs[0]);
    }
    let cases = b.for_children(|b| b.values_from(0).constants.expect("a case has constants"));
    Box::new(Switch { is_volatile: value.exprs[0].is_volatile(), value, cases, follows })
}

impl Switch {
    /// Reads the value, and gives each lane's first match, which is past the last child if it has none.
    fn matches(&self, run: &mut Run, node: &Node, lanes: Mask, is_told: bool) -> [u32; LANES] {
        let ((args, frame), mut matches) = (run.read(&self.value, lanes), [0; LANES]);
        for lane in each(lanes) {
            let found =
                self.cases.iter().position(|it| it.is_empty() || it.contains(args.get(0, lane)));
            matches[lane] = found.map_or(u32::MAX, |child| child as u32);
        }
        frame.report(if is_told { lanes } else { 0 }, |_, lane| Happening::Chose {
            node: node.id,
            value: args.get(0, lane).clone(),
        });
        matches
    }

    /// Those of `lanes` where the running child is no longer the first match.
    fn moved(&self, run: &mut Run, node: &Node, lanes: Mask) -> Mask {
        let (matches, children) =
            (self.matches(run, node, lanes, false), run.plan().children(node));
        filter(lanes, |lane| {
            children
                .get(matches[lane] as usize)
                .is_none_or(|it| run.get(it.running) >> lane & 1 == 0)
        })
    }
}

impl Behavior for Switch {
    fn tick<'a>(&self, run: &mut Run<'a>, node: &'a Node, lanes: Mask, starting: Mask) -> Outcome {
        let (mut choosing, put_off) = (starting, run.holds.put_off);
        if self.follows && lanes != starting {
            let moved = self.moved(run, node, lanes & !starting);
            choosing |= run.unless_held(node, None, moved);
            run.abort_children(node, choosing & !starting, Cause::Node(node.id));
        }
        let matches = self.matches(run, node, choosing, true);
        let mut outcome = Outcome::failure(filter(choosing, |lane| matches[lane] == u32::MAX));
        for (index, child) in (0..).zip(run.plan().children(node)) {
            let turn =
                lanes & run.get(child.running) | filter(choosing, |lane| matches[lane] == index);
            outcome |= run.tick(child, turn);
        }
        run.holds.put_off = put_off;
        if self.follows && self.is_volatile {
            run.stay_awake(lanes & !outcome.ended());
        }
        outcome
    }

    fn follows_one_child(&self) -> bool {
        true
    }

    fn is_passive(&self) -> bool {
        !self.follows
    }
}
