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
  /** Its place among its siblings, from 1, if they are set in columns like a newspaper's. */
  ordinal?: number;
}

export interface Layout {
  boxes: ReadonlyMap<string, Box>;
  width: number;
  height: number;
}

export const LEVEL = CARD_HEIGHT + 18;
const ROW = CARD_HEIGHT + 4;
export const INDENT = 12;
/** The room for the numbered rail at the left of a newspaper column. */
export const RAIL = 22;
const BETWEEN_STACKS = 10;
const GAP = 12;

/** A laptop's graph pane. A fixed size keeps the layout from changing with the window. */
const PANE = { width: 1000, height: 600 };

type Children = (node: GraphNode) => readonly GraphNode[];

/** A node that is set beside its siblings, with the cards stacked under it. */
interface Column {
  cards: Box[];
  width: number;
  height: number;
  children: Column[];
}

/** How tightly a tree is set. */
interface Setting {
  /** How many more nodes with several children may spread them out, on the way down. */
  forks: number;
  /** Sibling stacks share a column up to this height; with 0 each has its own. */
  columnHeight: number;
}

/** Newspaper columns are tried only for trees that they could make readable. */
const NEWSPAPER_CARDS = 200;
const COLUMN_HEIGHTS = [0, 300, 380, 460, 540, 620, 700, 860];
/** In columns, a branch of up to this many cards is stacked at any depth. */
const SMALL_BRANCH = 16;
/** A tighter setting is harder to read, so it must let the tree be drawn this much larger. */
const GAIN = 1.05;

/**
 * Lays a tree out from the top down. When `compact`, and the tree would not fit otherwise, its
 * lower levels are stacked under their parents, in the way that lets it be drawn largest.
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
  const set = (setting: Setting) => place(columnOf(root, setting, children, widths));
  const zoom = ({ width, height }: Layout) => Math.min(1, PANE.width / width, PANE.height / height);

  let best = set({ forks: Infinity, columnHeight: 0 });
  for (const columnHeight of widths.size <= NEWSPAPER_CARDS ? COLUMN_HEIGHTS : [0]) {
    for (const forks of [4, 3, 2, 1]) {
      if (!compact || zoom(best) * GAIN >= 1) return best;
      const layout = set({ forks, columnHeight });
      if (zoom(layout) > zoom(best) * GAIN) best = layout;
    }
  }
  return best;
}

function column(cards: Box[], children: Column[] = []): Column {
  const width = cards.reduce((widest, card) => Math.max(widest, card.x + card.width), 0);
  return { cards, width, height: (cards.at(-1)?.y ?? 0) + ROW, children };
}

function columnOf(
  node: GraphNode,
  { forks, columnHeight }: Setting,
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
  const columns = spread.map((child) => {
    const isSmall =
      columnHeight > 0 && hierarchy(child, children).descendants().length <= SMALL_BRANCH;
    const forksLeft = spread.length === 1 ? forks : isSmall ? 0 : forks - 1;
    return columnOf(child, { forks: forksLeft, columnHeight }, children, widths);
  });
  return column(cards, newspaper(columns, columnHeight));
}

/** Sets stacks one under another, and goes on to the next column when one is full. */
function newspaper(siblings: Column[], columnHeight: number): Column[] {
  const columns: Column[] = [];
  const isStack = (column: Column) => column.children.length === 0;
  siblings.forEach((stack, index) => {
    if (!isStack(stack)) {
      columns.push(stack);
      return;
    }
    const last = columns.at(-1);
    const fits = last && isStack(last) && last.height + stack.height <= columnHeight;
    const above = fits ? columns.pop() : undefined;
    const top = above ? above.height + BETWEEN_STACKS : 0;
    const cards = stack.cards.map((card, row) => ({
      ...card,
      x: card.x + RAIL,
      y: card.y + top,
      stacked: true,
      ordinal: row === 0 ? index + 1 : undefined,
    }));
    columns.push(column([...(above?.cards ?? []), ...cards]));
  });
  return columns.length < siblings.length ? columns : siblings;
}

function place(root: Column): Layout {
  const columns = tree<Column>()
    .nodeSize([1, LEVEL])
    .separation(
      (a, b) => (a.data.width + b.data.width) / 2 + GAP * (a.parent === b.parent ? 1 : 1.5),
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
    const covered = Math.min(Math.ceil((data.height - ROW) / LEVEL), levels.height - depth);
    for (let last = data, level = 0; level < covered; level++) {
      const filler = { ...column([]), width: data.width };
      last.children = [filler];
      last = filler;
    }
  }
  return root;
}
