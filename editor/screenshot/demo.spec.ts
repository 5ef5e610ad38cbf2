import { join } from "node:path";
import { dropGrenade, gameTick, look } from "../tests/arena";
import { expect, repository, test } from "../tests/harness";

test("the README's picture", async ({ page, spinney }) => {
  await page.goto(await spinney.serve("demo"));
  await expect.poll(() => gameTick(page), { timeout: 30_000 }).toBeGreaterThan(900);
  await expect.poll(async () => (await look(page)).sight?.moment.statuses[0]).toBe("running");
  await dropGrenade(page);
  for (let step = 0; step < 20; step++) await page.keyboard.press(".");
  await page.getByRole("tree").click({ position: { x: 5, y: 5 } });
  await page.waitForTimeout(1000);
  await page.screenshot({ path: join(repository, "docs/images/demo.png") });
});
