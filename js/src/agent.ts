import { Owner } from "../wasm/spinney.js";
import { nameOf } from "./blocks.js";
import { seedOf, text, wholeNumber } from "./checks.js";
import { type Host, slotOf } from "./host.js";
import type { AgentStatus, Entity, EventName, Schema, Variable } from "./types.js";
import { decode, encode } from "./wire.js";

/** One agent of a crowd. Once it is gone, only `data`, `slot` and `isGone` can be used. */
export class Agent<A, S extends Schema = Schema> {
  /** What it was spawned with. Its tasks see this as `cx.agent`. */
  data: A;
  /** Its place in its crowd, which a restore keeps, and the number that recordings show. */
  readonly slot: number;
  readonly #host: Host;
  #id: bigint;

  /** @internal An `id` of 0 is for one that is still being loaded. */
  constructor(host: Host, id: bigint, data: A) {
    this.#host = host;
    this.#id = id;
    this.slot = slotOf(id);
    this.data = data;
  }

  /** @internal */
  get host(): Host {
    return this.#host;
  }

  /** @internal */
  get id(): bigint {
    if (this.isGone) throw new Error(`agent ${this.slot} is gone`);
    return this.#id;
  }

  /** @internal */
  arrived(id: bigint): void {
    this.#id = id;
    Object.assign(this, { slot: slotOf(id) });
  }

  /** Whether it was despawned, or replaced by a restore. */
  get isGone(): boolean {
    const self = this as unknown;
    return this.#host.agents[this.slot] !== self && this.#host.load?.arriving !== self;
  }

  get status(): AgentStatus {
    return nameOf(this.#host.engine.status(this.id));
  }

  /** Its clock, in seconds. */
  get time(): number {
    return this.#host.engine.time(this.id);
  }

  /** What `me()` reads, and `send_to` goes by. */
  get entity(): Entity | null {
    return decode(this.#host.engine.entity(this.id));
  }

  set entity(entity: Entity | null) {
    this.#host.engine.setEntity(this.id, encode([entity]));
  }

  /** Its squad, which is 0 at first. */
  get group(): number {
    return this.#host.engine.group(this.id) >>> 0;
  }

  set group(group: number) {
    this.#host.engine.setGroup(this.id, wholeNumber("a group", group));
  }

  /** While it is paused its clock stands still, no task of its is called, and its events wait. */
  get paused(): boolean {
    return this.#host.engine.isPaused(this.id);
  }

  set paused(paused: boolean) {
    this.#host.engine.setPaused(this.id, Boolean(paused));
  }

  /** It ticks once in this many of the crowd's ticks, with a `dt` that spans them all. */
  get interval(): number {
    return this.#host.engine.interval(this.id) >>> 0;
  }

  set interval(ticks: number) {
    this.#host.engine.setInterval(this.id, wholeNumber("an interval", ticks));
  }

  /** Reads a file-level variable. */
  get<K extends Variable<S>>(name: K): S["variables"][K] {
    return this.#host.get(Owner.Agent, this.id, name);
  }

  /** Writes a file-level variable, or overrides a setting. */
  set<K extends Variable<S>>(name: K, value: S["variables"][K]): void {
    this.#host.set(Owner.Agent, this.id, name, value);
  }

  /** Has a setting follow its tree again. */
  clearOverride(name: Variable<S>): void {
    this.#host.engine.clearOverride(this.id, text("a setting's name", name));
  }

  /** Sends it an event, for its next tick. */
  send<K extends EventName<S>>(event: K, ...fields: S["events"][K]): void {
    this.#host.engine.send(this.id, text("an event's name", event), encode(fields));
  }

  /** Reseeds its random generator. */
  seed(seed: number | bigint): void {
    this.#host.engine.seed(this.id, seedOf(seed));
  }

  /** Starts or stops recording it, with its crowd's recorder. */
  record(on = true): void {
    this.#host.engine.setRecorded(this.id, on);
  }

  /** Aborts its root. Its ticks then do nothing until it is restarted. */
  stop(): void {
    this.#host.enter((engine) => engine.stop(this.#host, this.id));
    this.#host.throwErrors();
  }

  /** Aborts its root, and has its next tick start that again. It keeps its variables. */
  restart(): void {
    this.#host.enter((engine) => engine.restart(this.#host, this.id));
    this.#host.throwErrors();
  }

  /** Aborts it, and removes it. */
  despawn(): void {
    this.#host.enter((engine) => engine.despawn(this.#host, this.id));
    this.#host.agents[this.slot] = undefined;
    this.#host.throwErrors();
  }

  /** A snapshot of it alone, for `spawnSaved`. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#host.save(this as Agent<unknown>) as Uint8Array<ArrayBuffer>;
  }

  /** Saves it and removes it, with its defers still armed, so that it can go on elsewhere. */
  extract(): Uint8Array<ArrayBuffer> {
    return this.#host.enterDropping((engine) => {
      const snapshot = engine.extract(this.#host, this.id);
      this.#host.agents[this.slot] = undefined;
      return snapshot as Uint8Array<ArrayBuffer>;
    });
  }
}
