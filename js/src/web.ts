// The package as browsers and workers get it.

import { type Platform, served, start, type WasmSource } from "./platform.js";

export * from "./api.js";

const web: Platform = {
  // Bundlers know this form, and ship the file.
  wasm: (source) => source ?? new URL("../wasm/spinney_bg.wasm", import.meta.url),
  locate: (url) => served(new URL(url, globalThis.document?.baseURI ?? location.href)),
};

/** Loads the engine. Await it before anything else; a second call does nothing. */
export function init(source?: WasmSource): Promise<void> {
  return start(web, source);
}
