// Loading, recording, memory, size and the manual.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { Crowd, Recorder, Tree } from "spinney";
import { command, crowdOf, folder, REPO, settle } from "./help.js";

test("a file is loaded with its imports, as people save them", async (t) => {
  const root = folder(t);
  mkdirSync(join(root, "ai"));
  const [main, part] = [join(root, "ai/main.bt"), join(root, "part é.bt")];
  writeFileSync(main, '\u{feff}import "../part é.bt"\r\ntree main { nap }\r\n');
  await assert.rejects(Tree.load(main), /main.bt:1:8: cannot read `.*part é.bt`: ENOENT/);
  writeFileSync(part, "tree nap { wait(1) }");
  for (const location of [main, pathToFileURL(main)]) {
    const tree = await Tree.load(location);
    assert.deepEqual(
      [tree.name, tree.files, tree.select("nap").name],
      ["main", [main, part], "nap"],
    );
  }
  writeFileSync(part, Buffer.from("\u{feff}tree", "utf16le"));
  await assert.rejects(Tree.load(main), /UTF-16/);
});

test("trees come from the game's own assets", async () => {
  const assets = { "a/main.bt": 'import "b.bt"\ntree t { nap }', "a/b.bt": "tree nap { idle }" };
  assert.equal((await Tree.load("a/main.bt", async (path) => assets[path])).files[1], "a/b.bt");
  await assert.rejects(
    Tree.load("none.bt", (path) => assets[path]),
    /cannot read `none.bt`/,
  );
  assert.equal(Tree.fromText('import "a/main.bt"\ntree u { t }', assets).files.length, 3);
  assert.throws(() => Tree.fromText("tree t { wiat(1) }"), /<text>:1:10[\s\S]*`wait`/);
  assert.throws(
    () =>
      new Crowd(
        Tree.load("a/b.bt", () => "tree t { idle }"),
        {},
      ),
    /is a promise/,
  );
});

test("the deepest tree that loads fits in WebAssembly's stack", () => {
  const nested = (depth) =>
    `action a(n: int)\nvar n = 1\ntree t { ${"sequence(abort: both) { if n > 0\n".repeat(depth)}
     a(n${" + n".repeat(depth)}) ${"}".repeat(depth)} }`;
  assert.throws(() => Tree.fromText(nested(100_000)), /deep/);
  const crowd = crowdOf(nested(250), { actions: { a: () => "running" } });
  crowd.record(new Recorder());
  crowd.spawn({});
  crowd.tick(1);
  crowd.restore(crowd.save(), () => ({}));
  crowd.reload(Tree.fromText(nested(249)));
  crowd.tick(1);
  assert.equal([...crowd][0].status, "running");
});

test("the command explains a recording", (t) => {
  const crowd = crowdOf(`event alarm
    tree t { selector { sequence(abort: lower) "Alert" { received(alarm); wait(5) }; idle } }`);
  const [, agent] = [crowd.spawn(), crowd.spawn()];
  assert.throws(() => agent.record(), /no recorder/);
  const recorder = new Recorder();
  crowd.record(recorder, { agents: [agent] });
  crowd.tick(0.1);
  agent.send("alarm");
  crowd.tick(0.1);
  const path = join(folder(t), "a.rec");
  writeFileSync(path, recorder.export());
  assert.match(command("why", path, "--tick", "2"), /aborted on tick 2 by "Alert"/);
});

test("a crowd that its own tasks refer to is collected", async () => {
  const abandon = () => {
    const data = {};
    const job = (cx) => (crowd ? cx.nextTick() : "failure");
    const crowd = crowdOf("action job\ntree t { job }", { actions: { job } });
    data.agent = crowd.spawn(data);
    crowd.tick(1);
    return new WeakRef(data);
  };
  const data = abandon();
  for (let round = 0; round < 10; round++) {
    await settle();
    globalThis.gc();
  }
  assert.equal(data.deref(), undefined);
});

test("all that a browser loads is under 400 KB, gzipped", (t) => {
  const root = fileURLToPath(new URL("..", import.meta.resolve("spinney")));
  const loaded = ["dist/web.js", "wasm/spinney_bg.wasm"].map((path) => join(root, path));
  const bytes = loaded.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes > 100_000 && bytes < 400_000);
});

test("the manual's programs print what it says", (t) => {
  const manual = readFileSync(join(REPO, "docs/javascript.md"), "utf8");
  const blocks = (language) =>
    [...manual.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms"))].map((it) => it[1]);
  // Beside the tests, where `spinney` resolves.
  const cwd = fileURLToPath(new URL("manual", import.meta.url));
  mkdirSync(cwd);
  t.after(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, "soldier.bt"), blocks("bt").join(""));
  writeFileSync(join(cwd, "game.js"), blocks("js").join(""));
  const printed = execFileSync(process.execPath, ["game.js"], { cwd, encoding: "utf8" });
  assert.equal(printed, blocks("text").join(""));
});
