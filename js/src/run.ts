// What is kept for an action from its start to its end. A plain function needs none.

import type { Request } from "../wasm/spinney.js";
import type { Agent } from "./agent.js";
import type { Context } from "./context.js";
import type { Host } from "./host.js";
import type { Task } from "./registry.js";
import type { ActionRun } from "./types.js";
import { OutParameter } from "./wire.js";

/** A request that was made between ticks. The engine takes it at the action's next call. */
interface Post {
  request: Request;
  to: Agent<unknown>;
  name: string;
  values: Uint8Array;
}

interface Waiter {
  resolve(dt: number): void;
  reject(reason: unknown): void;
}

export class Run {
  /** What the engine knows it by. */
  readonly key: number;
  /** A run that was loaded has none until its next call. */
  cx: Context | undefined;
  instance: ActionRun<unknown, unknown> | undefined;
  /** There once the action has given a promise. */
  promise: { isSettled: boolean; result: unknown } | undefined;
  isOver = false;
  posts: Post[] = [];
  /** The arguments of the latest call, as the action may keep the `out` ones. */
  args: unknown[] | undefined;
  #waiters: Waiter[] = [];
  /** Made on demand, as one costs more than many ticks. */
  #controller: AbortController | undefined;
  #isAborted = false;

  constructor(
    readonly host: Host,
    readonly task: Task,
  ) {
    this.key = host.runs.add(this);
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#isAborted) this.#controller.abort();
    return this.#controller.signal;
  }

  nextTick(): Promise<number> {
    if (this.#isAborted) return Promise.reject(this.signal.reason);
    return new Promise((resolve, reject) => this.#waiters.push({ resolve, reject }));
  }

  /** Takes up a new call of the action, and gives the arguments to use in it. */
  resume(cx: Context, args: unknown[]): unknown[] {
    this.cx = cx;
    cx.run = this;
    const earlier = this.args;
    if (earlier?.length === args.length) {
      for (const [index, arg] of args.entries()) {
        const kept = earlier[index];
        const isOut = kept instanceof OutParameter && arg instanceof OutParameter;
        if (isOut) args[index] = kept.follow(arg);
      }
    }
    if (this.posts.length > 0) {
      for (const { request, to, name, values } of this.posts.splice(0)) {
        if (to.isGone) continue;
        this.host.attempt(() => cx.visit.ask?.(request, cx.member, to.id, name, values));
      }
    }
    return args;
  }

  ticked(dt: number): void {
    if (this.#waiters.length === 0) return;
    for (const waiter of this.#waiters.splice(0)) waiter.resolve(dt);
  }

  await(promise: PromiseLike<unknown>): void {
    const state = { isSettled: false, result: undefined as unknown };
    this.promise = state;
    const settle = (result: unknown): void => {
      state.isSettled = true;
      state.result = result === undefined ? "success" : result;
    };
    Promise.resolve(promise).then(settle, (error) => {
      // That is how an abort unwinds the function.
      if (!this.#isAborted || error?.name !== "AbortError") this.host.report(error);
      settle("failure");
    });
  }

  abort(): void {
    this.#isAborted = true;
    this.#controller?.abort();
    for (const waiter of this.#waiters.splice(0)) waiter.reject(this.signal.reason);
  }

  close(): void {
    this.isOver = true;
    this.host.runs.remove(this.key);
  }
}

/** The runs of one crowd, by keys that are never 0. */
export class Runs {
  #byKey: (Run | undefined)[] = [undefined];
  #free: number[] = [];

  add(run: Run): number {
    const key = this.#free.pop() ?? this.#byKey.length;
    this.#byKey[key] = run;
    return key;
  }

  get(key: number): Run | undefined {
    return this.#byKey[key];
  }

  remove(key: number): void {
    this.#byKey[key] = undefined;
    this.#free.push(key);
  }

  all(): Run[] {
    return this.#byKey.filter((run) => run !== undefined);
  }
}
