import { Zap } from "lucide-react";
import { sourceOf } from "../graph/model";
import { StatusIcon } from "../graph/StatusIcon";
import type { Sentence } from "../messages";
import { Panel } from "../shell/controls";
import { Place, Sentences } from "../shell/Sentences";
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
  const links = { onNode: chooseNode, timeline: { now: sight?.tick ?? 0, goTo } };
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
          <Sentences sentences={abort.why} {...links} />
        </div>
      ))}
      <Sentences sentences={why} {...links} />
    </Panel>
  );
}
