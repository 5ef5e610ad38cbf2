import * as wasm from "../wasm/spinney.js";
import { Agent } from "./agent.js";
import { type Bytes, bytesOf, refuse, seedOf, text, wholeNumber } from "./checks.js";
import { Host, type Load } from "./host.js";
import { Recorder } from "./recorder.js";
import { register } from "./registry.js";
import { engineOf, type Tree } from "./tree.js";
import type { Entity, EventName, LoadOptions, Report, Schema, Tasks, Variable } from "./types.js";
import { encode, Reader } from "./wire.js";

export interface CrowdOptions<A, W = undefined, S extends Schema = Schema> {
  /** What tasks see as `cx.world`. */
  world?: W;
  /** Without one, crowds roll other dice than each other, and the same in each run of a program. */
  seed?: number | bigint;
  /** Is given the values of each `log` node. Without it, they go to the console. */
  onLog?(agent: Agent<A, S>, values: unknown[]): void;
  /** Is told of each agent that a task despawned, once the tick is over. */
  onDespawn?(agent: Agent<A, S>): void;
}

/** An event for an entity that no agent of the crowd has. */
export interface OutgoingEvent {
  to: Entity;
  event: string;
  fields: unknown[];
}

type Options<A, W, S extends Schema> = undefined extends W
  ? [options?: CrowdOptions<A, W, S>]
  : [options: CrowdOptions<A, W, S> & { world: W }];

/** Agents that run one tree and tick together. It iterates over them by rising slot. */
export class Crowd<A = unknown, W = undefined, S extends Schema = Schema> {
  readonly #host: Host;
  #tree: Tree;

  /** The error lists every task that the tree uses and `tasks` lacks. */
  constructor(tree: Tree, tasks: Tasks<A, W, S>, ...[options]: NoInfer<Options<A, W, S>>) {
    const given = (options ?? {}) as CrowdOptions<unknown, unknown>;
    const seed = given.seed === undefined ? undefined : seedOf(given.seed);
    const loaded = engineOf(tree);
    const [list, engine] = register(tasks as Tasks<unknown, unknown>);
    this.#host = new Host(new wasm.Crowd(engine, loaded, seed), list, given);
    this.#tree = tree;
  }

  get tree(): Tree {
    return this.#tree;
  }

  /** What tasks see as `cx.world`. */
  get world(): W {
    return this.#host.world as W;
  }

  set world(world: W) {
    this.#host.world = world;
  }

  /** How many agents there are. */
  get size(): number {
    return this.#host.engine.size();
  }

  /** How many ticks it has made. */
  get ticks(): number {
    return this.#host.engine.ticks();
  }

  [Symbol.iterator](): IterableIterator<Agent<A, S>> {
    return (this.#host.agents.filter((agent) => agent !== undefined) as Agent<A, S>[]).values();
  }

  /** Adds an agent, whose next tick starts the root. */
  spawn(data: A): Agent<A, S> {
    const agent = new Agent<A, S>(this.#host, this.#host.engine.spawn(), data);
    this.#host.agents[agent.slot] = agent as Agent<unknown>;
    return agent;
  }

  /**
   * Ticks every agent whose turn it is, `dt` seconds on. If tasks throw, the tick is finished first,
   * and then throws that exception, or an `AggregateError` if there are different ones.
   */
  tick(dt: number): void {
    if (typeof dt !== "number") refuse("`dt`", "a number of seconds", dt);
    this.#host.enter((engine) => engine.tick(this.#host, dt));
    this.#host.throwErrors();
  }

  /** Aborts every agent, and removes it. */
  despawnAll(): void {
    this.#host.enter((engine) => engine.despawnAll(this.#host));
    this.#host.agents = [];
    this.#host.throwErrors();
  }

  /** Takes the agents whose roots have ended or were stopped since the last call. */
  takeEnded(): Agent<A, S>[] {
    return this.#agentsAt(this.#host.engine.takeEnded());
  }

  /** The agents that have this entity. There is seldom more than one. */
  agentsWith(entity: Entity): Agent<A, S>[] {
    return this.#agentsAt(this.#host.engine.agentsWith(encode([entity])));
  }

  #agentsAt(slots: Uint32Array): Agent<A, S>[] {
    return Array.from(slots, (slot) => this.#host.agentAt(slot) as Agent<A, S>);
  }

  /** Reads a `shared var`. */
  getShared<K extends Variable<S>>(name: K): S["variables"][K] {
    return this.#host.get(wasm.Owner.Crowd, 0n, name);
  }

  /** Writes a `shared var`. */
  setShared<K extends Variable<S>>(name: K, value: S["variables"][K]): void {
    this.#host.set(wasm.Owner.Crowd, 0n, name, value);
  }

  /** Reads a `group var`. */
  getOfGroup<K extends Variable<S>>(group: number, name: K): S["variables"][K] {
    return this.#host.get(wasm.Owner.Group, BigInt(wholeNumber("a group", group)), name);
  }

  /** Writes a `group var`. The group must have an agent. */
  setOfGroup<K extends Variable<S>>(group: number, name: K, value: S["variables"][K]): void {
    this.#host.set(wasm.Owner.Group, BigInt(wholeNumber("a group", group)), name, value);
  }

  /** Sends every agent an event, for its next tick. */
  broadcast<K extends EventName<S>>(event: K, ...fields: S["events"][K]): void {
    this.#host.engine.send(undefined, text("an event's name", event), encode(fields));
  }

  /** Takes the events that were sent to entities outside the crowd, oldest first. */
  takeOutgoing(): OutgoingEvent[] {
    const reader = new Reader(this.#host.engine.takeOutgoing());
    const events: OutgoingEvent[] = [];
    while (!reader.isDone) {
      events.push({ to: reader.value(), event: reader.value(), fields: reader.value() });
    }
    return events;
  }

  /** Moves the agents to an edited tree. If that doesn't link, the crowd is as it was. */
  reload(tree: Tree): Report {
    const report = this.#host.enterDropping((engine) => engine.reload(this.#host, engineOf(tree)));
    this.#tree = tree;
    return readReport(new Reader(report));
  }

  /** A snapshot of every agent and the shared variables. The agents' data is not in it. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#host.save() as Uint8Array<ArrayBuffer>;
  }

  /**
   * Replaces every agent with the saved ones, whose data `data` gives. Load the world first: the
   * agents that were here are dropped without their ends or defers. On an error, nothing changes.
   */
  restore(snapshot: Bytes, data: (slot: number) => A, options: LoadOptions = {}): Report {
    const host = this.#host;
    const bytes = bytesOf("a snapshot", snapshot);
    if (typeof data !== "function") refuse("`data`", "a function that is given a slot", data);
    const report = this.#load({ data, remap: options.remap }, (engine) => {
      const before = host.agents;
      host.agents = [];
      try {
        return engine.restore(host, bytes);
      } catch (error) {
        host.agents = before;
        throw error;
      }
    });
    return readReport(new Reader(report));
  }

  /** Adds an agent that was saved alone. On an error, the crowd has the agents that it had. */
  spawnSaved(
    snapshot: Bytes,
    data: A,
    options: LoadOptions = {},
  ): { agent: Agent<A, S>; report: Report } {
    const host = this.#host;
    const bytes = bytesOf("a snapshot", snapshot);
    const agent = new Agent<A, S>(host, 0n, data);
    const load: Load = { arriving: agent as Agent<unknown>, remap: options.remap };
    return this.#load(load, (engine) => {
      const reader = new Reader(engine.spawnSaved(host, bytes));
      const id = reader.big();
      agent.arrived(id);
      // An older tree's clean-up may have despawned it.
      if (load.arriving) {
        if (load.failure) engine.discard(id);
        else host.agents[agent.slot] = load.arriving;
      }
      return { agent, report: readReport(reader) };
    });
  }

  #load<T>(load: Load, call: (engine: wasm.Crowd) => T): T {
    return this.#host.enterDropping((engine) => {
      this.#host.load = load;
      try {
        const result = call(engine);
        if (load.failure) throw load.failure.error;
        return result;
      } catch (error) {
        throw load.failure ? load.failure.error : error;
      } finally {
        this.#host.load = undefined;
      }
    });
  }

  /**
   * Records these agents, or else all, including those to come. It replaces any earlier recorder.
   * `name` is the crowd's in the recording, and is the tree's unless given.
   */
  record(recorder: Recorder, options: { name?: string; agents?: Agent<A, S>[] } = {}): void {
    if (!(recorder instanceof Recorder)) refuse("a recorder", "a `Recorder`", recorder);
    const { name = this.#tree.name, agents } = options;
    for (const agent of agents ?? []) this.#host.checkOwn(agent as Agent<unknown>);
    const ids = agents && BigUint64Array.from(agents, (agent) => agent.id);
    this.#host.engine.record(recorder.engine, text("a crowd's name", name), ids);
  }

  stopRecording(): void {
    this.#host.engine.stopRecording();
  }

  /**
   * Gives back its memory at once, as the garbage collector would in time, and aborts its actions'
   * signals. No end or defer runs: call `despawnAll` first for that.
   */
  free(): void {
    this.#host.free();
  }
}

function readReport(reader: Reader): Report {
  return {
    summary: reader.value(),
    resetVariables: reader.value(),
    droppedVariables: reader.value(),
    startedAgain: reader.value(),
    lost: reader.value(),
  };
}
