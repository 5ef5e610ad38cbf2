// Tells the engine what tasks a game has.

import * as wasm from "../wasm/spinney.js";
import { refuse, wholeNumber } from "./checks.js";
import type { ActionClass, Restartable, Schema, Tasks } from "./types.js";

/** Marks an action as safe to start again after a load, with no end for the run that was saved. */
export function restartable<const T>(action: T): Restartable<T> {
  return { restartable: action };
}

/** @internal */
export type AnyClass = ActionClass<unknown, unknown, unknown[], Schema>;

/** @internal */
export interface Task {
  name: string;
  kind: wasm.Kind;
  /** Not for a class. */
  call: (cx: object, ...args: unknown[]) => unknown;
  class: AnyClass | undefined;
}

/** @internal Gives the tasks by the numbers that the engine knows them by. */
export function register(tasks: Tasks<unknown, unknown>): [Task[], wasm.Tasks] {
  const { conditions = {}, queries = {}, actions = {}, ...others } = tasks;
  const [stray] = Object.keys(others);
  if (stray !== undefined) {
    throw new TypeError(`\`${stray}\` must be inside \`conditions\`, \`queries\` or \`actions\``);
  }
  const list = [
    ...Object.entries(conditions).map(([name, it]) => plain(name, wasm.Kind.Condition, it)),
    ...Object.entries(queries).map(([name, it]) => plain(name, wasm.Kind.Query, it)),
    ...Object.entries(actions).map(([name, it]) => action(name, it)),
  ];
  const engine = new wasm.Tasks();
  const names = new Set<string>();
  for (const { name, kind, class: type } of list) {
    if (names.has(name)) throw new TypeError(`there are two tasks named \`${name}\``);
    names.add(name);
    engine.add(name, kind, wholeNumber(`the \`version\` of \`${name}\``, type?.version ?? 0));
  }
  return [list, engine];
}

function plain(name: string, kind: wasm.Kind, call: unknown): Task {
  if (typeof call !== "function") refuse(`task \`${name}\``, "a function", call);
  return { name, kind, call: call as Task["call"], class: undefined };
}

function action(name: string, given: unknown): Task {
  const inner = (given as Partial<Restartable<unknown>> | undefined)?.restartable;
  const task = plain(name, wasm.Kind.Plain, inner ?? given);
  const { prototype } = task.call;
  // A class's `prototype` can't be assigned to. Its `update` may be a field, which isn't there.
  const isClass = Object.getOwnPropertyDescriptor(task.call, "prototype")?.writable === false;
  if (isClass || prototype?.update) task.class = task.call as unknown as AnyClass;

  const isSaved = task.class?.load !== undefined;
  if (prototype?.save && !isSaved && !inner) {
    throw new TypeError(`action \`${name}\` has \`save\`, so it needs a static \`load\` too`);
  }
  if (inner) task.kind = wasm.Kind.Restartable;
  else if (task.class) task.kind = isSaved ? wasm.Kind.Saved : wasm.Kind.Stateful;
  else if (task.call.constructor.name === "AsyncFunction") task.kind = wasm.Kind.Async;
  return task;
}
