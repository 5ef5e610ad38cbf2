import type { KindView, MarkView, StatusView } from "../messages";

/** A node as it is written. A graph's list has parents before children, in written order. */
export interface GraphNode {
  id: string;
  /** `null` for the first node, which is Start. */
  parent: string | null;
  kind: KindView;
  /** Of the built-in node, task or tree. */
  name: string;
  label?: string | null;
  /** Its arguments as written, without brackets and without `abort:`. */
  args?: string;
  /** `self`, `lower` or `both`. */
  abort?: string | null;
  /** Whether some composite's abort observes it. */
  observed?: boolean;
  disabled?: boolean;
}

/** A delay that a node makes, or bears. */
export type Phase = NonNullable<MarkView["phase"]>;

/** What changes about a node without moving it. */
export interface Marks {
  status?: StatusView;
  /** Its status is from an earlier run of its parent, or the tree has ended. */
  faded?: boolean;
  /** The current value of a `priority`, and whether it is the best of its selector's. */
  score?: { text: string; best: boolean };
  phase?: Phase;
  breakpoint?: boolean;
  problem?: { severity: "error" | "warning"; message: string };
}

/** A line from the cause of an abort to its victim. */
export interface Arrow {
  from: string;
  to: string;
  /** A later abort has followed it. */
  faded?: boolean;
}

/** What is dragged: a node, the port under a parent, or something from outside the graph. */
export type Dragged =
  { kind: "node"; id: string } | { kind: "port"; id: string } | { kind: "new"; data: string };

/** Where it is dropped: beside a node among its siblings, or on the node itself. */
export interface DropTarget {
  id: string;
  place: "before" | "after" | "on";
}

/** A list of nodes, indexed. */
export interface Outline {
  byId: ReadonlyMap<string, GraphNode>;
  children: ReadonlyMap<string, GraphNode[]>;
}

export function outlineOf(nodes: readonly GraphNode[]): Outline {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const children = new Map<string, GraphNode[]>(nodes.map((node) => [node.id, []]));
  for (const node of nodes) {
    if (node.parent !== null) children.get(node.parent)?.push(node);
  }
  return { byId, children };
}

/** The ids from a node up to the root. */
export function lineage(outline: Outline, id: string): string[] {
  const ids: string[] = [];
  for (let node = outline.byId.get(id); node; ) {
    ids.push(node.id);
    node = node.parent === null ? undefined : outline.byId.get(node.parent);
  }
  return ids;
}

export const takesChildren = (kind: KindView) =>
  ["start", "composite", "decorator", "cleanup"].includes(kind);

export function titleOf(node: GraphNode): string {
  return node.kind === "start" ? "Start" : (node.label ?? node.name);
}

/** The quieter text after the title. */
export function detailOf(node: GraphNode): string {
  if (node.kind === "start") return node.name;
  return node.label && node.name !== "priority" ? "" : (node.args ?? "");
}

/** The node as one line of source, near enough for a tooltip or a search. */
export function sourceOf(node: GraphNode): string {
  const args = [node.args, node.abort && `abort: ${node.abort}`].filter(Boolean).join(", ");
  const isKeyword = ["if", "set", "reset"].includes(node.name);
  const head = node.name + (args && (isKeyword ? ` ${args}` : `(${args})`));
  return node.label ? `${head} "${node.label}"` : head;
}

export function showsScore(node: GraphNode): boolean {
  return node.kind === "decorator" && node.name === "priority";
}
