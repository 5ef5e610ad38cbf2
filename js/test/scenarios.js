// The games of conformance/hosts/README.md, for Node and for browsers.

import { Crowd, Tree } from "spinney";

const ENEMY = 7;
const CAPTAIN = 99;

function trace({ agent, world }, line) {
  agent.trace += `${world.tick} ${line}\n`;
}

/** An action that counts its updates, and writes the trace. */
function traced(name, update) {
  return class {
    updates = 0;

    constructor(cx) {
      trace(cx, `start ${name}`);
    }

    update(cx, ...args) {
      trace(cx, `update ${name}`);
      return update(cx, ++this.updates, ...args);
    }

    end(cx, ending) {
      trace(cx, `end ${name} ${ending}`);
    }
  };
}

const allTraced = (actions) =>
  Object.fromEntries(Object.entries(actions).map(([name, it]) => [name, traced(name, it)]));
const until = (updates, last) => (updates === last ? "success" : "running");

const games = {
  near_grenade: {
    ticks: 12,
    agents: { near: { position: 0 }, far: { position: 20 } },
    tasks: {
      conditions: {
        near_grenade: ({ agent, world }, radius) =>
          world.tick >= 5 && Math.abs(agent.position + 2) < radius,
        can_see_enemy({ world }, enemy) {
          enemy.value = ENEMY;
          return world.tick >= 3 && world.tick < 10;
        },
      },
      actions: allTraced({
        evade_grenade(cx) {
          cx.agent.position += 4 * cx.dt;
          return "running";
        },
        attack: (_, updates, enemy) => (enemy === ENEMY ? until(updates, 3) : "failure"),
        patrol: () => "running",
      }),
    },
  },

  evaluator: {
    ticks: 8,
    agents: { free: { health: 100 }, cornered: { health: 70, isCornered: true } },
    tasks: {
      queries: { danger: (cx) => 100 - cx.agent.health },
      actions: allTraced({
        flee({ agent }, updates) {
          if (agent.isCornered) return "failure";
          agent.health += 10;
          return until(updates, 3);
        },
        fight({ agent }, updates) {
          agent.health -= 25;
          return until(updates, 2);
        },
      }),
    },
  },

  raid: {
    ticks: 14,
    agents: { first: {}, second: {} },
    tasks: {
      actions: {
        ...allTraced({
          strike: (_, updates) => until(updates, 3),
          sheathe: (_, updates) => until(updates, 2),
          run: () => "running",
        }),
        signal: (cx, order) => trace(cx, `signal ${order}`) ?? "success",
        bleed: (cx, damage) => trace(cx, `bleed ${damage}`) ?? "success",
      },
    },
    before(tick, crowd, [first, second]) {
      if (tick === 1) {
        for (const raider of crowd) {
          raider.entity = 10 + raider.slot;
          raider.set("captain", CAPTAIN);
          raider.set("patience", 1);
        }
        first.group = 1;
      } else if (tick === 2) {
        crowd.setOfGroup(1, "order", "attack");
      } else if (tick === 3) {
        second.group = 1;
        first.send("hit", 3);
        first.send("hit", 4);
      } else if (tick === 7) {
        second.clearOverride("patience");
        crowd.setOfGroup(1, "order", "retreat");
      }
    },
    after(crowd) {
      for (const { to, event, fields } of crowd.takeOutgoing()) {
        if (to !== CAPTAIN || event !== "report") continue;
        const [raider] = crowd.agentsWith(fields[0]);
        trace({ agent: raider.data, world: crowd.world }, `report ${fields[1]}`);
      }
    },
  },
};

/** Plays these scenarios from the folder at a URL, and gives the traces by their files' names. */
export async function play(folder, names) {
  const traces = {};
  for (const name of names) {
    const game = games[name];
    const world = { tick: 0 };
    const crowd = new Crowd(await Tree.load(new URL(`${name}.bt`, folder)), game.tasks, { world });
    const spawn = ([name, data]) => crowd.spawn({ ...data, name, trace: "" });
    const agents = Object.entries(game.agents).map(spawn);
    while (world.tick < game.ticks) {
      game.before?.(world.tick + 1, crowd, agents);
      world.tick++;
      crowd.tick(0.25);
      game.after?.(crowd);
    }
    crowd.despawnAll();
    for (const { data } of agents) traces[`${name}.${data.name}.trace`] = data.trace;
  }
  return traces;
}
