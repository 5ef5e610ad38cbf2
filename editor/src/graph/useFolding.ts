import { useCallback, useMemo, useState } from "react";
import { type Layout, layOut } from "./layout";
import { type GraphNode, lineage, outlineOf } from "./model";

/** Which part of a tree is shown, and its layout. */
export function useFolding(
  nodes: readonly GraphNode[],
  startsCollapsed: ReadonlySet<string> | undefined,
) {
  const outline = useMemo(() => outlineOf(nodes), [nodes]);
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [entered, enter] = useState<string>();
  const [compact, setCompact] = useState(true);
  const root = (entered === undefined ? undefined : outline.byId.get(entered)) ?? nodes[0];

  const isCollapsed = useCallback(
    (id: string) => id !== root?.id && (chosen.get(id) ?? startsCollapsed?.has(id) ?? false),
    [chosen, startsCollapsed, root?.id],
  );
  const layout = useMemo<Layout>(
    () =>
      root
        ? layOut(outline, root, isCollapsed, compact)
        : { boxes: new Map(), width: 1, height: 1 },
    [outline, root, isCollapsed, compact],
  );
  const toggle = useCallback(
    (id: string) => setChosen((old) => new Map(old).set(id, !isCollapsed(id))),
    [isCollapsed],
  );

  return {
    outline,
    root,
    layout,
    compact,
    setCompact,
    isCollapsed,
    toggle,
    /** Shows only what is at and beneath a node. */
    enter,
    /** The node itself, or the collapsed one that hides it. */
    shownFor: (id: string) => lineage(outline, id).find((above) => layout.boxes.has(above)),
    /** Expands, and steps out, as far as it takes to show a node. */
    uncover(id: string) {
      if (layout.boxes.has(id) || !outline.byId.has(id)) return;
      const above = lineage(outline, id).slice(1);
      if (root && !above.includes(root.id)) enter(undefined);
      setChosen((old) => new Map([...old, ...above.map((id) => [id, false] as const)]));
    },
  };
}

export type Folding = ReturnType<typeof useFolding>;
