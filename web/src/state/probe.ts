/** The pixel that the visitor points at, and its vote in the frame on show. */

import { recaller } from "../engine/lanes";
import type { Vote, Wiring } from "../engine/types";
import { follow, Value } from "../value";
import { latest } from "./latest";
import { step } from "./player";
import { frameOf, trial } from "./trial";

export interface Probe {
  wiring: Wiring;
  x: number;
  y: number;
}

export const probe = new Value<Probe | undefined>(undefined);
export const vote = new Value<(Probe & Vote) | undefined>(undefined);

const count = latest(async () => {
  const [at, current] = [probe.get(), trial.get()];
  const net = at && current?.runs[at.wiring]?.net;
  if (!at || !current || !net) return vote.set(undefined);
  const { width, height } = current.memory.shape;
  if (at.x >= width || at.y >= height) return vote.set(undefined);
  const { pixels } = frameOf(current, at.wiring, step.get());
  vote.set({ ...at, ...(await recaller.call("Counting votes", "vote", net, pixels, at.y * width + at.x)) });
});

follow([probe, trial, step], count);
