// Never run. The type checker must refuse each line that is marked.

import { Crowd, restartable, type Tasks, type Tree } from "spinney";
import type * as generated from "../example/guard.g.js";
import { tasks } from "../example/guard.js";
import { type Guard, Yard } from "../example/world.js";

declare const tree: Tree;

const crowd = new Crowd(tree, tasks, { world: new Yard() });
const agent = crowd.spawn({ x: 0, y: 0, facing: 0 });
agent.set("mood", "wary");
agent.send("shout", { x: 1, y: 2 });

// @ts-expect-error: the world is missing.
new Crowd(tree, tasks);
// @ts-expect-error: not a guard.
crowd.spawn({ x: 0 });
// @ts-expect-error: no such variable.
agent.get("mod");
// @ts-expect-error: no such mood.
agent.set("mood", "glad");
// @ts-expect-error: a field is missing.
agent.send("shout");

export const actions: generated.Tasks<Guard, Yard>["actions"] = {
  // @ts-expect-error: a status is missing.
  walk_to() {},
  // @ts-expect-error: its speed is a number.
  chase: (_, speed: string) => (speed ? "running" : "failure"),
  look_around: restartable(async (cx) => {
    cx.agent.facing += await cx.nextTick();
    // @ts-expect-error: no such variable.
    cx.get("mod");
  }),
};

// Without generated types, only the game's own are checked.
const untyped: Tasks<{ health: number }> = {
  conditions: { hurt: (cx, below: number) => cx.agent.health < below + cx.get("margin") },
};
new Crowd(tree, untyped).spawn({ health: 1 }).send("anything", 1, "two");
// @ts-expect-error: not that data.
new Crowd(tree, untyped).spawn({});
