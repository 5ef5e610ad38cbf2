import type { Vec2 } from "spinney";
import type { Mood } from "./guard.g.js";
import { type Guard, HEIGHT, LIGHT, WIDTH, type Yard } from "./world.js";

const COLORS: Record<Mood, string> = { calm: "#7fb4e8", wary: "#f0a04b", hunting: "#f25f5c" };

export function draw(pen: CanvasRenderingContext2D, yard: Yard, moods: [Guard, Mood][]): void {
  const disc = ({ x, y }: Vec2, radius: number, color: string, facing = 0, spread = Math.PI) => {
    pen.fillStyle = color;
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, radius, facing - spread, facing + spread);
    pen.fill();
  };
  pen.fillStyle = "#1b2230";
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  for (const coin of yard.coins) disc(coin, 5, "#ffe066");
  for (const [guard, mood] of moods) {
    disc(guard, LIGHT.range, `${COLORS[mood]}30`, guard.facing, LIGHT.spread);
    disc(guard, 9, COLORS[mood]);
  }
  disc(yard.thief, 8, "#ffffff");
}
