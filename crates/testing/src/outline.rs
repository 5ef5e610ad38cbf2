//! Draws an agent's tree, with each node's status and what has just happened to it.

use std::collections::{BTreeMap, BTreeSet};

use spinney::observe::{Cause, Change, Happening};
use spinney::{Tree, internal};
use spinney_lang::ir::{Node, Status};

use crate::expect::Title;
use crate::session::Session;
use crate::style::{BOLD, DIM, NOTABLE, PLAIN, excerpt, heading, look_of, paint};
use crate::view::new_status;

/// In a tree with more nodes, branches where nothing is going on are folded.
const UNFOLDED_NODES: usize = 200;

/// The tree as lines of text. Nodes that ran in the session's latest call are marked.
pub fn outline(session: &Session) -> String {
    let nodes = &internal::expanded(session.tree()).nodes;
    let happenings = || session.latest().iter().map(|seen| &seen.what);
    let mut drawing = Drawing {
        session,
        nodes,
        touched: happenings().filter_map(new_status).map(|(node, _)| node).collect(),
        notes: happenings().filter_map(|what| note(session.tree(), what)).collect(),
        lines: Vec::new(),
    };
    drawing.branch(nodes[0].children[0], "", "");
    drawing.lines.join("\n")
}

struct Drawing<'a> {
    session: &'a Session,
    nodes: &'a [Node],
    touched: BTreeSet<usize>,
    notes: BTreeMap<usize, String>,
    lines: Vec<String>,
}

impl Drawing<'_> {
    /// `stem` leads to the node itself, and `indent` to its children.
    fn branch(&mut self, node: usize, stem: &str, indent: &str) {
        self.line(node, stem);
        let mut rest = &self.nodes[node].children[..];
        while !rest.is_empty() {
            let folded = rest.iter().take_while(|&&child| self.is_folded(child)).count();
            let (child, after) = (rest[0], &rest[folded.max(1)..]);
            let (fork, rail) =
                if after.is_empty() { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            if folded == 0 {
                self.branch(child, &format!("{indent}{fork}"), &format!("{indent}{rail}"));
            } else {
                let noun = if folded == 1 { "branch" } else { "branches" };
                self.lines
                    .push(paint(DIM, format!("{:15}{indent}{fork}… {folded} quiet {noun}", "")));
            }
            rest = after;
        }
    }

    fn is_folded(&self, node: usize) -> bool {
        self.nodes.len() > UNFOLDED_NODES
            && self.session.view().statuses[node] != Status::Running
            && !self.touched.contains(&node)
    }

    fn line(&mut self, id: usize, stem: &str) {
        let (node, view) = (&self.nodes[id], self.session.view());
        let (status, is_new) = (view.statuses[id], self.touched.contains(&id));
        let (sign, color) = look_of(status);
        let (mark, color, ink) = match (is_new, status) {
            (true, _) => ('»', color.bold(), BOLD),
            (false, Status::Running) => (' ', color, PLAIN),
            (false, _) => (' ', DIM, DIM),
        };
        let text = heading(internal::module(self.session.tree()), node.span, node.label.as_deref());
        let status = paint(color, format!("{mark} {sign} {:9}", status.name()));
        let mut line = format!("  {status}{}{}", paint(DIM, stem), paint(ink, text));
        if let Some(score) = view.scores[id] {
            line += &paint(ink, format!("  score {score}"));
        }
        if let Some(note) = self.notes.get(&id) {
            line += &paint(NOTABLE, format!("  ← {note}"));
        }
        self.lines.push(line);
    }
}

/// A few words to put beside a node.
fn note(tree: &Tree, happening: &Happening) -> Option<(usize, String)> {
    match *happening {
        Happening::WatchChanged { node, change, .. } => {
            Some((node, changed(tree, node, change).into()))
        }
        Happening::Refused { node, left: Some(left), .. } => {
            Some((node, format!("refuses for another {} s", seconds(left))))
        }
        Happening::Refused { node, .. } => Some((node, "refuses: its limit is reached".into())),
        Happening::CleaningUp(node) => Some((node, "cleaned up".into())),
        Happening::Aborted { node, cause, .. } => {
            let parent = tree.node(node)?.parent();
            let by = match cause {
                Cause::Displaced { composite, winner, .. } if parent == Some(composite) => winner,
                Cause::Node(by) if parent == Some(by) => by,
                _ => return None,
            };
            Some((node, format!("aborted by {}", name(tree, by))))
        }
        _ => None,
    }
}

/// How a watch changed, to follow its node's name.
pub fn changed(tree: &Tree, node: usize, change: Change) -> &'static str {
    match (change, tree.node(node).map(|node| node.name())) {
        (Change::ToSuccess, Some("cooldown")) => "is over",
        (Change::ToSuccess, Some("received")) => "has a new event",
        (Change::ToSuccess, _) => "became true",
        (Change::ToFailure, _) => "became false",
        (Change::OtherEntity, _) => "gives another entity",
        _ => "has changed",
    }
}

/// A node in a sentence: its label, or its text, with the line for a node that has children, as
/// there are often several alike.
pub fn name(tree: &Tree, id: usize) -> String {
    let (module, node) = (internal::module(tree), &internal::expanded(tree).nodes[id]);
    match Title::of(tree, id) {
        Title::Name(name) if !node.children.is_empty() => {
            let (line, _) = module.files[node.span.file as usize].line_column(node.span.start);
            format!("the {name} on line {line}")
        }
        Title::Name(_) => excerpt(module, node.span),
        label => label.text(),
    }
}

/// To the millisecond, without trailing zeros.
pub fn seconds(time: std::time::Duration) -> f64 {
    (time.as_secs_f64() * 1e3).round() / 1e3
}

/// The number of the latest tick, and the agent's clock.
pub fn moment(session: &Session) -> String {
    let (crowd, agent) = (session.crowd(), session.agent());
    format!("tick {} ({} s)", crowd.ticks(), seconds(crowd.time(agent).unwrap_or_default()))
}
