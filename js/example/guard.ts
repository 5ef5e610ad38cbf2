// The tasks that guard.bt declares: functions, a class and an async function.

import type { ActContext, Status } from "spinney";
import type { Schema, Tasks } from "./guard.g.js";
import { bearing, type Guard, move, type Yard } from "./world.js";

class Chase {
  /** In seconds. */
  breath = 2;

  update({ agent, world, dt }: ActContext<Guard, Yard, Schema>, speed: number): Status {
    agent.facing = bearing(agent, world.thief);
    move(agent, world.thief, speed * dt);
    this.breath -= dt;
    return this.breath > 0 ? "running" : "failure";
  }
}

export const tasks: Tasks<Guard, Yard> = {
  conditions: {
    sees_thief: (cx) => cx.world.isLit(cx.agent),
  },
  queries: {
    thief_position: (cx) => cx.world.thief,
  },
  actions: {
    walk_to({ agent, dt }, spot, speed) {
      agent.facing = bearing(agent, spot);
      return move(agent, spot, speed * dt) ? "success" : "running";
    },
    chase: Chase,
    // If the thief is seen meanwhile, `nextTick` rejects, which ends the loops.
    async look_around(cx) {
      for (const speed of [3, -3, -3, 3]) {
        for (let left = 0.5; left > 0; left -= cx.dt) {
          await cx.nextTick();
          cx.agent.facing += speed * cx.dt;
        }
      }
    },
  },
};
