// The package as Node gets it.

import { readFile } from "node:fs/promises";
import { sep } from "node:path";
import { fileURLToPath } from "node:url";
import { type Platform, served, start, type WasmSource } from "./platform.js";

export * from "./api.js";

const node: Platform = {
  wasm: (source) => source ?? readFile(new URL("../wasm/spinney_bg.wasm", import.meta.url)),
  locate(location) {
    if (typeof location !== "string" && location.protocol !== "file:") return served(location);
    const path = typeof location === "string" ? location : fileURLToPath(location);
    return [path.replaceAll(sep, "/"), (path) => readFile(path)];
  },
};

/** Loads the engine. Await it before anything else; a second call does nothing. */
export function init(source?: WasmSource): Promise<void> {
  return start(node, source);
}
