import type { Page } from "@playwright/test";
import { extentOf, fit } from "../src/debug/paint";
import type { Picture, View } from "../src/messages";
import { card, expect } from "./harness";

async function ask<Reply>(page: Page, name: string): Promise<Reply> {
  return (await page.request.post(`${page.url()}api/debug/${name}`, { data: {} })).json();
}

/** The first soldier as the server has it now, whatever the page shows. */
export function look(page: Page): Promise<View> {
  return ask(page, "look");
}

export async function gameTick(page: Page): Promise<number> {
  return (await look(page)).sight?.last ?? 0;
}

export async function shownTick(page: Page): Promise<number> {
  return Number((await page.getByTestId("tick").innerText()).replace("tick", ""));
}

/** Pauses the game, and gives the tick on which it and the page came to rest. */
export async function pause(page: Page): Promise<number> {
  await page.getByRole("button", { name: "Pause", exact: true }).click();
  await expect(page.getByLabel("Game")).toHaveText("Paused");
  await page.waitForTimeout(300);
  await expect.poll(() => shownTick(page)).toBe(await gameTick(page));
  return shownTick(page);
}

/** Where a soldier is on the map's canvas. */
export async function mapPixel(page: Page, soldier: number): Promise<{ x: number; y: number }> {
  const form = (await look(page)).live?.picture?.find(({ slot }) => slot?.index === soldier)?.form;
  const extent = extentOf(await ask<Picture>(page, "backdrop"));
  const box = await page.locator("canvas").boundingBox();
  if (form?.kind !== "circle" || !extent || !box) throw new Error(`no soldier ${soldier} is drawn`);
  const { scale, origin } = fit(extent, box.width, box.height);
  return { x: origin[0] + form.at[0] * scale, y: origin[1] - form.at[1] * scale };
}

/** Drops a grenade at the first soldier's feet, and steps until it has noticed. */
export async function dropGrenade(page: Page): Promise<void> {
  await pause(page);
  await page.locator("canvas").click({ position: await mapPixel(page, 0), modifiers: ["Shift"] });
  await expect(async () => {
    await page.getByRole("button", { name: "Step", exact: true }).click();
    await expect(card(page, "Near Grenade")).toHaveAttribute("data-status", "running", {
      timeout: 500,
    });
  }).toPass({ timeout: 15_000 });
}
