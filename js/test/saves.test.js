import assert from "node:assert/strict";
import { test } from "node:test";
import { restartable, Tree } from "spinney";
import { crowdOf, settle } from "./help.js";

const TREE = `action count\nvar foe: entity\nvar roll = 0
  tree t { repeat { sequence { randomize(roll, 0, 1000); count; wait(1.5) } } }`;

class Count {
  state = { left: 3, foe: 5 };

  update(cx) {
    cx.agent.push([cx.get("roll"), this.state.left, this.state.foe]);
    return --this.state.left > 0 ? "running" : "success";
  }

  end(cx, ending) {
    cx.agent.push(ending);
  }

  save() {
    return this.state;
  }

  static load(state, { remap }) {
    return Object.assign(new Count(), { state: { ...state, foe: remap(state.foe) } });
  }
}

function inMidRun(count = Count, agents = 70) {
  const crowd = crowdOf(TREE, { actions: { count } }, { seed: 1 });
  for (let at = 0; at < agents; at++) crowd.spawn([]).set("foe", 5);
  crowd.tick(1);
  return crowd;
}

function future(crowd) {
  for (const agent of crowd) agent.data = [];
  for (let tick = 0; tick < 9; tick++) crowd.tick(1);
  return [...crowd].map((agent) => agent.data);
}

test("a restored crowd goes on exactly as it would have, and the old agents are dropped", () => {
  const crowd = inMidRun();
  const snapshot = crowd.save();
  const expected = structuredClone(future(crowd));
  const [old] = crowd;
  const report = crowd.restore(snapshot.buffer, () => []);
  assert.deepEqual([report.lost, report.startedAgain, old.isGone], [[], [], true]);
  assert.deepEqual(old.data, expected[0]);
  assert.deepEqual(crowd.save(), snapshot);
  assert.deepEqual(future(crowd), expected);
});

test("an agent moves to another crowd, with its entities remapped", () => {
  const [from, to] = [inMidRun(), inMidRun(Count, 2)];
  const [first] = from;
  const { agent } = to.spawnSaved(first.extract(), [], { remap: (entity) => entity + 100 });
  to.tick(1);
  assert.deepEqual([agent.slot, agent.get("foe"), agent.data[0].slice(1)], [2, 105, [2, 105]]);
  assert.deepEqual([first.isGone, first.data.length, from.size], [true, 1, 69]);
});

test("a load that fails leaves the crowd as it was", () => {
  const crowd = inMidRun();
  const [first] = crowd;
  const [snapshot, lone] = [crowd.save(), first.save()];
  const mistake = () => null.field;
  assert.throws(() => crowd.restore(snapshot.slice(0, 50), () => []), /cut short/);
  assert.throws(() => crowd.restore("text", () => []), /must be a Uint8Array/);
  assert.throws(() => crowd.restore(snapshot, (slot) => (slot < 9 ? [] : undefined)), /slot 9/);
  assert.throws(() => crowd.restore(snapshot, mistake), TypeError);
  assert.throws(() => crowd.restore(snapshot, () => [], { remap: mistake }), TypeError);
  assert.throws(() => crowd.restore(snapshot, () => [], { remap() {} }), /an entity or null/);
  assert.deepEqual(crowd.save(), snapshot);
  assert.throws(() => crowd.spawnSaved(lone, [], { remap() {} }), /an entity or null/);
  assert.deepEqual([first.isGone, crowd.size], [false, 70]);
  assert.deepEqual(future(crowd), future(inMidRun()));
});

test("state that would be lost is refused", () => {
  const never = () => new Promise(() => {});
  class Unsaved {
    update = () => "running";
  }
  assert.throws(() => inMidRun(Unsaved).save(), /`count`[\s\S]*static `load`/);
  assert.throws(() => inMidRun(async () => never()).save(), /`count`[\s\S]*`restartable`/);
  assert.throws(() => inMidRun(never).save(), /`count` gave a promise/);
  for (const state of [{ seen: new Set() }, { best: Number.POSITIVE_INFINITY }, [undefined]]) {
    class Odd extends Count {
      save = () => state;
    }
    assert.throws(() => inMidRun(Odd).save(), /which JSON can't hold/);
  }
});

test("a restartable action starts again, and its old run's signal fires", async () => {
  const signals = [];
  const count = restartable(async (cx) => {
    for (signals.push(cx.signal); ; ) await cx.nextTick();
  });
  const crowd = inMidRun(count, 1);
  assert.deepEqual(crowd.restore(crowd.save(), () => []).startedAgain, ["count"]);
  await settle();
  crowd.tick(1);
  assert.deepEqual(
    signals.map((signal) => signal.aborted),
    [true, false],
  );
});

test("a class is told the version of its state, and a newer one is refused", () => {
  class Newer extends Count {
    static version = 2;
    static load = (state, { version }) => (version === 2 ? Count.load(state, {}) : undefined);
  }
  const report = inMidRun(Newer).restore(inMidRun().save(), () => []);
  assert.deepEqual(report.startedAgain, ["count"]);
  assert.throws(() => inMidRun().restore(inMidRun(Newer).save(), () => []), /has version 2/);
});

test("a reload keeps a running action, and one that doesn't link changes nothing", () => {
  const crowd = inMidRun();
  const [first] = crowd;
  assert.throws(() => crowd.reload(Tree.fromText("action b\ntree t { b }")), /no action `b`/);
  const edited = Tree.fromText(TREE.replace("var foe: entity", "").replace("1.5", "9"));
  assert.deepEqual(crowd.reload(edited).droppedVariables, ["foe"]);
  crowd.tick(1);
  assert.deepEqual([first.data[1][1], crowd.tree], [2, edited]);
  crowd.reload(Tree.fromText("tree t { idle }"));
  assert.equal(first.data.at(-1), "aborted");
});

test("an older tree's clean-up runs for an agent as it is loaded", () => {
  const tidy = (cx) => {
    cx.agent.push(cx.get("old"));
    cx.set("old", 2);
    cx.send(cx.self, "e");
    return "success";
  };
  const old = "action tidy\nevent e\nvar old = 1\ntree t { sequence { defer { tidy }; idle } }";
  const before = crowdOf(old, { actions: { tidy } });
  const saved = before.spawn([]);
  before.tick(1);
  const after = crowdOf("action tidy\ntree t { wait(1) }", { actions: { tidy } });
  after.spawn([]);
  assert.deepEqual(after.spawnSaved(saved.save(), []).agent.data, [1]);
  after.tick(1);
});
