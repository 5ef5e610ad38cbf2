import { type KeyboardEvent, memo, useState } from "react";
import { startDrag } from "../graph/dragging";
import { nodeIcon } from "../graph/icons";
import { takesChildren } from "../graph/model";
import type { PaletteItem } from "../messages";
import { Prose } from "../shell/Prose";
import { awaitNode, commitTyped, holdTyped, takeTyped, useAdding } from "./adding";
import { addOrWrap } from "./placing";
import { editSelected, type Intent, useEditor } from "./store";

const GROUPS = [
  ["composite", "Composites"],
  ["decorator", "Decorators"],
  ["action", "Actions"],
  ["condition", "Conditions"],
  ["subtree", "Subtrees"],
] as const;

const PROMPTS: Record<Intent, string> = {
  add: "Search nodes (A)",
  wrap: "Wrap it in…",
  replace: "Replace it with…",
};

/** Lower is better; -1 is no match. */
function rank({ name, doc }: PaletteItem, words: string): number {
  const [plain, wanted] = [name.toLowerCase(), words.replaceAll(" ", "_")];
  const ways = [plain === wanted, plain.startsWith(wanted), plain.includes(wanted)];
  return [...ways, doc.toLowerCase().includes(words)].indexOf(true);
}

function PaletteView({ items }: { items: readonly PaletteItem[] }) {
  const intent = useEditor((state) => state.intent);
  const { adding } = useAdding();
  const [query, setQuery] = useState("");
  const [cursor, setCursor] = useState<string>();
  const words = query.trim().toLowerCase();
  const shown = GROUPS.flatMap(([group]) => items.filter((item) => item.group === group)).filter(
    (item) => rank(item, words) >= 0 && (intent !== "wrap" || takesChildren(item.group)),
  );
  const best = words ? shown.toSorted((a, b) => rank(a, words) - rank(b, words))[0] : undefined;
  const current = shown.find(({ name }) => name === cursor) ?? best;

  function reset() {
    setQuery("");
    setCursor(undefined);
    useEditor.setState({ intent: "add" });
  }

  function use(item: PaletteItem) {
    const added = editSelected(({ file, node, nodes }) => {
      if (intent === "add") return addOrWrap(file, node, item, nodes);
      return intent === "wrap"
        ? { kind: intent, nodes, name: item.name }
        : { kind: intent, node, name: item.name };
    });
    reset();
    awaitNode(added);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") reset();
    if (event.key === "Enter" && adding) commitTyped();
    else if (event.key === "Enter" && current) use(current);
    else if (step) setCursor(shown[(current ? shown.indexOf(current) : -1) + step]?.name ?? cursor);
    else return;
    event.preventDefault();
  }

  return (
    <section
      className="panel palette"
      aria-label="Palette"
      data-intent={intent}
      onBlur={({ currentTarget, relatedTarget }) =>
        currentTarget.contains(relatedTarget) || useEditor.setState({ intent: "add" })
      }
    >
      <input
        type="search"
        aria-label="Search nodes"
        placeholder={PROMPTS[intent]}
        value={adding?.text ?? query}
        data-untouched={!(adding?.text ?? query) || undefined}
        onBlur={takeTyped}
        onChange={(event) => {
          if (adding) return holdTyped(event.target.value);
          setQuery(event.target.value);
          setCursor(undefined);
        }}
        onKeyDown={onKeyDown}
      />
      <div className="panel-body" tabIndex={-1}>
        {GROUPS.filter(([group]) => shown.some((item) => item.group === group)).map(
          ([group, title]) => (
            <details key={group + (words && " found")} open>
              <summary>{title}</summary>
              {shown
                .filter((item) => item.group === group)
                .map((item) => {
                  const Icon = nodeIcon({ kind: item.file ? "subtree" : group, name: item.name });
                  return (
                    <button
                      key={item.name}
                      ref={(row) =>
                        void (item === current && row?.scrollIntoView({ block: "nearest" }))
                      }
                      type="button"
                      tabIndex={-1}
                      title={item.doc || item.template}
                      data-kind={group}
                      aria-current={item === current}
                      draggable
                      onDragStart={(event) => startDrag(event, { kind: "new", data: item.name })}
                      onClick={() => use(item)}
                    >
                      <Icon className="card-icon" size={14} />
                      <span className="clipped">{item.name}</span>
                    </button>
                  );
                })}
            </details>
          ),
        )}
        {shown.length === 0 && (
          <p className="hint">No such node. Declare the game's own under Tasks.</p>
        )}
      </div>
      {current?.doc && (
        <p className="hint">
          <Prose text={current.doc} />
        </p>
      )}
    </section>
  );
}

/** Most edits leave the palette as it is. */
export const Palette = memo(PaletteView, (a, b) => JSON.stringify(a) === JSON.stringify(b));
