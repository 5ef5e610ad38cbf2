import { StatusIcon } from "../graph/StatusIcon";
import { Panel } from "../shell/controls";
import { chooseSlot, sameSlot, useSession } from "./session";

export function Agents() {
  const roster = useSession((session) => session.roster);
  const chosen = useSession((session) => session.slot);
  const inCrowd = useSession((session) => session.live?.agents ?? 0);
  const agents = roster?.agents ?? [];
  const severalCrowds = agents.some(({ slot }) => slot.crowd !== agents[0]?.slot.crowd);
  const listed = agents.filter(({ slot }) => slot.crowd === chosen?.crowd).length;
  const finder = chosen && (inCrowd > listed || Boolean(roster?.unlisted)) && (
    <input
      type="number"
      min={0}
      aria-label="Go to agent"
      placeholder="Go to agent"
      onKeyDown={({ key, currentTarget: { valueAsNumber: index } }) => {
        if (key === "Enter" && Number.isSafeInteger(index) && index >= 0)
          chooseSlot({ ...chosen, index });
      }}
    />
  );
  return (
    <Panel title="Agents" className="agents" tools={finder}>
      {agents.map(({ slot, status, branch }) => {
        const name = `${severalCrowds ? slot.crowd : "Agent"} ${slot.index}`;
        return (
          <button
            key={name}
            type="button"
            aria-pressed={sameSlot(slot, chosen)}
            title={`${name}: ${branch ?? status ?? "gone"}`}
            onClick={() => chooseSlot(slot)}
          >
            <StatusIcon status={status ?? "idle"} />
            <b>{name}</b>
            <span className="muted clipped">{branch ?? status ?? "gone"}</span>
          </button>
        );
      })}
    </Panel>
  );
}
