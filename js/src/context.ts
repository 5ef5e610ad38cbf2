// What a task is given for one agent.

import { Owner, Request } from "../wasm/spinney.js";
import type { Agent } from "./agent.js";
import { text } from "./checks.js";
import type { Host } from "./host.js";
import type { Task } from "./registry.js";
import { Run } from "./run.js";
import type { Entity, EventName, Schema, Variable } from "./types.js";
import { decode, encode, NO_BYTES } from "./wire.js";

/** What a condition or a query sees. It is good only during the call. */
export interface LookContext<A, W = undefined, S extends Schema = Schema> {
  /** What the agent was spawned with. */
  readonly agent: A;
  /** The crowd's `world`. */
  readonly world: W;
  /** The agent itself, for `send` and `despawn`. */
  readonly self: Agent<A, S>;
  /** The seconds since the agent's last tick; 0 in clean-up between ticks. */
  readonly dt: number;
  /** The agent's clock, in seconds. */
  readonly time: number;
  readonly entity: Entity | null;
  readonly group: number;
  /** Reads a file-level variable. */
  get<K extends Variable<S>>(name: K): S["variables"][K];
}

/** What an action works on. A class or an async function may keep it until the action ends. */
export interface ActContext<A, W = undefined, S extends Schema = Schema>
  extends LookContext<A, W, S> {
  /** Whether this is the action's first update. */
  readonly starting: boolean;
  /** Fires when the action is aborted, or dropped by a restore. */
  readonly signal: AbortSignal;
  /** Gives `dt` just after the action's next tick, or rejects if the action is aborted first. */
  nextTick(): Promise<number>;
  /** Writes a file-level variable, or overrides a setting. */
  set<K extends Variable<S>>(name: K, value: S["variables"][K]): void;
  /** Sends an event to an agent of this crowd. If it is gone, nothing happens. */
  send<K extends EventName<S>>(to: Agent<A, S>, event: K, ...fields: S["events"][K]): void;
  /** Sends an event as the node `send_to` does. */
  sendTo<K extends EventName<S>>(to: Entity | null, event: K, ...fields: S["events"][K]): void;
  /** Sends an event to every other agent of this crowd. */
  broadcast<K extends EventName<S>>(event: K, ...fields: S["events"][K]): void;
  /** Despawns an agent of this crowd, or this one, once the tick is over. */
  despawn(agent?: Agent<A, S>): void;
}

/** @internal */
export type Ask = (
  request: Request,
  member: number,
  agent: bigint,
  name: string,
  values: Uint8Array,
) => Uint8Array;

/** @internal One call of a task, for a block of agents. */
export interface Visit {
  host: Host;
  task: Task;
  /** Gone once the call is over. */
  ask: Ask | undefined;
}

/** @internal */
export class Context implements ActContext<unknown, unknown> {
  agent: unknown;
  starting = false;
  /** Made once the action needs something kept until its end. */
  run: Run | undefined = undefined;

  constructor(
    public visit: Visit,
    /** The agent's place in the visit's block. */
    public member: number,
    readonly self: Agent<unknown>,
    public dt: number,
  ) {
    this.agent = self.data;
  }

  get world(): unknown {
    return this.visit.host.world;
  }

  get time(): number {
    return this.#look(Request.Time, "", () => this.self.time);
  }

  get entity(): Entity | null {
    return this.#look(Request.Entity, "", () => this.self.entity);
  }

  get group(): number {
    return this.#look(Request.Group, "", () => this.self.group);
  }

  get(name: string): unknown {
    return this.#look(Request.Get, text("a variable's name", name), () => this.self.get(name));
  }

  get signal(): AbortSignal {
    return this.keep().signal;
  }

  nextTick(): Promise<number> {
    return this.keep().nextTick();
  }

  set(name: string, value: unknown): void {
    const { ask, host } = this.visit;
    text("a variable's name", name);
    if (ask) {
      ask(Request.Set, this.member, 0n, name, encode([value]));
    } else {
      this.#liveRun();
      host.set(Owner.Agent, this.self.id, name, value);
    }
  }

  send(to: Agent<unknown>, event: string, ...fields: unknown[]): void {
    this.#post(Request.Send, to, event, fields);
  }

  sendTo(to: Entity | null, event: string, ...fields: unknown[]): void {
    this.#post(Request.SendTo, this.self, event, [to, ...fields]);
  }

  broadcast(event: string, ...fields: unknown[]): void {
    this.#post(Request.Broadcast, this.self, event, fields);
  }

  despawn(agent: Agent<unknown> = this.self): void {
    this.#post(Request.Despawn, agent, "", []);
  }

  /** The action's run, which is made if need be. */
  keep(): Run {
    if (this.run) return this.run;
    const { ask, host, task } = this.visit;
    if (!ask) throw this.#stale();
    if (host.isLook(task)) throw new Error("a condition or a query can only look");
    this.run = new Run(host, task);
    this.run.cx = this;
    return this.run;
  }

  #stale(): Error {
    return new Error(`this \`cx\` was given to \`${this.visit.task.name}\`, which is over`);
  }

  /** Between its ticks, only an action that is still running may use its context. */
  #liveRun(): Run {
    if (this.run && !this.run.isOver) return this.run;
    this.run?.signal.throwIfAborted();
    throw this.#stale();
  }

  #look<T>(request: Request, name: string, betweenTicks: () => T): T {
    const { ask } = this.visit;
    if (ask) return decode(ask(request, this.member, 0n, name, NO_BYTES));
    this.#liveRun();
    return betweenTicks();
  }

  #post(request: Request, to: Agent<unknown>, name: string, values: unknown[]): void {
    const { ask, host } = this.visit;
    text("an event's name", name);
    host.checkOwn(to);
    const run = ask ? undefined : this.#liveRun();
    // After a restore, its id may name another agent.
    if (to.isGone) return;
    if (ask) ask(request, this.member, to.id, name, encode(values));
    else run?.posts.push({ request, to, name, values: encode(values).slice() });
  }
}
