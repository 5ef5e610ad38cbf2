// The traces that every host must write, and the example, in Node and in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { build, createServer, preview } from "vite";
import { command, folder, REPO } from "./help.js";
import { play } from "./scenarios.js";

const HOSTS = join(REPO, "conformance/hosts/");
const EXAMPLE = fileURLToPath(new URL("../example", import.meta.url));

const named = (ending) => readdirSync(HOSTS).filter((name) => name.endsWith(ending));
const scenarios = [...new Set(named(".trace").map((name) => name.split(".")[0]))];
const expected = Object.fromEntries(
  named(".trace").map((name) => [name, readFileSync(HOSTS + name, "utf8")]),
);

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
});
after(() => browser.close());

async function open(t, server) {
  t.after(() => server.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(server.resolvedUrls.local[0]);
  return { page, errors };
}

/** Serves a folder's files as they are. */
function serve(outDir) {
  const options = { appType: "mpa", build: { outDir }, preview: { host: "127.0.0.1", port: 0 } };
  return preview({ configFile: false, logLevel: "error", ...options });
}

test("Node writes the shared traces", async () => {
  assert.deepEqual(await play(pathToFileURL(HOSTS), scenarios), expected);
});

test("Chromium writes them, with no bundler", async (t) => {
  const site = folder(t, "site");
  // No more than the files whose size is measured.
  for (const part of ["dist/web.js", "wasm/spinney_bg.wasm"]) {
    const from = new URL(`../${part}`, import.meta.resolve("spinney"));
    cpSync(from, join(site, "spinney", part), { recursive: true });
  }
  cpSync(HOSTS, join(site, "trees of é"), { recursive: true });
  cpSync(new URL("scenarios.js", import.meta.url), join(site, "scenarios.js"));
  writeFileSync(join(site, "trees of é/main.bt"), 'import "../gone.bt"\ntree t { idle }');
  const map = JSON.stringify({ imports: { spinney: "./spinney/dist/web.js" } });
  writeFileSync(join(site, "index.html"), `<script type="importmap">${map}</script>`);

  const { page } = await open(t, await serve(site));
  const [traces, error] = await page.evaluate(async (scenarios) => {
    const [{ init, Tree }, { play }] = [await import("spinney"), await import("./scenarios.js")];
    await init();
    const error = await Tree.load("trees of é/main.bt").catch((error) => error.message);
    return [await play(new URL("trees of é/", location.href), scenarios), error];
  }, scenarios);
  assert.deepEqual(traces, expected);
  assert.match(error, /trees of é\/main.bt:1:8: cannot read `\/gone.bt`: the server answered 404/);
});

test("the example, once bundled, is played and recorded", async (t) => {
  const site = folder(t, "site");
  await build({ root: EXAMPLE, logLevel: "error", build: { outDir: site } });
  const { page, errors } = await open(t, await serve(site));
  // The thief walks into the middle of the yard, and again each time that it is caught.
  const hunted = page.getByText(/Guards after you: [1-9]/);
  for (let step = 0; step < 300 && !(await hunted.isVisible()); step++) {
    await page.locator("canvas").hover({ position: { x: 400 + (step % 2), y: 200 } });
    await page.waitForTimeout(100);
  }
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("button")]);
  assert.match(command("why", await download.path(), "--summary"), /Hunt/);
  assert.deepEqual(errors, []);
});

test("the example runs from Vite's own server, which bundles in another way", async (t) => {
  const options = { logLevel: "error", cacheDir: folder(t, "cache") };
  const server = { host: "127.0.0.1", port: 0 };
  const vite = await (await createServer({ root: EXAMPLE, server, ...options })).listen();
  const { page, errors } = await open(t, vite);
  await page.getByText("Coins:").waitFor();
  assert.deepEqual(errors, []);
});
