// Runs a task for each agent of a block. `engine/src/tasks.rs` has the layout of the messages.
// No exception may leave here: it would cut the engine off in mid-tick.

import { Kind, Standing, Tag } from "../wasm/spinney.js";
import { Context, type Visit } from "./context.js";
import type { Ending } from "./types.js";
import { describe, isPromise, OutParameter, Reader, type Writer } from "./wire.js";

const NO_ARGS: unknown[] = [];

/** For each agent of a block, and how many agents one can have. */
const WORDS = 3;
const MOST_AGENTS = 64;

/** What a task is given. It is a copy, as a view of WebAssembly's memory goes blank if that grows. */
export class Block {
  standing = Standing.Running;
  params = 0;
  count = 0;
  readonly words = new Uint32Array(WORDS * MOST_AGENTS);
  readonly floats = new Float32Array(this.words.buffer);
  readonly args = new Reader();

  copy(standing: Standing, params: number, words: Uint32Array, args: Uint8Array): this {
    this.standing = standing;
    this.params = params;
    this.count = words.length / WORDS;
    this.words.set(words);
    if (params > 0) this.args.copy(args);
    return this;
  }
}

export function runBlock(visit: Visit, block: Block, out: Writer): void {
  const { host, task } = visit;
  const { standing, params, count, words, floats } = block;
  const isLook = host.isLook(task);
  for (let member = 0; member < count; member++) {
    const agent = host.agentAt(words[WORDS * member] as number);
    const dt = floats[WORDS * member + 1] as number;
    let args = params > 0 ? block.args.values(params) : NO_ARGS;
    if (isLook) {
      look(new Context(visit, member, agent, dt), args, out);
      continue;
    }
    const state = words[WORDS * member + 2] as number;
    const run = host.runs.get(state >>> 1);
    const cx = run?.cx ?? new Context(visit, member, agent, dt);
    cx.starting = (state & 1) === 1;
    if (run) {
      cx.visit = visit;
      cx.member = member;
      cx.dt = dt;
      cx.agent = agent.data;
      args = run.resume(cx, args);
    }
    if (standing === Standing.Running) {
      out.byte(update(cx, args));
      out.count(cx.run?.key ?? 0);
      if (cx.run) cx.run.args = args;
    } else {
      end(cx, args, standing);
      out.byte(Standing.Running);
      out.count(0);
    }
    if (params > 0) flush(cx, args, out);
  }
}

function call(cx: Context, args: unknown[]): unknown {
  const { call } = cx.visit.task;
  return args.length === 0 ? call(cx) : call(cx, ...args);
}

function look(cx: Context, args: unknown[], out: Writer): void {
  const { host, task } = cx.visit;
  const start = out.length;
  try {
    const answer = call(cx, args);
    if (isPromise(answer)) {
      Promise.resolve(answer).catch((error) => host.report(error));
      throw new TypeError(`\`${task.name}\` gave a promise, which only an action may`);
    }
    if (task.kind === Kind.Query) out.value(answer);
    else out.byte(answer ? 1 : 0);
  } catch (error) {
    host.report(error);
    out.length = start;
    out.byte(task.kind === Kind.Query ? Tag.Nothing : 0);
  }
  if (args.length > 0) flush(cx, args, out);
}

function flush(cx: Context, args: unknown[], out: Writer): void {
  for (const arg of args) {
    if (!(arg instanceof OutParameter)) continue;
    const start = out.length;
    try {
      arg.flush(out);
    } catch (error) {
      cx.visit.host.report(error);
      out.length = start;
      out.byte(Tag.Nothing);
    }
  }
}

function update(cx: Context, args: unknown[]): Standing {
  const { host, task } = cx.visit;
  try {
    const status = statusOf(cx, args);
    if (status === "success") return Standing.Success;
    if (status === "failure") return Standing.Failure;
    const isSettled = cx.run?.promise?.isSettled;
    if (status === "running" && !isSettled) return Standing.Running;
    const wanted = `${isSettled ? "nothing" : '"running"'}, "success" or "failure"`;
    throw new TypeError(`action \`${task.name}\` must give ${wanted}, not ${describe(status)}`);
  } catch (error) {
    host.report(error);
    return Standing.Failure;
  }
}

function statusOf(cx: Context, args: unknown[]): unknown {
  const { task } = cx.visit;
  cx.run?.ticked(cx.dt);
  if (task.class) {
    const run = cx.keep();
    run.instance ??= new task.class(cx, ...args);
    return run.instance.update(cx, ...args);
  }
  const promise = cx.run?.promise;
  if (promise) return promise.isSettled ? promise.result : "running";
  const status = call(cx, args);
  if (!isPromise(status)) return status;
  cx.keep().await(status);
  return "running";
}

function end(cx: Context, args: unknown[], standing: Standing): void {
  const run = cx.keep();
  if (standing === Standing.Aborted) run.abort();
  cx.visit.host.attempt(() => run.instance?.end?.(cx, nameOf(standing) as Ending, ...args));
  run.close();
}

const NAMES = {
  [Standing.Running]: "running",
  [Standing.Success]: "success",
  [Standing.Failure]: "failure",
  [Standing.Aborted]: "aborted",
  [Standing.Idle]: "idle",
} as const;

export function nameOf(standing: Standing): (typeof NAMES)[Standing] {
  return NAMES[standing];
}
