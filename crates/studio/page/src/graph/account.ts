import type { AccountView, StatusView } from "../messages";
import type { Arrow, Marks } from "./model";

/** Gives the id of the card that has a number in an account. */
type IdOf = (node: number) => string;

export function marksOf(account: AccountView | undefined, idOf: IdOf): Map<string, Marks> {
  return new Map(
    account?.marks.map(({ node, status, stale, score, phase }) => [
      idOf(node),
      { status, faded: stale, score: score ?? undefined, phase: phase ?? undefined },
    ]),
  );
}

export function arrowsOf({ aborts }: AccountView, idOf: IdOf): Arrow[] {
  const last = aborts.at(-1)?.tick;
  return aborts.flatMap(({ cause, victim, tick }) =>
    victim === null ? [] : { from: idOf(cause ?? victim), to: idOf(victim), faded: tick !== last },
  );
}

export function statusOf(account: AccountView | undefined, node: number): StatusView {
  return account?.marks.find((mark) => mark.node === node)?.status ?? "idle";
}
