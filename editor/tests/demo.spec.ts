import type { Page } from "@playwright/test";
import { dropGrenade, gameTick, look, mapPixel, pause, shownTick } from "./arena";
import { card, expect, test } from "./harness";

const why = (page: Page) => page.getByRole("region", { name: "Why" });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

test.beforeEach(async ({ page, spinney }) => {
  await page.goto(await spinney.serve("demo"));
  await expect(card(page, "Near Grenade")).toBeVisible();
});

test("a dropped grenade shows the abort and its explanation", async ({ page }) => {
  await expect(page.getByTitle("abort: both", { exact: true }).first()).toHaveText("both");
  await expect(card(page, "is_near_grenade").getByRole("img", { name: "observed" })).toBeVisible();
  await dropGrenade(page);

  await expect(card(page, "Near Grenade")).toHaveAttribute("data-status", "running");
  await expect(page.locator('.abort-line[aria-label^="is_near_grenade aborted"]')).toBeVisible();
  await expect(why(page)).toContainText(
    /was aborted on tick \d+ by "Near Grenade" \(abort: both\): is_near_grenade went from failure to success/,
  );
  await expect(page.locator(".abort-mark", { hasText: "Near Grenade aborted" })).not.toHaveCount(0);
  await card(page, "Search For Target").click();
  await expect(why(page)).toContainText("Near Grenade");
});

test("a breakpoint stops the game", async ({ page }) => {
  await card(page, "Can See Target").click();
  await button(page, "Break on start").click();
  await page.getByLabel("Whose breakpoint").selectOption("any");
  await expect(page.getByLabel("Game")).toHaveText("Breakpoint");
  await expect(card(page, "Can See Target").getByRole("img", { name: "breakpoint" })).toBeVisible();

  const stop = (await look(page)).live?.stop;
  expect(stop?.on).toBe("start");
  await page.waitForTimeout(4000);
  expect(await gameTick(page)).toBe(stop?.tick);

  await button(page, "Clear breakpoints").click();
  await button(page, "Step").click();
  await expect.poll(() => gameTick(page)).toBe((stop?.tick ?? 0) + 1);
  await button(page, "Play").click();
  await expect.poll(() => gameTick(page)).toBeGreaterThan((stop?.tick ?? 0) + 10);
});

test("scrubbing goes back, map included", async ({ page }) => {
  const seen = async () => ({
    map: await page.locator("canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL()),
    statuses: await page
      .getByRole("treeitem")
      .evaluateAll((cards) => cards.map((card) => card.dataset.status)),
  });
  const tick = await pause(page);
  const then = await seen();
  await button(page, "Play").click();
  await expect.poll(() => shownTick(page)).toBeGreaterThan(tick + 60);
  expect((await seen()).map).not.toBe(then.map);

  await page.getByLabel("Tick", { exact: true }).fill(String(tick));
  await expect.poll(() => shownTick(page)).toBe(tick);
  await expect.poll(seen).toEqual(then);
  await button(page, "Back to live").click();
  await expect.poll(() => shownTick(page)).toBeGreaterThan(tick + 60);
});

test("a click picks a soldier, whose variables can be changed", async ({ page }) => {
  await pause(page);
  await page.locator("canvas").click({ position: await mapPixel(page, 3) });
  await expect(page.getByRole("button", { name: /Agent 3/ })).toHaveAttribute(
    "aria-pressed",
    "true",
  );

  const target = page.getByLabel("target", { exact: true });
  await target.fill("entity(5)");
  await target.press("Enter");
  await expect(target).toHaveValue("entity(5)");
  await target.fill("1.5");
  await target.press("Enter");
  await expect(page.getByRole("alert")).toContainText("cannot set `target` to `1.5`");
  await expect(target).toHaveValue("entity(5)");
});

test("the game goes on without the page, which reconnects", async ({ page, context }) => {
  const tick = await pause(page);
  await context.setOffline(true);
  await expect(page.getByText("Reconnecting")).toBeVisible();
  await page.waitForTimeout(4500);
  await context.setOffline(false);
  await expect(page.getByText("Reconnecting")).toBeHidden();
  await expect(page.getByLabel("Game")).toHaveText("Live");
  expect(await shownTick(page)).toBeGreaterThan(tick);
});
