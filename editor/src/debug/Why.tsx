import { Zap } from "lucide-react";
import { sourceOf } from "../graph/model";
import { StatusIcon } from "../graph/StatusIcon";
import type { Sentence } from "../messages";
import { Panel } from "../shell/controls";
import { Breakpoints } from "./Breakpoints";
import { chooseNode, goTo, useSession } from "./session";

/** The reasons for the chosen node, or with none chosen, for the agent. */
export function Why() {
  const { sight, tree, node, live } = useSession();
  const chosen = node === undefined ? undefined : tree?.nodes[node];
  const status = sight?.moment.statuses[node ?? 0] ?? "idle";
  const why = sight?.why ?? [];
  const isTold = ({ text }: Sentence) => why.some((told) => told.text === text);
  const aborts = chosen
    ? []
    : (sight?.aborts ?? []).filter((abort) => !abort.why.slice(0, 1).every(isTold));
  return (
    <Panel
      title="Why"
      className="why"
      tools={
        chosen && node !== undefined ? (
          <>
            <StatusIcon status={status} />
            <code className="clipped">{sourceOf({ ...chosen, id: "", parent: null })}</code>
            <Place place={chosen.place} />
            <span className="spring" />
            {live && <Breakpoints node={node} />}
          </>
        ) : (
          <span className="muted spring">Click a node to ask why it runs, or why not.</span>
        )
      }
    >
      {sight?.gone && <p className="muted">This agent is gone. This is how it left.</p>}
      {aborts.toReversed().map((abort) => (
        <div key={`${abort.tick} ${abort.victim}`} className="why-abort">
          <Zap size={14} />
          <Sentences sentences={abort.why} />
        </div>
      ))}
      <Sentences sentences={why} />
    </Panel>
  );
}

function Place({ place }: { place: string }) {
  return (
    <span className="place" title={place}>
      {place.split(/[/\\]/).at(-1)?.replace(/:\d+$/, "")}
    </span>
  );
}

/** Sets what is between backticks as code. */
function Prose({ text }: { text: string }) {
  const parts = [...text.matchAll(/`([^`]+)`|`?[^`]*/g)];
  return parts.map(({ 0: whole, 1: code, index }) =>
    code ? <code key={index}>{code}</code> : whole,
  );
}

function Sentences({ sentences }: { sentences: Sentence[] }) {
  const now = useSession((session) => session.sight?.tick);
  // A sentence has no identity but its place in the answer.
  const numbered = sentences.map((sentence, number) => ({ ...sentence, number }));
  return (
    <div>
      {numbered.map(({ number, text, detail, node, tick, place }) => (
        <p key={number} className={detail ? "detail" : undefined}>
          <Prose text={text} />
          {node !== null && place && (
            <button type="button" className="link" onClick={() => chooseNode(node)}>
              <Place place={place} />
            </button>
          )}
          {tick !== null && tick !== now && (
            <button type="button" className="link" onClick={() => goTo(tick)}>
              go to tick {tick}
            </button>
          )}
        </p>
      ))}
    </div>
  );
}
