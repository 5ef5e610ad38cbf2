import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { crowdOf, settle } from "./help.js";

const TREE = `event alarm\nevent done(n: int)\naction job(out result: int)\nvar n = 0\nvar m = 0
  tree t { selector { sequence(abort: lower) { received(alarm); idle }; job(n) } }`;

function start(job) {
  const crowd = crowdOf(TREE, { actions: { job } });
  const agent = crowd.spawn();
  const frame = async (dt = 1) => {
    crowd.tick(dt);
    await settle();
  };
  return { crowd, agent, frame };
}

test("an async action runs once, and ends on the tick after its promise", async () => {
  let signal;
  const { crowd, agent, frame } = start(async (cx, result) => {
    signal = cx.signal;
    const dt = await cx.nextTick();
    cx.set("m", cx.get("m") + dt);
    cx.sendTo(5, "done", cx.time);
    result.value = 42;
  });
  await frame();
  await frame(3);
  assert.deepEqual([agent.status, agent.get("m")], ["running", 3]);
  await frame();
  assert.deepEqual([agent.status, agent.get("n"), signal.aborted], ["success", 42, false]);
  assert.deepEqual(crowd.takeOutgoing(), [{ to: 5, event: "done", fields: [4] }]);
});

test("a plain function may give a promise, and that may fail", async () => {
  const { agent, frame } = start(() => Promise.resolve("failure"));
  await frame();
  await frame();
  assert.equal(agent.status, "failure");
});

test("an abort reaches it as a signal, within the tick, and is no error", async () => {
  for (const wait of [(cx) => cx.nextTick(), (cx) => setTimeout(1e6, 0, { signal: cx.signal })]) {
    const log = [];
    const { crowd, agent, frame } = start(async (cx) => {
      cx.signal.addEventListener("abort", () => cx.set("m", 7));
      try {
        for (;;) await wait(cx);
      } finally {
        log.push("unwound");
      }
    });
    await frame();
    agent.send("alarm");
    crowd.tick(1);
    assert.equal(agent.get("m"), 7);
    await frame();
    await frame();
    assert.deepEqual(log, ["unwound"]);
  }
});

test("one that ignores its abort can change nothing afterwards", async () => {
  let release;
  const { agent, frame } = start(async (cx, result) => {
    await new Promise((resolve) => {
      release = resolve;
    });
    result.value = 1;
    cx.set("m", 1);
  });
  await frame();
  agent.send("alarm");
  await frame();
  release();
  await frame();
  await frame();
  assert.deepEqual([agent.get("n"), agent.get("m")], [0, 0]);
});

test("a rejection fails the action, and comes out of the next tick", async () => {
  const { agent, frame } = start(async () => {
    throw new SyntaxError("late");
  });
  await frame();
  await assert.rejects(frame(), SyntaxError);
  assert.equal(agent.status, "failure");
});

test("a true mistake after an abort is not lost", async () => {
  const { agent, frame } = start((cx) => cx.nextTick().catch(() => null.field));
  await frame();
  agent.despawn();
  await settle();
  await assert.rejects(frame(), TypeError);
});

test("a paused agent's action waits, and freeing its crowd aborts it", async () => {
  let [ticks, signal] = [0];
  const { crowd, agent, frame } = start(async (cx) => {
    for (signal = cx.signal; ; ticks++) await cx.nextTick();
  });
  await frame();
  await frame();
  agent.paused = true;
  await frame();
  crowd.free();
  assert.deepEqual([ticks, signal.aborted], [1, true]);
  assert.throws(() => crowd.tick(1), /has been freed/);
});
