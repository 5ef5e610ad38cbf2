//! Saving, loading, and reloading an edited tree.

use super::{Crowd, place};
use crate::core::Core;
use crate::observe::{Cause, Happening, Writer};
use crate::reload::Migration;
use crate::state::mask::bit;
use crate::task::agents::Agents;
use crate::{AgentId, Error, Game, Load, Program, ReloadReport, Snapshot, SnapshotError};

impl<G: Game> Crowd<G> {
    /// Saves every agent, and the shared variables.
    pub fn save(&self) -> Result<Snapshot, Error> {
        self.check_whole()?;
        Ok(self.core.save()?)
    }

    /// Saves one agent. Shared variables belong to the crowd, and are left out.
    pub fn save_agent(&self, id: AgentId) -> Result<Snapshot, Error> {
        self.check_whole()?;
        self.core.check(id)?;
        Ok(self.core.save_agent(id)?)
    }

    /// Saves an agent and removes it, so that it can go on in another crowd or process. Its defers
    /// stay armed in the snapshot, and don't run. Only its running actions whose state is not saved
    /// are told of an abort, as they will start afresh.
    pub fn extract(
        &mut self,
        id: AgentId,
        world: &mut G::World<'_>,
    ) -> Result<(Snapshot, G::Agent), Error> {
        self.check_whole()?;
        self.core.check(id)?;
        // A save that fails must fail before anything is ended.
        self.core.save_agent(id)?;
        let snapshot = self.with_host(world, |core, host| {
            core.end_unsaved_actions(id, host);
            core.deliver_letters();
            let snapshot = core.save_agent(id)?;
            core.remove(id);
            core.settle(host);
            Ok::<_, Error>(snapshot)
        })??;
        Ok((snapshot, self.take_agent(id)?))
    }

    /// Replaces the whole crowd with a [saved](Self::save) one, whose agents keep their ids. `agent`
    /// gives the game's data for each. The agents that were here are aborted first.
    ///
    /// If the snapshot is of an older tree, its agents move to this crowd's as in a
    /// [`reload`](Self::reload). On an error the crowd is as it was.
    pub fn restore<'a>(
        &mut self,
        snapshot: impl Into<Load<'a>>,
        world: &mut G::World<'_>,
        mut agent: impl FnMut(AgentId) -> Option<G::Agent>,
    ) -> Result<ReloadReport, Error> {
        let mut load = snapshot.into();
        let older = self.older_program(load.snapshot)?;
        let saved = older.as_ref().unwrap_or(&self.program);
        let core = load.crowd(saved.plan(), &self.core.plan)?;
        let mut agents = Vec::new();
        for id in core.ids() {
            place(&mut agents, id, agent(id).ok_or(SnapshotError::NoAgentData(id))?);
        }

        // A poisoned crowd's agents are in no state to clean up.
        _ = self.with_host(world, |old, host| {
            for id in old.ids().collect::<Vec<_>>() {
                old.abort_root(id, Cause::Restore, host);
            }
        });
        self.core.give_way_to(core);
        self.agents = agents;
        #[cfg(feature = "rayon")]
        self.workers.clear();

        let saved = older.as_ref().unwrap_or(&self.program).clone();
        self.guarded(|Self { core, agents, program, .. }| {
            core.resume(&mut saved.host(agents, 0, world));
            core.ids().collect::<Vec<_>>().into_iter().for_each(|id| core.introduce(id));
            match older {
                Some(older) => migrate(core, agents, &older, program, world),
                None => {
                    core.notify();
                    unchanged(core, core.count)
                }
            }
        })
    }

    /// Adds an agent that was [saved alone](Self::save_agent), in the lowest free slot.
    ///
    /// If the snapshot is of an older tree, the agent moves to this crowd's as in a
    /// [`reload`](Self::reload). On an error the crowd is as it was.
    pub fn spawn_saved<'a>(
        &mut self,
        snapshot: impl Into<Load<'a>>,
        world: &mut G::World<'_>,
        agent: G::Agent,
    ) -> Result<(AgentId, ReloadReport), Error> {
        let mut load = snapshot.into();
        self.guarded(|crowd| {
            let (id, older) = (crowd.core.next_id(), crowd.older_program(load.snapshot)?);
            let report = match older {
                Some(older) => {
                    let mut alone = Core::new(older.plan(), 0);
                    alone.now = crowd.core.now;
                    load.agent(id, &mut alone)?;
                    place(&mut crowd.agents, id, agent);
                    crowd.adopt(id, alone, &older, world)
                }
                None => {
                    load.agent(id, &mut crowd.core)?;
                    place(&mut crowd.agents, id, agent);
                    unchanged(&crowd.core, 1)
                }
            };
            let Self { core, agents, program, .. } = crowd;
            let host = &mut program.host(agents, 0, world);
            core.serial = id.serial;
            core.between_ticks(id.block(), host, |run| run.resume(bit(id.lane())));
            core.introduce(id);
            core.settle(host);
            Ok((id, report))
        })?
    }

    /// Swaps in an edited tree, between ticks.
    ///
    /// Variables keep their values by name and type, and nodes are matched by label and structure.
    /// Where an agent's running path is gone, its actions are aborted, its defers run, and the
    /// nearest surviving ancestor decides again on the next tick.
    pub fn reload(
        &mut self,
        program: &Program<G>,
        world: &mut G::World<'_>,
    ) -> Result<ReloadReport, Error> {
        self.guarded(|Self { core, agents, program: current, .. }| {
            let old = std::mem::replace(current, program.clone());
            migrate(core, agents, &old, program, world)
        })
    }

    /// The snapshot's own tree, linked as far as it will, unless that is the crowd's.
    fn older_program(&self, snapshot: &Snapshot) -> Result<Option<Program<G>>, SnapshotError> {
        if snapshot.0.source == *self.program.tree().source() {
            return Ok(None);
        }
        Ok(Some(self.program.tasks().link_what_fits(&snapshot.0.source.load()?).0))
    }

    /// Moves an agent of an older tree here, from a crowd of its own that stands in for this one.
    fn adopt(
        &mut self,
        id: AgentId,
        mut alone: Core,
        older: &Program<G>,
        world: &mut G::World<'_>,
    ) -> ReloadReport {
        let core = &mut self.core;
        let migration = Migration::new(older.plan(), &core.plan);
        migration
            .shared_pairs()
            .for_each(|(old, new)| alone.shared[old] = core.shared[new].clone());

        let host = &mut older.host(&mut self.agents, 0, world);
        alone.resume(host);
        let report = alone.cut(&migration, host);
        alone.carry(&migration);

        core.reserve(id);
        core.blocks[id.block()].adopt(
            &core.plan,
            &mut alone.blocks[id.block()],
            id.lane(),
            core.now,
        );
        for (_, new) in migration.shared_pairs() {
            if !alone.shared[new].same(&core.shared[new]) {
                core.publish(
                    migration.new.shared[new],
                    alone.shared[new].clone(),
                    Writer::Agent(id),
                );
            }
        }
        core.worker.effects.outbox.absorb(&mut alone.worker.effects.outbox);
        report
    }
}

fn migrate<G: Game>(
    core: &mut Core,
    agents: &mut [Agents<G::Agent>],
    old: &Program<G>,
    new: &Program<G>,
    world: &mut G::World<'_>,
) -> ReloadReport {
    let migration = Migration::new(old.plan(), new.plan());
    let report = core.cut(&migration, &mut old.host(agents, 0, world));
    core.carry(&migration);
    for id in core.observed_ids() {
        core.report_state(id, |state| Happening::Reloaded {
            state,
            moved: migration.nodes.clone(),
        });
    }
    let host = &mut new.host(agents, 0, world);
    core.resume(host);
    core.settle(host);
    report
}

/// The report of a load that needed no matching.
fn unchanged(core: &Core, agents: usize) -> ReloadReport {
    let kept_vars = core.plan.tree.module().vars.iter().map(|var| var.name.clone()).collect();
    ReloadReport { kept: agents, kept_vars, ..ReloadReport::default() }
}
