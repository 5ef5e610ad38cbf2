import assert from "node:assert/strict";
import { test } from "node:test";
import { crowdOf } from "./help.js";

test("linking lists what is missing or of another kind", () => {
  const tasks = { actions: { evade() {}, near() {} } };
  const link = () =>
    crowdOf("condition near\naction evad\ntree t { sequence { near; evad } }", tasks);
  assert.throws(link, /the game's is an action[\s\S]*the game has `evade`/);
  assert.throws(() => crowdOf("tree t { idle }", { evade() {} }), /`evade` must be inside/);
  assert.throws(() => crowdOf("tree t { idle }", { actions: { a: 1 } }), /`a` must be a function/);
});

test("an exception comes out of the tick, which is finished for all", () => {
  const mistake = new RangeError("odd");
  const log = [];
  const crowd = crowdOf(
    `action work\nvar cleaned = false
     tree t { sequence { defer { set cleaned = true }; work } }`,
    {
      actions: {
        work: class {
          update(cx) {
            if (cx.agent % 2 === 1) throw mistake;
            return "running";
          }
          end = (cx, ending) => log.push(`${cx.agent} ${ending}`);
          static load = () => undefined;
          save = () => 0;
        },
      },
    },
  );
  const agents = Array.from({ length: 200 }, (_, at) => crowd.spawn(at));
  assert.throws(
    () => crowd.tick(1),
    (error) => error === mistake,
  );
  for (const agent of agents) {
    const isOdd = agent.data % 2 === 1;
    assert.deepEqual([agent.status, agent.get("cleaned")], [isOdd ? "failure" : "running", isOdd]);
  }
  assert.deepEqual(
    log,
    crowd.takeEnded().map((agent) => `${agent.data} failure`),
  );
  assert.equal(log.length, 100);
  crowd.tick(1);
  assert.ok(crowd.save().length > 0);
});

test("whatever throws, each different error is told", () => {
  const fail = (what) => () => {
    throw what;
  };
  const overflow = () => overflow() + 1;
  const crowd = crowdOf(
    `condition c\ncondition later\nquery q -> float\naction a\naction b\naction e\naction deep\naction mute
     tree t { selector { c; later; if q() > 0; a; b; e; deep; mute; log(1) } }`,
    {
      conditions: { c: fail("c"), later: async () => true },
      queries: { q: fail(Object.create(null)) },
      actions: {
        a: fail(undefined),
        b: class {
          field = fail("constructor")();
          end = assert.fail;
        },
        e: class {
          update = () => "failure";
          end = fail("end");
        },
        deep: overflow,
        mute() {},
      },
    },
    { onLog: fail("log") },
  );
  const agent = crowd.spawn();
  assert.throws(
    () => crowd.tick(1),
    (error) => {
      assert.match(
        error.message,
        /`later` gave a promise[\s\S]*`mute` must give "running", .* undefined/,
      );
      return error instanceof AggregateError && error.errors.length === 9;
    },
  );
  assert.equal(agent.status, "success");
});

test("a task can't call its own crowd, but can call another", () => {
  const other = crowdOf("action a\ntree t { a }", { actions: { a: () => "success" } });
  const inner = other.spawn();
  const crowd = crowdOf("condition c\naction a\nvar n = 0\ntree t { sequence { c; a } }", {
    conditions: {
      c(cx) {
        assert.throws(() => cx.set("n", 1), /can only look/);
        assert.throws(() => cx.signal, /can only look/);
        return true;
      },
    },
    actions: {
      a(cx) {
        for (const call of [() => crowd.tick(1), () => crowd.spawn(), () => crowd.free()]) {
          assert.throws(call, /can't call its own crowd/);
        }
        assert.throws(() => cx.despawn(inner), /another crowd/);
        other.tick(1);
        cx.agent.cx = cx;
        return "success";
      },
    },
  });
  const agent = crowd.spawn({});
  crowd.tick(1);
  assert.deepEqual([agent.status, inner.status], ["success", "success"]);
  assert.throws(() => agent.data.cx.get("n"), /was given to `a`, which is over/);
});

test("an action reads its clock, talks to others and despawns", () => {
  const gone = [];
  const crowd = crowdOf(
    `event hello(n: int)\naction talk\nsetting talks = false\nvar n = 0\nshared var last = 0
     tree t { selector { sequence { if talks; talk }; repeat { sequence { received(hello, n); log(n) } } } }`,
    {
      actions: {
        talk(cx) {
          assert.deepEqual(
            [cx.starting, cx.dt, cx.time, cx.entity, cx.group],
            [true, 0.5, 0.5, 4, 9],
          );
          cx.send(cx.world.friend, "hello", 1);
          cx.broadcast("hello", 2);
          cx.sendTo(77, "hello", 3);
          cx.set("last", 8);
          cx.despawn();
          return "running";
        },
      },
    },
    {
      onLog: (agent, [n]) => agent.data.push(n),
      onDespawn: (agent) => gone.push(agent),
      world: {},
    },
  );
  const [talker, friend, other] = [[], [], []].map((heard) => crowd.spawn(heard));
  crowd.world.friend = friend;
  Object.assign(talker, { entity: 4, group: 9 }).set("talks", true);
  for (let tick = 0; tick < 3; tick++) crowd.tick(0.5);
  assert.deepEqual([friend.data, other.data, crowd.getShared("last")], [[1, 2], [2], 8]);
  assert.deepEqual(crowd.takeOutgoing(), [{ to: 77, event: "hello", fields: [3] }]);
  assert.ok(gone.length === 1 && gone[0] === talker && talker.isGone);
  assert.equal(crowd.spawn().slot, talker.slot);
  assert.throws(() => talker.status, /agent 0 is gone/);
});

test("agents pause, take turns, stop and restart", () => {
  const crowd = crowdOf("action a\ntree t { a }", {
    actions: { a: (cx) => (cx.agent.push(cx.dt) ? "running" : "failure") },
  });
  const [paused, slow, stopped] = [[], [], []].map((times) => crowd.spawn(times));
  paused.paused = true;
  slow.interval = 2;
  stopped.stop();
  for (let tick = 0; tick < 6; tick++) crowd.tick(1);
  assert.deepEqual([paused.data, paused.status, slow.data.at(-1)], [[], "idle", 2]);
  assert.deepEqual([stopped.data, stopped.status], [[], "aborted"]);
  stopped.restart();
  crowd.tick(1);
  assert.deepEqual([stopped.data, crowd.ticks, crowd.size], [[1], 7, 3]);
});

test("memory that grows in the middle of a block loses no argument", () => {
  const crowd = crowdOf('action a(n: int)\nvar n = 0\nvar text = ""\ntree t { a(n) }', {
    actions: {
      a(cx, n) {
        cx.set("text", "x".repeat(1_000_000));
        return n === cx.agent ? "success" : "failure";
      },
    },
  });
  for (let at = 0; at < 64; at++) crowd.spawn(at).set("n", at);
  crowd.tick(1);
  assert.ok([...crowd].every((agent) => agent.status === "success"));
});
