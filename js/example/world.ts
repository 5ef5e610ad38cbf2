// The game itself, which knows nothing of trees.

import type { Vec2 } from "spinney";

export const WIDTH = 800;
export const HEIGHT = 500;
/** A lantern's reach, and half its angle. */
export const LIGHT = { range: 140, spread: 0.55 };

const THIEF_SPEED = 175;
const TOUCH = 16;
const HIDEOUT: Vec2 = { x: 30, y: HEIGHT - 30 };

export interface Guard extends Vec2 {
  /** In radians. */
  facing: number;
}

export function distance(a: Vec2, b: Vec2): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function bearing(from: Vec2, to: Vec2): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

/** Gives whether it has arrived. */
export function move(who: Vec2, to: Vec2, step: number): boolean {
  const left = distance(who, to);
  const part = left <= step ? 1 : step / left;
  who.x += (to.x - who.x) * part;
  who.y += (to.y - who.y) * part;
  return part === 1;
}

function anywhere(): Vec2 {
  return { x: 40 + Math.random() * (WIDTH - 80), y: 40 + Math.random() * (HEIGHT - 80) };
}

export class Yard {
  thief = { ...HIDEOUT };
  /** Where the thief is going. */
  goal = { ...HIDEOUT };
  coins = Array.from({ length: 5 }, anywhere);
  guards: Guard[] = [0, 1, 2, 3, 4].map((at) => ({ x: 200 + at * 120, y: 120, facing: at }));
  taken = 0;
  caught = 0;

  isLit(guard: Guard): boolean {
    const isAhead = Math.cos(bearing(guard, this.thief) - guard.facing) > Math.cos(LIGHT.spread);
    return isAhead && distance(guard, this.thief) < LIGHT.range;
  }

  step(dt: number): void {
    move(this.thief, this.goal, THIEF_SPEED * dt);
    for (const coin of this.coins.filter((coin) => distance(coin, this.thief) < TOUCH)) {
      Object.assign(coin, anywhere());
      this.taken++;
    }
    if (this.guards.some((guard) => distance(guard, this.thief) < TOUCH)) {
      // Away from the guard, whichever side of the yard that is.
      this.thief = { ...HIDEOUT, x: this.thief.x < WIDTH / 2 ? WIDTH - HIDEOUT.x : HIDEOUT.x };
      this.goal = { ...this.thief };
      this.caught++;
    }
  }
}
