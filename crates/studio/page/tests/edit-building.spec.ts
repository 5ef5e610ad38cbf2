import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  answer,
  expectSource,
  fill,
  openEditor,
  paletteItem,
  save,
  showTab,
  source,
} from "./editing";
import { button, card, expect, test } from "./harness";

test("a priority selector is built from an empty file, played, changed and played again", async ({
  page,
  spinney,
}) => {
  const { onDisk } = await openEditor(page, spinney, "");
  await paletteItem(page, "priority_selector").dragTo(card(page, "Start"));
  await expect(card(page, "priority_selector")).toHaveAttribute("data-problem", "error");
  for (const [index, [label, score]] of [
    ["Low", "1"],
    ["High", "3"],
    ["Middle", "2"],
  ].entries()) {
    await paletteItem(page, "wait").dragTo(card(page, "priority_selector"));
    await expect(card(page, "wait")).toHaveAttribute("aria-selected", "true");
    await fill(page, "seconds", "0.1");
    await fill(page, "label", `${label}`);
    await expect(card(page, `${label}`)).toBeVisible();
    await card(page, "priority").nth(index).click();
    await fill(page, "score", `${score}`);
    await expectSource(page, `priority(${score}) { wait(0.1) "${label}" }`);
  }
  const expectStatuses = async (statuses: Record<string, string>) => {
    for (const [title, status] of Object.entries(statuses)) {
      await expect(card(page, title)).toHaveAttribute("data-status", status);
    }
  };

  await showTab(page, "Play");
  await button(page, "Tick").click();
  await expectStatuses({ Low: "idle", High: "running", Middle: "idle" });
  await expect(page.locator(".card-score")).toHaveText(["1", "3", "2"]);
  await button(page, "Tick").click();
  await expectStatuses({ Low: "idle", High: "success", Middle: "idle", Start: "success" });

  await paletteItem(page, "return_failure").dragTo(card(page, "High"));
  await expectSource(page, `return_failure { wait(0.1) "High" }`);
  await button(page, "Start over").click();
  await button(page, "Run").click();
  await expectStatuses({
    Low: "idle",
    return_failure: "failure",
    Middle: "success",
    Start: "success",
  });

  for (const title of ["Middle", "Low"]) {
    await card(page, title).click();
    await paletteItem(page, "return_failure").click();
    await expectSource(page, `return_failure { wait(0.1) "${title}" }`);
  }
  await button(page, "Start over").click();
  await button(page, "Run").click();
  await expectStatuses({ Low: "success", priority_selector: "failure", Start: "failure" });

  await button(page, "Save as test").click();
  await answer(page, "all fail");
  await expectSource(page, `test "all fail"`);
  await save(page);
  expect(onDisk()).toBe(`tree main {
    priority_selector {
        priority(1) { return_failure { wait(0.1) "Low" } }
        priority(3) { return_failure { wait(0.1) "High" } }
        priority(2) { return_failure { wait(0.1) "Middle" } }
    }
}

test "all fail" {
    tick
    expect trace start "High"
    tick
    expect trace success "High", start "Middle"
    tick
    expect trace success "Middle", start "Low"
    tick
    expect trace success "Low"
    expect running none
    expect status failure
}
`);
  expect(spinney.run("test", "tree.bt")).toContain("1 passed, 0 failed");
});

test("dragging reorders, reparents and connects, and undo restores the bytes", async ({
  page,
  spinney,
}) => {
  const first = `\uFEFFtree t {\r\n\tselector {\r\n\t\t// Größe.\r\n\t\tfail\r\n\t\tsequence {\r\n\t\t\tsucceed\r\n\t\t}\r\n\t\tidle // Last.\r\n\t}\r\n}`;
  const { onDisk } = await openEditor(page, spinney, first);
  await card(page, "idle").dragTo(card(page, "fail"), { targetPosition: { x: 4, y: 12 } });
  await expectSource(page, "selector { idle // Last. // Größe. fail sequence");
  await card(page, "fail").dragTo(card(page, "sequence"));
  await expectSource(page, "succeed // Größe. fail }");
  await card(page, "sequence").getByLabel("port").dragTo(card(page, "idle"));
  await expectSource(page, "fail idle // Last. }");
  await save(page);
  expect(onDisk()).toBe(
    `\uFEFFtree t {\r\n\tselector {\r\n\t\tsequence {\r\n\t\t\tsucceed\r\n\t\t\t// Größe.\r\n\t\t\tfail\r\n\t\t\tidle // Last.\r\n\t\t}\r\n\t}\r\n}`,
  );
  for (let step = 0; step < 3; step++) await page.keyboard.press("Control+z");
  await expect(button(page, "Undo")).toBeDisabled();
  await save(page);
  expect(onDisk()).toBe(first);
});

test("a Russian layout has its shortcuts, and an input method its Enter", async ({
  page,
  spinney,
}) => {
  await openEditor(page, spinney, "tree t { sequence { idle } }");
  const focused = page.locator(":focus");
  await card(page, "idle").click();
  await focused.dispatchEvent("keydown", { key: "в", code: "KeyD", ctrlKey: true });
  await expectSource(page, "{ idle; idle }");

  await page.keyboard.type("await");
  await focused.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await expect(focused).toHaveValue("wait");
  await page.keyboard.press("Enter");
  await expectSource(page, "{ idle; idle; wait(1) }");
});

test("the keyboard alone builds and rearranges a tree", async ({ page, spinney }) => {
  await openEditor(page, spinney, "");
  const press = async (keys: string, then: string) => {
    for (const key of keys.split(" ")) {
      await (key.startsWith("'") ? page.keyboard.type(key.slice(1)) : page.keyboard.press(key));
    }
    await expectSource(page, then);
  };
  await press(
    "a 'seq Enter Enter a 'idle Enter Enter a 'wait Enter Enter",
    "sequence { idle wait(1) }",
  );
  await press("Enter Control+a '2 Enter", "idle wait(2)");
  await press("Shift+ArrowLeft", "{ wait(2) idle }");
  await press("w 'inv Enter Enter", "invert { wait(2) } idle");
  await press("u Control+d", "{ wait(2) wait(2) idle }");
  await press("d", "wait(2) disabled wait(2)");
  await press("Delete", "{ wait(2) idle }");
  await press("Control+c ArrowLeft Control+v", "{ wait(2) idle idle }");
  await press("r 'race Enter Enter", "{ wait(2) race idle }");
  await press("ArrowRight Shift+ArrowDown", "race { idle }");
  await press("ArrowUp ArrowLeft Control+x", "sequence { race { idle } }");
  await press("Control+v", "race { idle wait(2) }");
  await press("Shift+ArrowUp", "race { idle } wait(2)");
  await press("ArrowLeft e", "race");
  await answer(page, "hurry");
  await expectSource(page, "sequence { hurry wait(2) } } tree hurry { race { idle } }");
  await press("Control+z", "sequence { race { idle } wait(2) }");
  await press("Control+Shift+z", "tree hurry");
  await card(page, "hurry").dblclick();
  await card(page, "race").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Unwrap" }).click();
  await expectSource(page, "tree hurry { idle }");
  await expect(page.getByRole("menu")).toBeHidden();

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await button(page, "Back to main").click();
  await card(page, "hurry").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Cut" }).click();
  await expectSource(page, "sequence { wait(2) }");
  await card(page, "wait").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Paste" }).click();
  await expectSource(page, "sequence { wait(2) hurry }");
});

test("the source and the graph follow each other, with problems on their nodes", async ({
  page,
  spinney,
}) => {
  const { onDisk } = await openEditor(
    page,
    spinney,
    "tree t {\r\n    sequence {\r\n        idle\r\n    }\r\n}\r\n",
  );
  await source(page).getByText("idle").click();
  await expect(card(page, "idle")).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("End");
  await page.keyboard.type('\nwiat(1) "<b>🌲</b>"');
  const typed = card(page, "<b>🌲</b>");
  await expect(typed).toHaveAttribute("data-problem", "error");
  await expect(page.getByRole("region", { name: "Problems" })).toContainText("tree.bt:4:9");

  await typed.click();
  await expect(page.locator(".source-selected")).toHaveText(["wiat", "(1)"]);
  await page.keyboard.type("rwait\n");
  await expect(page.locator(".source-node")).toHaveText(["sequence", "idle", "wait"]);
  // Nothing after `idle` can run, which a lint says.
  await expect(page.locator('.card[data-problem="warning"]')).not.toHaveCount(0);
  await save(page);
  expect(onDisk()).toContain('idle\r\n        wait(1) "<b>🌲</b>"\r\n');
});

test("panels declare tasks and variables, and play switches them", async ({ page, spinney }) => {
  writeFileSync(join(spinney.folder, "z.bt"), "action flee");
  await openEditor(
    page,
    spinney,
    `import "z.bt"
tree t { selector { sequence(abort: lower) { hurt; if fear > 1; flee }; idle } }
test "wrong" { tick; expect running flee }`,
  );
  await showTab(page, "Tasks");
  await page.getByLabel("Kind").selectOption("condition");
  await fill(page, "Name and parameters", "hurt");
  await expect(paletteItem(page, "hurt")).toBeVisible();
  await showTab(page, "Variables");
  await fill(page, "Name", "fear");
  await fill(page, "Name of fear", "dread");
  await expectSource(page, "if dread > 1");
  await expectSource(page, "var dread: float");

  await showTab(page, "Play");
  await fill(page, "dread", "2");
  await button(page, "Tick").click();
  await expect(card(page, "idle")).toHaveAttribute("data-status", "running");
  await page.getByRole("group", { name: "hurt" }).getByText("true").click();
  await button(page, "Tick").click();
  await expect(page.getByLabel("hurt aborted idle")).toBeAttached();
  const why = page.getByRole("region", { name: "Why" });
  await expect(why).toContainText("hurt went from failure to success");
  await expect(card(page, "hurt").getByRole("img", { name: "observed" })).toBeVisible();
  await card(page, "idle").click();
  await expect(why).not.toContainText("flee has been running");
  await expect(why).toContainText("idle was aborted on tick 2");
  await page.getByRole("group", { name: "flee" }).getByText("success").click();
  await button(page, "Tick").click();
  await expect(page.getByLabel("Agent")).toHaveText("Tick 3 · success");
  await button(page, "Step back").click();
  await expect(card(page, "flee")).toHaveAttribute("data-status", "running");

  await page.getByLabel("What to play").selectOption("Test: wrong");
  await expect(page.getByLabel("Verdict")).toHaveText("Failed");
  await expect(page.getByLabel("Steps")).toContainText("actual: idle");
});
