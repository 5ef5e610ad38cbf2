import type { ActContext, LookContext } from "./context.js";

/** A `vec2`. Any object with these numbers will do. */
export interface Vec2 {
  x: number;
  y: number;
}

/** A `vec3`. Any object with these numbers will do. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** The game's handle for a thing: a whole number from 0. A tree's `none` is `null`. */
export type Entity = number;

/** What an update of an action gives. */
export type Status = "running" | "success" | "failure";

/** Why an action ended. */
export type Ending = "success" | "failure" | "aborted";

/** How an agent's root stands. It is `idle` until its first tick. */
export type AgentStatus = "idle" | "running" | Ending;

/** An `out` parameter. Assign to `value`. */
export interface Out<T> {
  value: T;
}

// biome-ignore lint/suspicious/noExplicitAny: only the tree knows the types, until they are generated.
type Untyped = any;

/** The types of a tree's variables and events. `spinney generate --lang typescript` writes one. */
export interface Schema {
  variables: Record<string, Untyped>;
  events: Record<string, Untyped[]>;
}

/** The name of a variable. */
export type Variable<S extends Schema> = keyof S["variables"] & string;

/** The name of an event. */
export type EventName<S extends Schema> = keyof S["events"] & string;

/** It holds if it gives anything truthy. It must only look. */
export type Condition<
  A,
  W = undefined,
  Args extends unknown[] = Untyped[],
  S extends Schema = Schema,
> = (cx: LookContext<A, W, S>, ...args: Args) => unknown;

/** It gives a value of the declared type, and must only look. */
export type Query<
  A,
  W = undefined,
  Args extends unknown[] = Untyped[],
  T = unknown,
  S extends Schema = Schema,
> = (cx: LookContext<A, W, S>, ...args: Args) => T;

/** Is called on each tick until it ends, or once if it gives a promise. */
export type ActionFunction<A, W, Args extends unknown[], S extends Schema> = (
  cx: ActContext<A, W, S>,
  ...args: Args
  // biome-ignore lint/suspicious/noConfusingVoidType: an async function may end without a `return`.
) => Status | PromiseLike<"success" | "failure" | void>;

/** One run of an action that is a class. */
export interface ActionRun<
  A,
  W = undefined,
  Args extends unknown[] = Untyped[],
  S extends Schema = Schema,
> {
  /** Called on each tick, the first included. */
  update: (cx: ActContext<A, W, S>, ...args: Args) => Status;
  /** Called once for each start. */
  end?: (cx: ActContext<A, W, S>, ending: Ending, ...args: Args) => void;
  /** Gives the state for a snapshot, as plain JSON data. */
  save?: () => unknown;
}

/** What a class's `load` is told about the snapshot. */
export interface Loading {
  /** The class's `version` when the state was saved. */
  version: number;
  /** Pass each entity in the state through this. */
  remap(entity: Entity): Entity | null;
}

/** An action with state. Each start constructs it. */
export interface ActionClass<A, W, Args extends unknown[], S extends Schema> {
  new (cx: ActContext<A, W, S>, ...args: Args): ActionRun<A, W, Args, S>;
  /** Undoes `save`. With `undefined`, the action starts again. */
  load?(state: Untyped, loading: Loading): ActionRun<A, W, Args, S> | undefined;
  /** Raise this when what `save` gives changes. It is 0 if left out. */
  version?: number;
}

/** What `restartable` gives. */
export interface Restartable<T> {
  readonly restartable: T;
}

/** A function, an async function or a class. */
export type Action<
  A,
  W = undefined,
  Args extends unknown[] = Untyped[],
  S extends Schema = Schema,
> =
  | ActionFunction<A, W, Args, S>
  | ActionClass<A, W, Args, S>
  | Restartable<ActionFunction<A, W, Args, S> | ActionClass<A, W, Args, S>>;

/** A game's tasks, by the names that trees declare. `A` is an agent's data, and `W` the world. */
export interface Tasks<A, W = undefined, S extends Schema = Schema> {
  conditions?: Record<string, Condition<A, W, Untyped[], S>>;
  queries?: Record<string, Query<A, W, Untyped[], unknown, S>>;
  actions?: Record<string, Action<A, W, Untyped[], S>>;
  /** Never set. It lets a crowd infer its types from its tasks. */
  readonly types?: Types<A, W, S>;
}

/** Only for the compiler. */
export interface Types<A, W, S> {
  agent: A;
  world: W;
  schema: S;
}

/** What a reload or a load kept. */
export interface Report {
  /** All of it, in one line. */
  summary: string;
  /** The variables that changed type, and have their initial values again. */
  resetVariables: string[];
  /** The variables that the tree no longer has. */
  droppedVariables: string[];
  /** The running actions that start again on the next tick. */
  startedAgain: string[];
  /** Whatever else could not be carried over. */
  lost: string[];
}

export interface LoadOptions {
  /** Gives today's handle for each entity in the snapshot. */
  remap?(entity: Entity): Entity | null;
}
