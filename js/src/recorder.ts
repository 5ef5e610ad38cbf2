import * as wasm from "../wasm/spinney.js";
import { wholeNumber } from "./checks.js";
import { platform } from "./platform.js";

/** Keeps the newest ticks of any number of crowds, for `spinney why` and `spinney view`. */
export class Recorder {
  /** @internal */
  readonly engine: wasm.Recorder;

  /** It takes about `bytes` of memory at most: 16 MiB unless given. */
  constructor({ bytes = 16 << 20 }: { bytes?: number } = {}) {
    platform();
    this.engine = new wasm.Recorder(wholeNumber("`bytes`", bytes));
  }

  /** The contents of a recording file, with all that it holds. */
  export(): Uint8Array<ArrayBuffer> {
    return this.engine.export() as Uint8Array<ArrayBuffer>;
  }
}
