// The bytes in which values cross to WebAssembly. `engine/src/wire.rs` is the other side.

import { Tag } from "../wasm/spinney.js";

// A string keeps a leading U+FEFF.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

export const NO_BYTES = new Uint8Array();

/** An `out` parameter, which knows whether it was written. */
export class OutParameter {
  #value: unknown;
  #isWritten = false;

  constructor(value: unknown) {
    this.#value = value;
  }

  get value(): unknown {
    return this.#value;
  }

  set value(value: unknown) {
    this.#value = value;
    this.#isWritten = true;
  }

  /** Follows the variable, unless a write is yet to reach that. */
  follow(current: OutParameter): this {
    if (!this.#isWritten) this.#value = current.#value;
    return this;
  }

  /** Hands over what was written since the last time. */
  flush(out: Writer): void {
    if (this.#isWritten) out.value(this.#value);
    else out.byte(Tag.Nothing);
    this.#isWritten = false;
  }
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export class Reader {
  #bytes: Uint8Array;
  #view: DataView;
  #at = 0;

  constructor(bytes: Uint8Array = NO_BYTES) {
    this.#bytes = bytes;
    this.#view = viewOf(bytes);
  }

  /** Starts afresh, on a copy. */
  copy(bytes: Uint8Array): this {
    if (bytes.length > this.#bytes.length) {
      this.#bytes = new Uint8Array(2 * bytes.length);
      this.#view = viewOf(this.#bytes);
    }
    this.#bytes.set(bytes);
    this.#at = 0;
    return this;
  }

  get isDone(): boolean {
    return this.#at === this.#bytes.length;
  }

  #take(length: number): number {
    const start = this.#at;
    this.#at += length;
    return start;
  }

  byte(): number {
    return this.#view.getUint8(this.#take(1));
  }

  count(): number {
    return this.#view.getUint32(this.#take(4), true);
  }

  big(): bigint {
    return this.#view.getBigUint64(this.#take(8), true);
  }

  #number(): number {
    return this.#view.getFloat64(this.#take(8), true);
  }

  values(count: number): unknown[] {
    const values = [];
    while (values.length < count) values.push(this.value());
    return values;
  }

  /** The tree's declarations settle `T`. */
  value<T>(): T {
    return this.#value() as T;
  }

  #value(): unknown {
    const tag = this.byte();
    switch (tag) {
      case Tag.Number:
        return this.#number();
      case Tag.False:
      case Tag.True:
        return tag === Tag.True;
      case Tag.BigInt:
        return this.big();
      case Tag.String:
        return decoder.decode(this.#bytes.subarray(this.#take(this.count()), this.#at));
      case Tag.Vec2:
        return { x: this.#number(), y: this.#number() };
      case Tag.Vec3:
        return { x: this.#number(), y: this.#number(), z: this.#number() };
      case Tag.List:
        return this.values(this.count());
      case Tag.Out:
        return new OutParameter(this.#value());
      default:
        return null;
    }
  }
}

export class Writer {
  #bytes = new Uint8Array(512);
  #view = viewOf(this.#bytes);
  /** Set it back to drop what was written since. */
  length = 0;

  /** All that was written, until the next write. The writer is then empty. */
  take(): Uint8Array {
    const bytes = this.#bytes.subarray(0, this.length);
    this.length = 0;
    return bytes;
  }

  #reserve(length: number): number {
    const start = this.length;
    this.length += length;
    if (this.length > this.#bytes.length) {
      const bytes = new Uint8Array(2 * this.length);
      bytes.set(this.#bytes);
      this.#bytes = bytes;
      this.#view = viewOf(bytes);
    }
    return start;
  }

  byte(byte: number): void {
    const at = this.#reserve(1);
    this.#bytes[at] = byte;
  }

  count(count: number): void {
    const at = this.#reserve(4);
    this.#view.setUint32(at, count, true);
  }

  #numbers(tag: Tag, ...numbers: number[]): void {
    this.byte(tag);
    for (const number of numbers) {
      const at = this.#reserve(8);
      this.#view.setFloat64(at, number, true);
    }
  }

  #text(tag: Tag, text: string): void {
    const bytes = encoder.encode(text);
    this.byte(tag);
    this.count(bytes.length);
    const at = this.#reserve(bytes.length);
    this.#bytes.set(bytes, at);
  }

  /** Writes anything. Only the engine knows what type its place needs. */
  value(value: unknown, isItem = false): void {
    if (typeof value === "number") this.#numbers(Tag.Number, value);
    else if (typeof value === "boolean") this.byte(value ? Tag.True : Tag.False);
    else if (typeof value === "string") this.#text(Tag.String, value);
    else if (value === null) this.byte(Tag.Null);
    else if (typeof value === "object") this.#object(value, isItem);
    else if (typeof value === "bigint" && value === BigInt.asUintN(64, value)) {
      this.byte(Tag.BigInt);
      const at = this.#reserve(8);
      this.#view.setBigUint64(at, value, true);
    } else this.#text(Tag.Other, describe(value));
  }

  #object(value: Partial<Record<"x" | "y" | "z", unknown>>, isItem: boolean): void {
    if (Array.isArray(value) && !isItem) {
      const items = [...value];
      this.byte(Tag.List);
      this.count(items.length);
      for (const item of items) this.value(item, true);
      return;
    }
    const { x, y, z } = value;
    if (typeof x !== "number" || typeof y !== "number") this.#text(Tag.Other, describe(value));
    else if (typeof z === "number") this.#numbers(Tag.Vec3, x, y, z);
    else this.#numbers(Tag.Vec2, x, y);
  }
}

const scratch = new Writer();

/** The bytes last until the next call. */
export function encode(values: unknown[]): Uint8Array {
  scratch.length = 0;
  for (const value of values) scratch.value(value);
  return scratch.take();
}

export function decode<T>(bytes: Uint8Array): T {
  return new Reader(bytes).value();
}

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof value === "object" && value !== null && "then" in value;
}

/** For an error message. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (isPromise(value)) return "a promise";
  return Array.isArray(value) ? "an array" : "an object";
}
