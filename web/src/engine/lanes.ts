/** A worker for each kind of job, so that none waits for a slower kind, or is cancelled with it. */

import { Lane } from "./lane";
import type { Net, Wiring } from "./types";

export const reader = new Lane();
export const trainer = new Lane();
export const recaller = new Lane();
export const examiner = new Lane();

let nextId = 0;

export function netOf(wiring: Wiring, model: Blob, name = "the model"): Net {
  return { id: nextId++, wiring, name, model };
}
