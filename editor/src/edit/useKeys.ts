import { useEffect } from "react";
import { fileCommands, focusCanvas, focusOn, keyOf, nodeCommands, textOf } from "./commands";
import { placeFor } from "./placing";
import { tick } from "./playing";
import { edit, useEditor } from "./store";

const within = ({ target }: Event, selector: string) =>
  target instanceof Element && target.closest(selector) !== null;

/** Where keys and the clipboard have their usual meaning. */
const TEXT = "input:not([type=checkbox]), textarea, select, .cm-editor";

function onKeyDown(event: KeyboardEvent): void {
  if (event.defaultPrevented || within(event, "dialog")) return;
  const key = keyOf(event);
  // A field undoes its own typing.
  const everywhere =
    within(event, ".cm-editor") || !within(event, TEXT)
      ? fileCommands
      : { save: fileCommands.save };
  const commands = [...Object.values(everywhere), ...(within(event, TEXT) ? [] : nodeCommands)];
  const command = commands.find(({ keys }) => keys.includes(key));
  if (command) {
    // A field sends its text when it loses the focus, and a save must include that.
    if (within(event, "input, textarea")) focusCanvas();
    command.run();
  } else if (key === "Escape") {
    focusCanvas();
  } else if (key === "Enter" && within(event, ".graph-canvas")) {
    useEditor.setState({ side: "Inspector" });
    focusOn(".inspector .fields :is(input, select, textarea)");
  } else if (key === "T" && !within(event, TEXT)) {
    useEditor.setState({ side: "Play" });
    tick();
  } else return;
  event.preventDefault();
}

function onCopy(event: ClipboardEvent): void {
  const { file, ids, selected } = useEditor.getState();
  const node = ids.indexOf(selected ?? "");
  const onCanvas = document.activeElement?.closest(".graph-canvas");
  if (!file || !onCanvas || (file.nodes[node]?.parent ?? null) === null) return;
  event.preventDefault();
  event.clipboardData?.setData("text/plain", textOf(file, node));
  if (event.type === "cut") edit(({ node }) => ({ kind: "cut", node }));
}

function onPaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData("text/plain");
  if (!text || document.activeElement?.closest(TEXT)) return;
  event.preventDefault();
  edit(({ file, node }) => ({ kind: "insert", ...placeFor(file, node), text }));
}

/** The keyboard and the clipboard, while the editor is shown. */
export function useKeys(active: boolean): void {
  useEffect(() => {
    if (!active) return;
    const listening = new AbortController();
    const { signal } = listening;
    document.addEventListener("keydown", onKeyDown, { signal });
    document.addEventListener("copy", onCopy, { signal });
    document.addEventListener("cut", onCopy, { signal });
    document.addEventListener("paste", onPaste, { signal });
    return () => listening.abort();
  }, [active]);
}
