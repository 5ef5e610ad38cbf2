// Starting the engine, and the little in which browsers and Node differ.

import instantiate from "../wasm/spinney.js";

/** Gives the contents of a file. */
export type Read = (
  path: string,
) => string | Uint8Array | ArrayBuffer | PromiseLike<string | Uint8Array | ArrayBuffer>;

/** The package's `spinney.wasm`: where it is served, or its contents. */
export type WasmSource = string | URL | Uint8Array | ArrayBuffer | object;

export interface Platform {
  wasm(source: WasmSource | undefined): unknown;
  /** The path of a tree file, and how to read it and its imports. */
  locate(location: string | URL): [path: string, read: Read];
}

let started: Platform | undefined;
let starting: Promise<void> | undefined;

export function start(platform: Platform, source: WasmSource | undefined): Promise<void> {
  starting ??= (async () => {
    await instantiate({ module_or_path: (await platform.wasm(source)) as BufferSource });
    started = platform;
  })().catch((error) => {
    // A download that failed can be tried again.
    starting = undefined;
    throw error;
  });
  return starting;
}

/** Throws unless the engine has started. */
export function platform(): Platform {
  if (!started) throw new Error("Spinney has not started: `await init()` first");
  return started;
}

/** Reads over the network, from the server that `url` names. */
export function served(url: URL): [path: string, read: Read] {
  const path = decodeURIComponent(url.pathname);
  const read = async (wanted: string): Promise<ArrayBuffer> => {
    const address = new URL(url);
    if (wanted !== path) address.pathname = wanted.split("/").map(encodeURIComponent).join("/");
    // An edited tree must not come from the cache.
    const response = await fetch(address, { cache: "no-cache" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return response.arrayBuffer();
  };
  // Bundlers turn a small file into such a URL, which has no folder to import from.
  if (url.protocol === "data:" || url.protocol === "blob:") {
    const name = `<${url.protocol}>`;
    const noImports = (): never => {
      throw new Error(`a \`${url.protocol}\` URL has no folder; serve the files as they are`);
    };
    return [name, (wanted) => (wanted === name ? read(path) : noImports())];
  }
  return [path, read];
}
