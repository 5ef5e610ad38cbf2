import { Crowd, init, Recorder, Tree } from "spinney";
import { draw } from "./draw.js";
import source from "./guard.bt?raw";
import { tasks } from "./guard.js";
import { WIDTH, Yard } from "./world.js";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
const score = document.querySelector("output") as HTMLOutputElement;

await init();
const yard = new Yard();
const crowd = new Crowd(Tree.fromText(source), tasks, { world: yard });
const agents = yard.guards.map((guard) => crowd.spawn(guard));
const recorder = new Recorder();
crowd.record(recorder);

// Edit guard.bt while the game runs, and the guards go on with the new tree.
import.meta.hot?.accept("./guard.bt?raw", (edited) => {
  console.log(crowd.reload(Tree.fromText(edited?.default)).summary);
});

canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
  const scale = WIDTH / canvas.clientWidth;
  yard.goal = { x: offsetX * scale, y: offsetY * scale };
});

document.querySelector("button")?.addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([recorder.export()]));
  Object.assign(document.createElement("a"), { href, download: "night-watch.rec" }).click();
  URL.revokeObjectURL(href);
});

let last: number | undefined;
requestAnimationFrame(function frame(now) {
  requestAnimationFrame(frame);
  // A tab that was hidden has missed its frames.
  const dt = Math.min((now - (last ?? now)) / 1000, 0.1);
  last = now;
  yard.step(dt);
  crowd.tick(dt);

  const moods = agents.map((agent) => agent.get("mood"));
  draw(
    pen,
    yard,
    agents.map((agent) => [agent.data, agent.get("mood")]),
  );
  const hunting = moods.filter((mood) => mood === "hunting").length;
  score.value = `Coins: ${yard.taken}. Caught: ${yard.caught}. Guards after you: ${hunting}.`;
});
