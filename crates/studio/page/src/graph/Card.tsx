import type { Node, NodeProps } from "@xyflow/react";
import { Eye, Minus, Zap } from "lucide-react";
import { createContext, memo, useContext } from "react";
import { startDrag } from "./dragging";
import { nodeIcon } from "./icons";
import {
  type DropTarget,
  detailOf,
  type GraphNode,
  type Marks,
  type Phase,
  showsScore,
  sourceOf,
  takesChildren,
  titleOf,
} from "./model";
import { StatusIcon } from "./StatusIcon";

export type CardData = {
  node: GraphNode;
  marks: Marks;
  stacked: boolean;
  selected: boolean;
  found: boolean;
  draggable: boolean;
  childCount: number;
  collapsed: boolean;
  /** The title of what runs, or was just aborted, inside a collapsed node. */
  inner?: string;
  /** A recent abort inside a collapsed node, whatever that has done since. */
  innerAbort?: { title: string; faded?: boolean };
  /** That of a node inside a collapsed one. */
  innerPhase?: Phase;
  drop?: DropTarget["place"];
};

export type CardNode = Node<CardData, "card">;

/** Collapses or expands a node. */
export const ToggleContext = createContext<(id: string) => void>(() => {});

const PHASES: Record<Phase, string> = {
  holds: "A commit holds: nothing above it can interrupt",
  "put off": "A commit puts this retry or abort off",
  due: "This clean-up is due",
  waits: "This waits for clean-up, and has not started",
};

function CardView({ data }: NodeProps<CardNode>) {
  const { node, marks, draggable, collapsed } = data;
  const toggle = useContext(ToggleContext);
  const Icon = nodeIcon(node);
  const status = marks.status ?? "idle";
  const detail = detailOf(node);
  const phase = marks.phase ?? data.innerPhase;
  return (
    <div
      className={draggable ? "card nopan" : "card"}
      role="treeitem"
      tabIndex={-1}
      aria-label={titleOf(node)}
      aria-selected={data.selected}
      aria-expanded={data.childCount > 0 ? !collapsed : undefined}
      title={[sourceOf(node), marks.problem?.message].filter(Boolean).join("\n")}
      data-kind={node.kind}
      data-status={status}
      data-labeled={node.label ? true : undefined}
      data-faded={marks.faded || undefined}
      data-found={data.found || undefined}
      data-disabled={node.disabled || undefined}
      data-stacked={data.stacked || undefined}
      data-problem={marks.problem?.severity}
      data-phase={phase}
      data-drop={data.drop}
      draggable={draggable && node.kind !== "start"}
      onDragStart={(event) => startDrag(event, { kind: "node", id: node.id })}
    >
      <Icon className="card-icon" size={14} />
      <span className="card-title">{titleOf(node)}</span>
      {data.inner ? (
        <span className="card-detail card-inner">› {data.inner}</span>
      ) : data.innerAbort ? (
        <span className="card-detail card-inner" data-status="aborted">
          › {data.innerAbort.title}
        </span>
      ) : (
        detail && <span className="card-detail">{detail}</span>
      )}
      {node.abort && (
        <span className="card-abort" title={`abort: ${node.abort}`}>
          {node.abort}
        </span>
      )}
      {node.observed && (
        <span
          className="card-observed"
          role="img"
          aria-label="observed"
          title="Observed by an abort"
        >
          <Eye size={12} />
        </span>
      )}
      {showsScore(node) && (
        <span
          className="card-score"
          data-unread={!marks.score || undefined}
          data-best={marks.score?.best || undefined}
        >
          {marks.score?.text ?? "?"}
        </span>
      )}
      {status !== "idle" && <StatusIcon status={status} />}
      {data.innerAbort && status !== "aborted" && (
        <span
          className="status-icon card-inner-abort"
          data-status="aborted"
          data-faded={data.innerAbort.faded || undefined}
          role="img"
          aria-label={`${data.innerAbort.title} was aborted inside`}
        >
          <Zap size={9} />
        </span>
      )}
      {phase && (
        <span className="card-phase" title={PHASES[phase]}>
          {phase}
        </span>
      )}
      {marks.breakpoint && <span className="card-breakpoint" role="img" aria-label="breakpoint" />}
      {marks.problem && (
        <span className="card-problem" role="img" aria-label={marks.problem.severity}>
          !
        </span>
      )}
      {data.childCount > 0 && node.kind !== "start" && (
        <button
          type="button"
          className="card-fold"
          tabIndex={-1}
          aria-label={collapsed ? "Expand" : "Collapse"}
          onClick={(event) => {
            event.stopPropagation();
            toggle(node.id);
          }}
        >
          {collapsed ? "+" : <Minus size={9} strokeWidth={3} />}
        </button>
      )}
      {draggable && takesChildren(node.kind) && (
        <span
          className="card-port"
          role="img"
          aria-label="port"
          title="Drag to a node to make it a child"
          draggable
          onDragStart={(event) => startDrag(event, { kind: "port", id: node.id })}
        />
      )}
    </div>
  );
}

export const Card = memo(CardView);
