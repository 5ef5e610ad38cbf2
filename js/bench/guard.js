// The `guard` workload of crates/bench, through this package and through mistreevous, in one run.
// It fails if the engines disagree. With `--quick` it makes one round, and only checks that.

import { BehaviourTree, State } from "mistreevous";
import { Crowd, init, Tree } from "spinney";

const AGENTS = 1000;
const TICKS = 300;
const ROUNDS = process.argv.includes("--quick") ? 1 : 9;

/** SplitMix64. @param {bigint} z */
function mix(z) {
  z = BigInt.asUintN(64, z + 0x9e3779b97f4a7c15n);
  z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
  z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
  return z ^ (z >> 31n);
}

/** @param {number} sum @param {number} number */
const fold = (sum, number) => (Math.imul(sum, 31) + number) | 0;

class Soldier {
  grenade = 0;
  health = 0;
  target = 0;
  noise = 0;
  ammo = 30;
  reloading = 0;
  sum = 0;

  /** @param {bigint} hash */
  sense(hash) {
    const bytes = Number(BigInt.asIntN(32, hash >> 8n));
    this.grenade = bytes & 255;
    this.health = (bytes >> 8) & 255;
    this.target = (bytes >> 16) & 255;
    this.noise = (bytes >> 24) & 255;
    return this;
  }

  nearGrenade() {
    return this.grenade < 16;
  }

  lowHealth() {
    return this.health < 32;
  }

  targetInRange() {
    return this.target < 96;
  }

  hasAmmo() {
    return this.ammo > 0;
  }

  heardNoise() {
    return this.noise < 64;
  }

  /** Each action is known by its number. @param {number} action */
  act(action) {
    this.sum = fold(this.sum, action);
    if (action === 3) this.ammo--;
    if (action === 4 && ++this.reloading === 10) {
      this.reloading = 0;
      this.ammo = 30;
    }
    return State.SUCCEEDED;
  }
}

await init();
const tree = await Tree.load(new URL("../../crates/bench/src/guard/guard.bt", import.meta.url));

/** @param {number} action @returns {import("spinney").Action<Soldier>} */
const running = (action) => (cx) => {
  cx.agent.act(action);
  return "running";
};

/** @type {import("spinney").Tasks<Soldier>} */
const tasks = {
  conditions: {
    near_grenade: (cx) => cx.agent.nearGrenade(),
    low_health: (cx) => cx.agent.lowHealth(),
    target_in_range: (cx) => cx.agent.targetInRange(),
    has_ammo: (cx) => cx.agent.hasAmmo(),
    heard_noise: (cx) => cx.agent.heardNoise(),
  },
  actions: {
    evade: running(1),
    flee: running(2),
    shoot: running(3),
    reload: running(4),
    investigate: running(5),
    patrol: running(6),
  },
};

// Its actions succeed at once, so that each step chooses anew. That needs none of its guards.
const MISTREEVOUS = `root { selector {
    sequence { condition [nearGrenade] action [act, 1] }
    sequence { condition [lowHealth] action [act, 2] }
    sequence {
        condition [targetInRange]
        selector { sequence { condition [hasAmmo] action [act, 3] } action [act, 4] }
    }
    sequence { condition [heardNoise] action [act, 5] }
    action [act, 6]
} }`;

/** Each gives its tick. @type {Record<string, (soldiers: Soldier[]) => () => void>} */
const engines = {
  spinney(soldiers) {
    const crowd = new Crowd(tree, tasks);
    for (const soldier of soldiers) crowd.spawn(soldier);
    return () => crowd.tick(1 / 64);
  },
  mistreevous(soldiers) {
    const trees = soldiers.map((it) => new BehaviourTree(MISTREEVOUS, /** @type {{}} */ (it)));
    return () => {
      for (const tree of trees) tree.step();
    };
  },
  "hand-written": (soldiers) => () => {
    for (const it of soldiers) {
      if (it.nearGrenade()) it.act(1);
      else if (it.lowHealth()) it.act(2);
      else if (it.targetInRange()) it.act(it.hasAmmo() ? 3 : 4);
      else it.act(it.heardNoise() ? 5 : 6);
    }
  },
};

/** For each tick, who senses something new, and what. */
const news = Array.from({ length: TICKS }, (_, tick) => {
  const hashOf = (/** @type {number} */ index) => mix((BigInt(tick + 1) << 32n) | BigInt(index));
  const all = Array.from({ length: AGENTS }, (_, index) => ({ index, hash: hashOf(index) }));
  return all.filter(({ hash }) => (hash & 31n) === 0n);
});

/** @param {number[]} numbers */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? Number.NaN;

/** @param {(soldiers: Soldier[]) => () => void} engine */
function race(engine) {
  const soldiers = Array.from({ length: AGENTS }, (_, at) => new Soldier().sense(mix(BigInt(at))));
  const tick = engine(soldiers);
  const times = news.map((heard) => {
    for (const { index, hash } of heard) soldiers[index]?.sense(hash);
    const start = performance.now();
    tick();
    return performance.now() - start;
  });
  const checksum = soldiers.reduce((sum, soldier) => fold(sum, soldier.sum), 0) >>> 0;
  return { nanoseconds: (median(times) * 1e6) / AGENTS, checksum: checksum.toString(16) };
}

// The engines take turns, so that a busy spell slows all alike.
const rounds = Array.from({ length: ROUNDS }, () => Object.values(engines).map(race));
const rows = Object.keys(engines).map((engine, at) => ({
  engine,
  nanoseconds: median(rounds.map((round) => round[at]?.nanoseconds ?? Number.NaN)),
  checksum: rounds[0]?.[at]?.checksum,
}));
for (const { engine, nanoseconds, checksum } of rows) {
  const ratio = (nanoseconds / (rows[0]?.nanoseconds ?? Number.NaN)).toFixed(2);
  console.log(`${engine}: ${nanoseconds.toFixed(0)} ns an agent, ${ratio}× Spinney's, ${checksum}`);
}
if (new Set(rounds.flat().map((result) => result.checksum)).size > 1) {
  throw new Error("the engines disagree");
}
