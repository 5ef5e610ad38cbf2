//! In random runs, recordings agree with the reference interpreter.

use std::collections::BTreeMap;

use spinney::{AgentStatus, Tree};
use spinney_record::{Abort, Life, Moment, Reason, Recorder, Recording};

use crate::model::case::{Case, Verdict, equal, for_all};
use crate::model::dice::Dice;
use crate::model::game::{Name, tasks};
use crate::model::player::Player;
use crate::model::reference::Reference;
use crate::model::script::Command;
use crate::model::trace::{Exact, Seen, Standing, Why};
use crate::{SharedFile, every_answer};

/// The tick, the victim, the node that did it, and the watch that changed.
type Blame = (u64, usize, Option<usize>, Option<usize>);

/// The aborts in one agent's trace, leaving out those of nodes whose child's abort stands for them.
fn blames(tree: &Tree, trace: &[(u64, Seen)]) -> Vec<Blame> {
    let (mut blames, mut changed, mut covered) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for &(tick, ref seen) in trace {
        match *seen {
            Seen::WatchChanged { child, node, .. } => _ = changed.insert((tick, child), node),
            Seen::Started(node) => _ = covered.remove(&node),
            Seen::Aborted(node, why) => {
                let (by, watch) = match why {
                    Why::Displaced { winner, .. } => {
                        (Some(winner), changed.get(&(tick, winner)).copied())
                    }
                    Why::Node(above) => (Some(above), None),
                    Why::Game(_) => (None, None),
                };
                if covered.remove(&node) != Some(why) {
                    blames.push((tick, node, by, watch));
                }
                covered.extend(tree.node(node).unwrap().parent().map(|parent| (parent, why)));
            }
            _ => {}
        }
    }
    blames
}

/// Each abort leads a statement of its kind, which points at its cause.
fn explains_its_aborts(moment: &Moment) -> Verdict {
    let answer = moment.why();
    let mut leading = answer.statements.iter().filter(|statement| !statement.detail);
    for abort in moment.aborts().iter().take(12) {
        let statement = leading.next().ok_or("an abort has no statement")?;
        equal("reason", &statement.reason, &abort.reason)?;
        let name = abort.tree.node(abort.node).unwrap().title();
        let (victim, cause) =
            statement.text.split_once(" was aborted ").ok_or("no abort is told")?;
        let gives_cause = cause.contains(": ") || cause.ends_with("retries on every tick.");
        equal(&statement.text, &(victim.contains(name), gives_cause), &(true, true))?;
        if abort.reason == Reason::Displaced {
            equal("node", &statement.node, &abort.watch.or(abort.by))?;
        }
    }
    Ok(())
}

fn stands(moment: &Moment, running: &[usize], values: &Exact) -> Verdict {
    let nodes = 0..moment.tree().nodes().len();
    let found: Vec<_> = nodes.filter(|&node| moment.status(node) == AgentStatus::Running).collect();
    equal("running", &&found[..], &running)?;
    equal("values", &Exact((0..).map_while(|var| moment.value(var).cloned()).collect()), values)
}

fn recorded(tree: &Tree, recorder: &Recorder) -> Player {
    let mut player = Player::new(&tasks(true).link(tree).unwrap());
    let observer = player.crowd.attach(recorder.observer("toys"));
    player.crowd.observe_all(observer).unwrap();
    player
}

fn agrees(case: &Case, reasons: &mut Vec<Reason>) -> Verdict {
    let (tree, file) = (case.file.load(), SharedFile::default());
    let mut player = recorded(&tree, &Recorder::to_writer(file.clone()));
    let (mut reference, mut ticks) = (Reference::new(&tree), 0);
    let mut traces: BTreeMap<Name, Vec<(u64, Seen)>> = BTreeMap::new();
    let mut standings: Vec<(u64, Name, Standing)> = Vec::new();
    for command in &case.script {
        reference.play(command);
        player.play(command);
        for (name, seen) in reference.seen.drain(..) {
            traces.entry(name).or_default().push((ticks + 1, seen));
        }
        if matches!(command, Command::Tick(_)) {
            ticks += 1;
            standings.extend(reference.standings().into_iter().map(|(name, it)| (ticks, name, it)));
        }
    }
    drop(player);

    // An agent's name is the count of those spawned before it.
    let recording = Recording::from_bytes(&file.bytes()).unwrap();
    for (name, life) in recording.lives().iter().enumerate() {
        let blame = |abort: &Abort| (abort.tick, abort.node, abort.by, abort.watch);
        let expected = blames(&tree, traces.get(&name).map_or(&[], Vec::as_slice));
        equal(&format!("aborts of {life}"), &life.aborts().map(blame).collect(), &expected)?;
        for abort in life.aborts() {
            reasons.push(abort.reason);
            explains_its_aborts(&life.at(abort.tick).unwrap())?;
        }
    }
    for (tick, name, standing) in standings.iter().step_by(7) {
        stands(&recording.lives()[*name].at(*tick).unwrap(), &standing.running, &standing.values)?;
    }
    recording.lives().iter().take(2).try_for_each(answers_everything)
}

/// Every question has an answer that leads with a main statement.
fn answers_everything(life: &Life) -> Verdict {
    for moment in life.ticks().step_by(3).map(|tick| life.at(tick).unwrap()) {
        for answer in every_answer(&moment) {
            equal("detail", &answer.statements.first().map(|first| first.detail), &Some(false))?;
        }
    }
    Ok(())
}

#[test]
fn every_abort_has_the_cause_that_the_reference_gives() {
    let reasons = std::cell::RefCell::new(Vec::new());
    for_all(0..40, |case| agrees(case, &mut reasons.borrow_mut()));
    use Reason::{CutShort, Displaced, Game, Outscored, TimedOut};
    for reason in [Displaced, Outscored, TimedOut, CutShort, Game] {
        assert!(reasons.borrow().contains(&reason), "no abort was {reason:?}");
    }
}

#[test]
fn a_recording_follows_random_edits_and_restores() {
    for_all(0..8, |case| {
        let (recorder, dice) = (Recorder::in_memory(usize::MAX), &mut Dice::new(case.seed));
        let (mut player, mut file) = (recorded(&case.file.load(), &recorder), case.file.clone());
        for command in &case.script {
            player.play(command);
            if !matches!(command, Command::Tick(_)) {
                continue;
            }
            let (recording, tick) = (recorder.recording(), player.crowd.ticks());
            for ((_, standing), id) in player.standings().iter().zip(player.ids.values()).step_by(5)
            {
                let life = recording.lives().iter().rfind(|life| life.id() == *id).unwrap();
                stands(&life.at(tick).unwrap(), &standing.running, &standing.values)?;
            }
            let Player { crowd, world, ids, .. } = &mut player;
            if dice.percent(30) {
                file = file.edited(dice);
                crowd.reload(&tasks(true).link(&file.load()).unwrap(), world).unwrap();
            } else if dice.percent(10) {
                let name = |id| ids.iter().find(|(_, it)| **it == id).map(|(name, _)| *name);
                crowd.restore(&crowd.save().unwrap(), world, name).unwrap();
            }
        }
        let recording = Recording::from_bytes(&recorder.recording().to_bytes()).unwrap();
        recording.summary(None).unwrap();
        recording.lives().iter().step_by(40).try_for_each(answers_everything)
    });
}
