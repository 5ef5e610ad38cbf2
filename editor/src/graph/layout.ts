import { hierarchy, tree } from "d3-hierarchy";
import { CARD_HEIGHT, cardWidth } from "./cardSize";
import type { GraphNode, Outline } from "./model";

/** A card's place, by its top left corner. */
export interface Box {
  node: GraphNode;
  x: number;
  y: number;
  width: number;
  /** Whether it is listed under its parent, and not set beside its siblings. */
  stacked: boolean;
}

export interface Layout {
  boxes: ReadonlyMap<string, Box>;
  width: number;
  height: number;
}

const LEVEL = CARD_HEIGHT + 22;
const ROW = CARD_HEIGHT + 5;
export const INDENT = 14;
const GAP = 12;

/** A laptop's graph pane. A fixed size keeps the layout from changing with the window. */
const PANE = { width: 1000, height: 600 };

type Children = (node: GraphNode) => readonly GraphNode[];

/** A node that is set beside its siblings, with the cards stacked under it. */
interface Column {
  cards: Box[];
  width: number;
  children: Column[];
}

/**
 * Lays a tree out from the top down. When `compact`, the levels from some depth on are stacked
 * under their parents: the depth that lets the tree be drawn largest.
 */
export function layOut(
  outline: Outline,
  root: GraphNode,
  isCollapsed: (id: string) => boolean,
  compact: boolean,
): Layout {
  const children: Children = ({ id }) => (isCollapsed(id) ? [] : (outline.children.get(id) ?? []));
  const widths = new Map(
    hierarchy(root, children)
      .descendants()
      .map(({ data }) => [data, cardWidth(data)]),
  );
  const stackedFrom = (depth: number) => place(columnOf(root, depth, children, widths));
  const zoom = ({ width, height }: Layout) => Math.min(1, PANE.width / width, PANE.height / height);

  let best = stackedFrom(Infinity);
  if (!compact || zoom(best) === 1) return best;
  for (const depth of [4, 3, 2, 1]) {
    const layout = stackedFrom(depth);
    if (zoom(layout) > zoom(best)) best = layout;
  }
  return best;
}

/** `forks` is how many more nodes with several children may spread them out, on the way down. */
function columnOf(
  node: GraphNode,
  forks: number,
  children: Children,
  widths: ReadonlyMap<GraphNode, number>,
): Column {
  const cards: Box[] = [];
  const add = (node: GraphNode, x: number) => {
    cards.push({ node, x, y: cards.length * ROW, width: widths.get(node) ?? 0, stacked: x > 0 });
    if (forks === 0) for (const child of children(node)) add(child, x + INDENT);
  };
  add(node, 0);
  const spread = forks === 0 ? [] : children(node);
  const forksLeft = spread.length > 1 ? forks - 1 : forks;
  return {
    cards,
    width: cards.reduce((widest, card) => Math.max(widest, card.x + card.width), 0),
    children: spread.map((child) => columnOf(child, forksLeft, children, widths)),
  };
}

function place(root: Column): Layout {
  const columns = tree<Column>()
    .nodeSize([1, LEVEL])
    .separation(
      (a, b) => (a.data.width + b.data.width) / 2 + GAP * (a.parent === b.parent ? 1 : 2),
    )(hierarchy(padded(root)))
    .descendants();
  const left = columns.reduce((least, { x, data }) => Math.min(least, x - data.width / 2), 0);
  const layout = { boxes: new Map<string, Box>(), width: 1, height: 1 };
  for (const { x, y, data } of columns) {
    for (const card of data.cards) {
      const box = { ...card, x: Math.round(card.x + x - data.width / 2 - left), y: card.y + y };
      layout.boxes.set(card.node.id, box);
      layout.width = Math.max(layout.width, box.x + box.width);
      layout.height = Math.max(layout.height, box.y + CARD_HEIGHT);
    }
  }
  return layout;
}

/** Hangs empty columns under each stack, so that no deeper level of a neighbor slides into it. */
function padded(root: Column): Column {
  const levels = hierarchy(root);
  for (const { data, depth } of levels.leaves()) {
    const covered = Math.min(
      Math.ceil(((data.cards.length - 1) * ROW) / LEVEL),
      levels.height - depth,
    );
    for (let last = data, level = 0; level < covered; level++) {
      const filler = { cards: [], width: data.width, children: [] };
      last.children = [filler];
      last = filler;
    }
  }
  return root;
}
