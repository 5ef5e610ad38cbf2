import assert from "node:assert/strict";
import { test } from "node:test";
import { crowdOf } from "./help.js";

const SAMPLES = {
  bool: [true, false],
  int: [-(2 ** 31), 2 ** 31 - 1],
  float: [0.5, -0, Number.NaN, Number.POSITIVE_INFINITY],
  string: ["", "\u{feff}é\0😀", "x".repeat(100_000)],
  vec2: [{ x: 1, y: -2 }],
  vec3: [{ x: 1, y: 2, z: 3 }],
  entity: [0, null, Number.MAX_SAFE_INTEGER, 2n ** 64n - 1n],
  Mood: ["angry"],
  "list<Mood>": [[], ["angry", "calm"]],
  "list<entity>": [[null, 3]],
};

for (const [type, samples] of Object.entries(SAMPLES)) {
  test(`a ${type} comes back whole by every way`, () => {
    const seen = [];
    const crowd = crowdOf(
      `enum Mood { calm, angry }
       event told(it: ${type})
       query echo(it: ${type}) -> ${type}
       condition gives(it: ${type}, out copy: ${type})
       action copies(it: ${type}, out copy: ${type})
       var a: ${type}\nvar b: ${type}\nvar c: ${type}\nvar d: ${type}
       tree t { repeat { sequence { received(told, a); gives(echo(a), b); copies(b, c); log(c) } } }`,
      {
        queries: { echo: (_, it) => it },
        conditions: { gives: (_, it, copy) => Object.assign(copy, { value: it }) },
        actions: {
          copies(cx, it, copy) {
            copy.value = it;
            cx.set("d", cx.get("b"));
            return "success";
          },
        },
      },
      { onLog: (_, values) => seen.push(...values) },
    );
    const agents = Array.from({ length: 70 }, () => crowd.spawn());
    for (const sample of samples) {
      crowd.broadcast("told", sample);
      crowd.tick(1);
      assert.deepEqual(seen.splice(0), Array(70).fill(sample));
      assert.deepEqual(agents[69].get("d"), sample);
      agents[0].set("a", sample);
      assert.deepEqual(agents[0].get("a"), sample);
    }
  });
}

test("a value that would be changed is refused, and its place is named", () => {
  const crowd = crowdOf(`enum Mood { calm, angry }
    event hit(damage: int)
    var n = 1\nvar x = 1.0\nvar on = true\nvar who: entity\nvar mood: Mood\nvar at: vec2\nvar ns: list<int>
    tree t { idle }`);
  const agent = crowd.spawn();
  const cyclic = [];
  cyclic.push(cyclic);
  for (const [name, value, message] of [
    ["n", 1.5, /variable `n` has type int, .* given 1.5/],
    ["n", 2 ** 31, /32 bits/],
    ["x", "1", /takes a number, but was given "1"/],
    ["x", undefined, /given undefined/],
    ["on", 1, /true or false/],
    ["who", -1, /from 0/],
    ["who", 2 ** 53, /from 0/],
    ["who", { id: 1 }, /given an object/],
    ["mood", "glad", /one of "calm", "angry"/],
    ["at", { x: 1, y: 2, z: 3 }, /takes { x, y }/],
    ["ns", cyclic, /an item of variable `ns`/],
    ["ns", Array(70_000).fill(1), /longer than the limit/],
    ["mod", "calm", /did you mean `mood`/],
    [undefined, 1, /name must be a string/],
  ]) {
    assert.throws(() => agent.set(name, value), message);
  }
  assert.throws(() => agent.send("hit", "3"), /`damage` of event `hit`/);
  assert.throws(() => agent.send("hit", 1, 2), /has 1 field/);
  assert.throws(() => agent.send("hot", 1), /did you mean `hit`/);
  assert.throws(() => Object.assign(agent, { group: -1 }), /a group must be a whole number/);
  assert.throws(() => crowd.tick(), /`dt` must be a number/);
  assert.equal(agent.get("n"), 1);
});

test("a task's answer of the wrong type comes out of the tick", () => {
  const crowd = crowdOf("query q -> int\nvar n = 5\ntree t { set n = q() }", {
    queries: { q() {} },
  });
  crowd.spawn();
  assert.throws(() => crowd.tick(1), /the answer of query `q` has type int, .* given undefined/);
});

test("a number in a tree is the nearest float, as on every other platform", () => {
  const nearest = {
    0.1: Math.fround(0.1),
    "2E+3": 2000,
    "16777217.0": 16777216,
    // Rounding to a double first would give the one below.
    "16777217.000000000000000001": 16777218,
    "3.4028235e38": 2 ** 128 - 2 ** 104,
    "1e-45": 2 ** -149,
    "1e-99999999999": 0,
  };
  for (const [written, value] of Object.entries(nearest)) {
    assert.equal(crowdOf(`shared var x = ${written}\ntree t { idle }`).getShared("x"), value);
  }
  for (const written of ["1e", "1_0", "1.5f", "3.5e38"]) {
    assert.throws(() => crowdOf(`var x = ${written}\ntree t { idle }`), /not a number|too large/);
  }
});
