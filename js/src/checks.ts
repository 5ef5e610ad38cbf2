// WebAssembly takes any value as a number, and wraps it round. These refuse what would be changed.

import { describe } from "./wire.js";

export function refuse(what: string, wanted: string, given: unknown): never {
  throw new TypeError(`${what} must be ${wanted}, but is ${describe(given)}`);
}

export function wholeNumber(what: string, given: number): number {
  const fits = typeof given === "number" && given >>> 0 === given;
  return fits ? given : refuse(what, "a whole number from 0, below 2 ** 32", given);
}

export function seedOf(given: number | bigint): bigint {
  const fits = typeof given === "bigint" || Number.isInteger(given);
  return fits ? BigInt(given) : refuse("a seed", "a whole number", given);
}

export function text(what: string, given: string): string {
  return typeof given === "string" ? given : refuse(what, "a string", given);
}

export type Bytes = Uint8Array | ArrayBuffer;

export function bytesOf(what: string, given: Bytes): Uint8Array {
  // Unlike `instanceof`, these know the buffers of other frames and test runners too.
  if (ArrayBuffer.isView(given)) {
    return new Uint8Array(given.buffer, given.byteOffset, given.byteLength);
  }
  const isBuffer = Object.prototype.toString.call(given) === "[object ArrayBuffer]";
  return isBuffer ? new Uint8Array(given) : refuse(what, "a Uint8Array or an ArrayBuffer", given);
}

/** `JSON.stringify`, except that it refuses what would not come back as it was. */
export function exactJson(state: unknown): string {
  const check = function (this: Record<string, unknown>, key: string): unknown {
    const value = this[key];
    const isLeftOut = value === undefined && key !== "" && !Array.isArray(this);
    if (isLeftOut || isJson(value)) return value;
    const place = key === "" ? "what `save` gives" : `\`${key}\` in what \`save\` gives`;
    const kind = typeof value === "object" ? `a ${value?.constructor?.name}` : describe(value);
    throw new TypeError(`${place} is ${kind}, which JSON can't hold`);
  };
  return JSON.stringify(state, check);
}

function isJson(value: unknown): boolean {
  if (typeof value !== "object") {
    return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  }
  if (value === null || Array.isArray(value)) return true;
  // A plain object's prototype, if it has one, has none of its own.
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
