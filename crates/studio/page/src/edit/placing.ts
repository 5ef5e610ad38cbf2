import { type Dragged, type DropTarget, takesChildren } from "../graph/model";
import { BRANCH_HEADS, type EditedFile, type PaletteItem, type TreeEdit } from "../messages";

/** Before the child at `index`. */
export interface Place {
  parent: number;
  index: number;
}

export function childrenOf({ nodes }: EditedFile, parent: number): number[] {
  return nodes.flatMap((node, index) => (node.parent === parent ? [index] : []));
}

export const headsBranch = (node?: { name: string }) => BRANCH_HEADS.includes(node?.name ?? "");

/** What the tree at `tree` can use: its `node` parameters, and all that they don't hide. */
export function itemsIn(palette: readonly PaletteItem[], tree: number): PaletteItem[] {
  const own = palette.filter(({ owner }) => owner === tree);
  const isHidden = (name: string) => own.some((it) => it.name === name);
  return [...own, ...palette.filter(({ name, owner }) => owner === null && !isHidden(name))];
}

export function lastIn(file: EditedFile, parent: number): Place {
  return { parent, index: childrenOf(file, parent).length };
}

/** `offset` counts siblings from the node: 0 is before it, and 1 is after it. */
export function beside(file: EditedFile, node: number, offset: number): Place {
  const parent = file.nodes[node]?.parent ?? null;
  if (parent === null) return lastIn(file, node);
  return { parent, index: Math.max(0, childrenOf(file, parent).indexOf(node) + offset) };
}

/** Where a new node goes: into the selected one if that has room, or else after its branch. */
export function placeFor(file: EditedFile, node: number): Place {
  const { kind = "start", parent = null } = file.nodes[node] ?? {};
  const isFull = kind === "decorator" && childrenOf(file, node).length > 0;
  if (parent === null || (takesChildren(kind) && !isFull)) return lastIn(file, node);
  return beside(file, headsBranch(file.nodes[parent]) ? parent : node, 1);
}

/** A decorator is of no use without a child, so choosing one wraps the node that it is meant for. */
export function addOrWrap(
  file: EditedFile,
  node: number,
  item: PaletteItem,
  nodes = [node],
): TreeEdit {
  const kind = file.nodes[node]?.kind ?? "start";
  const isBranch = headsBranch(item) && kind === "composite";
  return item.group === "decorator" && kind !== "start" && !isBranch
    ? { kind: "wrap", nodes, name: item.name }
    : { kind: "insert", ...placeFor(file, node), text: item.template };
}

/** The highest node of which `node` is the only descendant at each level. */
export function branchOf(file: EditedFile, node: number): number {
  const parent = file.nodes[node]?.parent ?? null;
  return parent !== null && file.nodes[parent]?.kind === "decorator"
    ? branchOf(file, parent)
    : node;
}

export function isWithin({ nodes }: EditedFile, node: number, top: number): boolean {
  let at: number | null = node;
  while (at !== null && at > top) at = nodes[at]?.parent ?? null;
  return at === top;
}

/** What a drop does, and where it shows; nothing if it isn't allowed. A selected node brings the rest. */
export function dropping(
  file: EditedFile,
  ids: readonly string[],
  dragged: Dragged,
  target: DropTarget,
  selected: number[],
): { edit: TreeEdit; shown: DropTarget } | undefined {
  // An empty file's Start is not among its nodes.
  const node = Math.max(ids.indexOf(target.id), 0);
  const kind = file.nodes[node]?.kind ?? "start";
  const on: DropTarget = { id: target.id, place: "on" };
  if (dragged.kind === "port") {
    const parent = ids.indexOf(dragged.id);
    if (kind === "start" || isWithin(file, parent, node)) return undefined;
    return { edit: { kind: "move", nodes: [node], ...lastIn(file, parent) }, shown: on };
  }

  const side = target.place === "on" && !takesChildren(kind) ? "after" : target.place;
  const shown: DropTarget = { id: target.id, place: side };
  const place = side === "on" ? lastIn(file, node) : beside(file, node, side === "after" ? 1 : 0);
  if (dragged.kind === "node") {
    const moved = ids.indexOf(dragged.id);
    const nodes = selected.includes(moved) ? selected : [moved];
    if (nodes.some((top) => isWithin(file, node, top))) return undefined;
    return { edit: { kind: "move", nodes, ...place }, shown };
  }

  const tree = file.nodes.findLastIndex(({ parent }, at) => at <= node && parent === null);
  const item = itemsIn(file.palette, tree).find(({ name }) => name === dragged.data);
  if (!item) return undefined;
  if (target.place === "on" && item.group === "decorator") {
    return { edit: addOrWrap(file, node, item), shown: on };
  }
  if (target.place === "on" && item.group === "composite" && !takesChildren(kind)) {
    return { edit: { kind: "wrap", nodes: [node], name: item.name }, shown: on };
  }
  return { edit: { kind: "insert", ...place, text: item.template }, shown };
}
