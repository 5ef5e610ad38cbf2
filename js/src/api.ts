// All that is the same in browsers and in Node.

export type { Agent } from "./agent.js";
export type { ActContext, LookContext } from "./context.js";
export { Crowd, type CrowdOptions, type OutgoingEvent } from "./crowd.js";
export type { Read, WasmSource } from "./platform.js";
export { Recorder } from "./recorder.js";
export { restartable } from "./registry.js";
export { Tree } from "./tree.js";
export type * from "./types.js";
