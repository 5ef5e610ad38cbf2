// What stands behind a crowd: it makes the calls into the engine, and answers the engine's own.
// `engine/src/host.rs` declares those. None of them may throw, unless it says so there.

import * as wasm from "../wasm/spinney.js";
import { Agent } from "./agent.js";
import { Block, runBlock } from "./blocks.js";
import { exactJson, refuse, text } from "./checks.js";
import type { Ask, Visit } from "./context.js";
import type { CrowdOptions } from "./crowd.js";
import type { Task } from "./registry.js";
import { Run, Runs } from "./run.js";
import type { Entity } from "./types.js";
import { decode, encode, Writer } from "./wire.js";

/** How many different errors wait for a call to throw them. */
const MOST_ERRORS = 64;

const SLOT_BITS = 0xffff_ffffn;

export function slotOf(id: bigint): number {
  return Number(id & SLOT_BITS);
}

/** The game's side of a load that is going on. */
export interface Load {
  remap: ((entity: Entity) => Entity | null) | undefined;
  /** For a whole crowd. */
  data?: (slot: number) => unknown;
  /** For one agent, whose id is known only afterwards. */
  arriving?: Agent<unknown>;
  /** What one of the functions above threw. */
  failure?: { error: unknown };
}

export class Host {
  world: unknown;
  agents: (Agent<unknown> | undefined)[] = [];
  readonly runs = new Runs();
  load: Load | undefined;
  #engine: wasm.Crowd | undefined;
  #isBusy = false;
  /** By their text, so that one mistake in a thousand agents is one error. */
  #errors = new Map<string, unknown>();
  /** Those that tasks have despawned during this call. */
  #left: Agent<unknown>[] = [];
  readonly #block = new Block();
  readonly #answers = new Writer();

  constructor(
    engine: wasm.Crowd,
    readonly tasks: Task[],
    readonly options: CrowdOptions<unknown, unknown>,
  ) {
    this.#engine = engine;
    this.world = options.world;
  }

  /** For a call that runs none of the game's code. */
  get engine(): wasm.Crowd {
    if (this.#isBusy) {
      throw new Error("a task can't call its own crowd or agents; use what its `cx` offers");
    }
    if (!this.#engine) throw new Error("this crowd has been freed");
    return this.#engine;
  }

  /** Makes a call that may run the game's code. What that throws is kept for `throwErrors`. */
  enter<T>(call: (engine: wasm.Crowd) => T): T {
    const { engine } = this;
    this.#isBusy = true;
    try {
      return call(engine);
    } finally {
      this.#isBusy = false;
    }
  }

  /** Like `enter`, for a call after which the engine may have let go of runs without ending them. */
  enterDropping<T>(call: (engine: wasm.Crowd) => T): T {
    const { engine } = this;
    try {
      return this.enter(call);
    } finally {
      this.#drop(Array.from(engine.takeDroppedRuns(), (key) => this.runs.get(key)));
      this.tellOfThoseThatLeft();
    }
  }

  #drop(runs: (Run | undefined)[]): void {
    // An abort's listeners may use the crowd, so all is in order before the first of them.
    for (const run of runs) run?.close();
    for (const run of runs) run?.abort();
  }

  free(): void {
    if (!this.#engine) return;
    this.engine.close();
    this.#engine = undefined;
    this.agents = [];
    this.#drop(this.runs.all());
  }

  report(error: unknown): void {
    if (this.#errors.size >= MOST_ERRORS) return;
    const key = messageOf(error);
    if (!this.#errors.has(key)) this.#errors.set(key, error);
  }

  attempt(call: () => unknown): void {
    try {
      call();
    } catch (error) {
      this.report(error);
    }
  }

  tellOfThoseThatLeft(): void {
    if (this.#left.length === 0) return;
    for (const agent of this.#left.splice(0)) this.attempt(() => this.options.onDespawn?.(agent));
  }

  throwErrors(): void {
    this.tellOfThoseThatLeft();
    if (this.#errors.size === 0) return;
    const errors = this.#errors;
    this.#errors = new Map();
    if (errors.size === 1) throw errors.values().next().value;
    throw new AggregateError(errors.values(), [...errors.keys()].join("\n"));
  }

  isLook(task: Task): boolean {
    return task.kind === wasm.Kind.Condition || task.kind === wasm.Kind.Query;
  }

  agentAt(slot: number): Agent<unknown> {
    return (this.agents[slot] ?? this.load?.arriving) as Agent<unknown>;
  }

  checkOwn(agent: Agent<unknown>): void {
    if (!(agent instanceof Agent)) refuse("an agent", "what `spawn` gave", agent);
    if (agent.host !== this) throw new Error("this agent belongs to another crowd");
  }

  get<T>(owner: wasm.Owner, which: bigint, name: string): T {
    return decode(this.engine.get(owner, which, text("a variable's name", name)));
  }

  set(owner: wasm.Owner, which: bigint, name: string, value: unknown): void {
    this.engine.set(owner, which, text("a variable's name", name), encode([value]));
  }

  /** Of all agents, or of one. */
  save(agent?: Agent<unknown>): Uint8Array {
    // The engine knows of async functions, but not of plain ones that give a promise.
    const isUnsavable = ({ task, promise, cx }: Run): boolean =>
      task.kind === wasm.Kind.Plain && promise !== undefined && (!agent || cx?.self === agent);
    const run = this.runs.all().find(isUnsavable);
    if (run) {
      const remedy = "wrap it in `restartable` if it is safe to start again";
      throw new Error(
        `action \`${run.task.name}\` gave a promise, which can't be saved: ${remedy}`,
      );
    }
    return this.enter((engine) => engine.save(this, agent?.id));
  }

  // The engine calls the rest.

  run(
    task: number,
    standing: wasm.Standing,
    params: number,
    words: Uint32Array,
    args: Uint8Array,
    ask: Ask,
  ): Uint8Array {
    const visit: Visit = { host: this, task: this.tasks[task] as Task, ask };
    runBlock(visit, this.#block.copy(standing, params, words, args), this.#answers);
    visit.ask = undefined;
    return this.#answers.take();
  }

  log(slot: number, bytes: Uint8Array): void {
    const values = decode<unknown[]>(bytes);
    const { onLog } = this.options;
    this.attempt(() => (onLog ? onLog(this.agentAt(slot), values) : console.log(...values)));
  }

  fault(message: string): void {
    this.report(new Error(message));
  }

  left(slot: number): void {
    const agent = this.agentAt(slot);
    this.#left.push(agent);
    this.agents[slot] = undefined;
    if (this.load?.arriving === agent) this.load.arriving = undefined;
  }

  arrive(id: bigint): boolean {
    const slot = slotOf(id);
    this.#loading((load) => {
      const data = load.data?.(slot);
      if (data === undefined)
        throw new Error(`the game gave no data for the agent in slot ${slot}`);
      this.agents[slot] = new Agent(this, id, data);
    });
    return !this.load?.failure;
  }

  remap(saved: bigint): bigint | undefined {
    if (!this.load?.remap) return saved;
    return this.#loading(({ remap }) => {
      const entity = remap?.((saved <= Number.MAX_SAFE_INTEGER ? Number(saved) : saved) as Entity);
      if (entity === null) return undefined;
      const fits =
        (typeof entity === "bigint" || Number.isSafeInteger(entity)) && Number(entity) >= 0;
      return fits
        ? BigInt(entity as Entity)
        : refuse("what `remap` gives", "an entity or null", entity);
    });
  }

  #loading<T>(call: (load: Load) => T): T | undefined {
    const load = this.load as Load;
    try {
      return load.failure ? undefined : call(load);
    } catch (error) {
      load.failure = { error };
      return undefined;
    }
  }

  saveRun(key: number): string {
    try {
      const instance = this.runs.get(key)?.instance;
      if (!instance?.save) throw new TypeError("its class has a static `load`, but no `save`");
      return exactJson(instance.save());
    } catch (error) {
      throw messageOf(error);
    }
  }

  loadRun(index: number, version: number, state: string): number {
    const task = this.tasks[index] as Task;
    const remap = this.load?.remap ?? ((entity: Entity): Entity => entity);
    try {
      const instance = task.class?.load?.(JSON.parse(state), { version, remap });
      if (instance === undefined) return 0;
      if (!instance?.update) refuse("what `load` gives", "an instance or undefined", instance);
      const run = new Run(this, task);
      run.instance = instance;
      return run.key;
    } catch (error) {
      throw messageOf(error);
    }
  }
}

/** Anything can be thrown, even what can't be made a string. */
export function messageOf(error: unknown): string {
  try {
    return error instanceof Error ? String(error.message) : String(error);
  } catch {
    return "an exception without a message";
  }
}
