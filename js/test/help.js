import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Crowd, init, Tree } from "spinney";

await init();

/** `.ci/js` runs a copy of the tests elsewhere, against the packed package. */
export const REPO = process.env.SPINNEY_REPO ?? fileURLToPath(new URL("../..", import.meta.url));

/** Runs the `spinney` command, which `cargo build` makes. */
export function command(...args) {
  const path = process.env.SPINNEY ?? join(REPO, "target/debug/spinney");
  return execFileSync(path, args, { encoding: "utf8" });
}

export function crowdOf(text, tasks = {}, options = {}) {
  return new Crowd(Tree.fromText(text), tasks, options);
}

export function folder(t, name = "spinney #") {
  const path = mkdtempSync(join(tmpdir(), name));
  t.after(() => rmSync(path, { recursive: true }));
  return path;
}

/** Lets promises settle, as they do between a game's frames. */
export function settle() {
  return new Promise(setImmediate);
}
