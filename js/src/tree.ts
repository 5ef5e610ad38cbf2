import * as wasm from "../wasm/spinney.js";
import { type Bytes, bytesOf, refuse, text } from "./checks.js";
import { messageOf } from "./host.js";
import { platform, type Read } from "./platform.js";

function contentsOf(file: string | Bytes): Uint8Array {
  return typeof file === "string" ? new TextEncoder().encode(file) : bytesOf("a file", file);
}

/** A checked tree, not yet linked to a game's tasks. Any number of crowds can share it. */
export class Tree {
  /** @internal */
  readonly engine: wasm.Tree;

  private constructor(engine: unknown) {
    this.engine = engine as wasm.Tree;
  }

  /**
   * Loads the main tree of a file, with its imports: from a URL, or in Node from a path. With
   * `read`, that is asked for the path, then for each import, joined with `/` to its importer's folder.
   */
  static async load(location: string | URL, read?: Read): Promise<Tree> {
    const { locate } = platform();
    const [path, reader] = read ? [String(location), read] : locate(location);
    /** A string is why the file could not be read. */
    const files = new Map<string, Uint8Array | string>();
    const fetchOne = async (path: string): Promise<void> => {
      try {
        files.set(path, contentsOf(await reader(path)));
      } catch (error) {
        files.set(path, messageOf(error));
      }
    };
    // The engine can't wait for a file, so each try finds out which are needed next.
    for (;;) {
      const wanted = new Set<string>();
      const readKnown = (path: string): Uint8Array => {
        const file = files.get(path);
        if (file === undefined) wanted.add(path);
        if (typeof file !== "object") throw file ?? "";
        return file;
      };
      try {
        return new Tree(wasm.Tree.load(path, { read: readKnown }));
      } catch (error) {
        if (wanted.size === 0) throw error;
      }
      await Promise.all([...wanted].map(fetchOne));
    }
  }

  /** Loads the main tree of a text. `imports` has the texts that it imports, by their paths. */
  static fromText(source: string, imports: Record<string, string> = {}): Tree {
    platform();
    const files = new Map(Object.entries({ ...imports, "<text>": source }));
    for (const [path, file] of files) text(path === "<text>" ? "a tree's text" : path, file);
    const read = (path: string): Uint8Array => {
      const file = files.get(path);
      if (file === undefined) throw "it is not among the `imports` of `Tree.fromText`";
      return contentsOf(file);
    };
    return new Tree(wasm.Tree.load("<text>", { read }));
  }

  /** Another tree of the same file or its imports. */
  select(name: string): Tree {
    return new Tree(this.engine.select(text("a tree's name", name)));
  }

  get name(): string {
    return this.engine.name();
  }

  /** The paths of the file and its imports: what to watch for edits. */
  get files(): string[] {
    return this.engine.files();
  }

  /** What loading allowed, though it is likely a mistake. */
  get warnings(): string[] {
    return this.engine.warnings();
  }
}

/** @internal */
export function engineOf(tree: Tree): wasm.Tree {
  return tree instanceof Tree ? tree.engine : refuse("a tree", "a `Tree`", tree);
}
