import type { ComponentType } from "react";

/** One tab of the page. It stays mounted while another is shown, so that it keeps its state. */
export interface Mode {
  title: string;
  View: ComponentType<{ active: boolean }>;
}

/** By the names that the server gives in its greeting. */
export const modes: Record<string, Mode> = {};
