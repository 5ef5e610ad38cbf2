import {
  ArrowDownToLine,
  ArrowLeft,
  ArrowRight,
  ArrowUpFromLine,
  Ban,
  ClipboardPaste,
  Copy,
  CopyPlus,
  Group,
  type LucideIcon,
  PackagePlus,
  PencilLine,
  Plus,
  Redo2,
  Replace,
  Save,
  SaveAll,
  Scissors,
  Search,
  Trash2,
  Undo2,
  Ungroup,
} from "lucide-react";
import { takesChildren } from "../graph/model";
import type { EditedFile, TreeEdit } from "../messages";
import { notifyError } from "../shell/Notices";
import { focusOn } from "./focus";
import { ask } from "./Prompt";
import { goTo } from "./places";
import { beside, branchOf, childrenOf, headsBranch, isWithin, lastIn, placeFor } from "./placing";
import {
  type Aim,
  change,
  editSelected,
  type Intent,
  inTurn,
  listFiles,
  selectedNodes,
  send,
  useEditor,
} from "./store";
import { type Anchor, findUses, rename } from "./Uses";

export interface Command {
  label: string;
  icon: LucideIcon;
  /** As `keyOf` writes them. The first is the one that is shown. */
  keys: string[];
  run: () => unknown;
  /** Whether it acts on all of a selection, and not just on one node. */
  takesSeveral?: true;
}

/** Such as `Ctrl+Shift+Z`. The Command key counts as Ctrl. */
export function keyOf(event: KeyboardEvent): string {
  // A layout with no Latin letters, such as the Russian one, has its shortcuts where QWERTY does.
  const isOtherScript = /^(?!\p{Script=Latin})[\p{L}\p{M}]$/u.test(event.key);
  const typed = isOtherScript ? event.code.replace("Key", "") : event.key;
  const key = typed.length === 1 ? typed.toUpperCase() : typed.replace("Arrow", "");
  const held = [
    (event.ctrlKey || event.metaKey) && "Ctrl",
    event.altKey && "Alt",
    event.shiftKey && "Shift",
  ];
  return [...held, key].filter(Boolean).join("+");
}

function choose(intent: Intent): void {
  useEditor.setState({ intent });
  focusOn(".palette input");
}

function reorder(offset: number) {
  return editSelected(({ file, nodes }) => {
    const branches = nodes.map((node) => branchOf(file, node));
    return {
      kind: "move",
      nodes: branches,
      ...beside(file, branches.at(offset < 0 ? 0 : -1) ?? 0, offset),
    };
  });
}

function moveOut({ file, nodes }: Aim): TreeEdit | undefined {
  const parent = file.nodes[nodes[0] ?? -1]?.parent ?? null;
  if (parent === null || file.nodes[parent]?.parent === null) return undefined;
  return { kind: "move", nodes, ...beside(file, parent, 1) };
}

function moveIn({ file, nodes }: Aim): TreeEdit | undefined {
  const siblings = childrenOf(file, file.nodes[nodes[0] ?? -1]?.parent ?? -1);
  const at = siblings.findIndex((sibling) => nodes.includes(sibling));
  const after = siblings.slice(at).find((sibling) => !nodes.includes(sibling));
  const parent = [siblings[at - 1], after].find((sibling) =>
    takesChildren(file.nodes[sibling ?? -1]?.kind ?? "unknown"),
  );
  return parent === undefined ? undefined : { kind: "move", nodes, ...lastIn(file, parent) };
}

/** Deleting a Start that the user selected deletes its tree. */
function remove() {
  return editSelected(({ file, nodes, isSelected }) => {
    if (!isSelected) return undefined;
    const declaration = file.declarations.findIndex(({ tree }) => tree === nodes[0]);
    return declaration < 0 ? { kind: "delete", nodes } : { kind: "undeclare", declaration };
  });
}

/** Does something with the name of the selected node, as earlier edits leave that. */
const onName = (act: (anchor: Anchor) => Promise<void>) => async () => {
  const { file, ids, selected } = await inTurn(async () => useEditor.getState());
  const at = file?.nodes[ids.indexOf(selected ?? "")]?.head[0];
  if (file && at !== undefined)
    await act({ file: file.file, at, text: file.text }).catch(notifyError);
};

async function retrace(way: "undo" | "redo"): Promise<void> {
  await goTo(...((await send(() => way))?.touched ?? []));
}

const save = (what: "save" | "saveAll") => async () => (await change(() => what)) && listFiles();

async function extract(): Promise<void> {
  const name = await ask("Name of the new subtree");
  if (name) await editSelected(({ node }) => ({ kind: "extract", node, name }));
}

function indentOf({ nodes, text }: EditedFile, node: number): string {
  const [from = 0] = nodes[node]?.extent ?? [];
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", from) + 1, from))?.[0] ?? "";
}

/** The text that copying gives: each selected branch with its comments, and with its score. */
export function selectedText(): string | undefined {
  const { file } = useEditor.getState();
  if (!file) return undefined;
  const branches = selectedNodes().map((node) => {
    const parent = file.nodes[node]?.parent ?? -1;
    return headsBranch(file.nodes[parent]) && childrenOf(file, parent).length === 1 ? parent : node;
  });
  const tops = [...new Set(branches)].filter(
    (node) => !branches.some((top) => top !== node && isWithin(file, node, top)),
  );
  const indent = indentOf(file, tops[0] ?? 0);
  const lines = (node: number) =>
    indent +
    file.text
      .slice(...(file.nodes[node]?.extent ?? [0, 0]))
      .replaceAll(`\n${indentOf(file, node)}`, `\n${indent}`);
  return tops.map(lines).join("\n");
}

export const cut = () => editSelected(({ nodes }) => ({ kind: "cut", nodes }));

export const paste = (text: string) =>
  editSelected(({ file, node }) => ({ kind: "insert", ...placeFor(file, node), text }));

async function copy(): Promise<void> {
  const text = selectedText();
  if (text) await navigator.clipboard.writeText(text);
}

/** For the menu. Their keys come as the browser's clipboard events, which need no permission. */
export const clipboardCommands: Command[] = [
  { label: "Copy", icon: Copy, keys: ["Ctrl+C"], run: () => copy().catch(notifyError) },
  { label: "Cut", icon: Scissors, keys: ["Ctrl+X"], run: () => copy().then(cut, notifyError) },
  {
    label: "Paste",
    icon: ClipboardPaste,
    keys: ["Ctrl+V"],
    run: () => navigator.clipboard.readText().then(paste, notifyError),
  },
];

/** They work wherever the focus is. */
export const fileCommands = {
  undo: { label: "Undo", icon: Undo2, keys: ["Ctrl+Z"], run: () => retrace("undo") },
  redo: {
    label: "Redo",
    icon: Redo2,
    keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
    run: () => retrace("redo"),
  },
  save: {
    label: "Save",
    icon: Save,
    keys: ["Ctrl+S"],
    run: save("save"),
  },
  saveAll: { label: "Save all", icon: SaveAll, keys: ["Ctrl+Shift+S"], run: save("saveAll") },
} satisfies Record<string, Command>;

export const addCommand: Command = {
  label: "Add",
  icon: Plus,
  keys: ["A"],
  run: () => choose("add"),
};

/** They act on the selection, while the focus is on the canvas. */
export const nodeCommands: Command[] = [
  addCommand,
  { label: "Wrap", icon: Group, keys: ["W"], run: () => choose("wrap"), takesSeveral: true },
  {
    label: "Unwrap",
    icon: Ungroup,
    keys: ["U"],
    run: () => editSelected(({ node }) => ({ kind: "unwrap", node })),
  },
  { label: "Replace", icon: Replace, keys: ["R"], run: () => choose("replace") },
  {
    label: "Move earlier",
    icon: ArrowLeft,
    keys: ["Shift+Left"],
    run: () => reorder(-1),
    takesSeveral: true,
  },
  {
    label: "Move later",
    icon: ArrowRight,
    keys: ["Shift+Right"],
    run: () => reorder(2),
    takesSeveral: true,
  },
  {
    label: "Move out",
    icon: ArrowUpFromLine,
    keys: ["Shift+Up"],
    run: () => editSelected(moveOut),
    takesSeveral: true,
  },
  {
    label: "Move in",
    icon: ArrowDownToLine,
    keys: ["Shift+Down"],
    run: () => editSelected(moveIn),
    takesSeveral: true,
  },
  {
    label: "Duplicate",
    icon: CopyPlus,
    keys: ["Ctrl+D"],
    run: () => editSelected(({ nodes }) => ({ kind: "duplicate", nodes })),
    takesSeveral: true,
  },
  { label: "Extract subtree", icon: PackagePlus, keys: ["E"], run: extract },
  { label: "Find uses", icon: Search, keys: ["F"], run: onName(findUses) },
  { label: "Rename", icon: PencilLine, keys: ["F2"], run: onName(rename) },
  {
    label: "Disable",
    icon: Ban,
    keys: ["D"],
    run: () =>
      editSelected(({ file, node, nodes }) => ({
        kind: "disable",
        nodes,
        disabled: !file.nodes[node]?.disabled,
      })),
    takesSeveral: true,
  },
  { label: "Delete", icon: Trash2, keys: ["Delete", "Backspace"], run: remove, takesSeveral: true },
];

/** Those that suit the selection. */
export function commandsFor({ file, ids, selected, also } = useEditor.getState()): Command[] {
  const isTree = file?.nodes[ids.indexOf(selected ?? "")]?.parent === null;
  const suitsTree = ["Add", "Find uses", "Rename", "Delete"];
  return nodeCommands.filter(({ label, takesSeveral }) =>
    also.length > 0 ? takesSeveral : !isTree || suitsTree.includes(label),
  );
}
