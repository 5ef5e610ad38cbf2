import type { StatusView } from "../messages";
import { statusIcons } from "./icons";

/** A status by shape as well as by color. */
export function StatusIcon({ status }: { status: StatusView }) {
  const Icon = statusIcons[status];
  return (
    <span className="status-icon" data-status={status} role="img" aria-label={status}>
      <Icon size={9} strokeWidth={4} />
    </span>
  );
}
