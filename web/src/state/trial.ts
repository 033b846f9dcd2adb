/** One cue, and what each network on show makes of it. */

import { recaller } from "../engine/lanes";
import type { Frame, Net, Recall, Rgba, Wiring } from "../engine/types";
import { Value } from "../value";
import { latest } from "./latest";
import { memory } from "./library";
import type { Memory } from "./making";
import { nets, shownWirings } from "./networks";
import { keyOf, pixelsOf, take } from "./reading";
import { type Settings, settings, update, watchSettings } from "./settings";

interface Cue {
  pixels: Rgba;
  /** The name of the stored picture that it was made from. */
  origin?: string;
}

export interface Trial {
  memory: Memory;
  cue: Cue;
  /** Empty until all of them have ended. */
  runs: Partial<Record<Wiring, Recall & { net: Net }>>;
}

export const trial = new Value<Trial | undefined>(undefined);

/** A cue that the visitor painted, in place of the one that the sliders make. */
let painted: Cue | undefined;
/** A file that the sliders damage, in place of a stored picture. */
let stranger: Cue | undefined;

/** A run that has ended stays on its last frame. */
export function frameOf({ runs, cue }: Trial, wiring: Wiring, step: number): Frame {
  const frames = runs[wiring]?.frames ?? [];
  return frames[Math.min(step, frames.length - 1)] ?? { pixels: cue.pixels };
}

function chosen({ names, pictures, shape }: Memory): Cue {
  const index = Math.max(names.indexOf(settings.get().picture), 0);
  const pixels = pictures[index];
  const blank = () => new Uint8Array(4 * shape.width * shape.height).fill(255);
  return pixels ? { pixels, origin: names[index] } : { pixels: blank() };
}

async function damaged(
  { pixels, origin }: Cue,
  net: Net,
  { noise, erase, cover, shift, turn, seed }: Settings,
) {
  const harm = { noise, erase, cover, shift, turn, seed };
  return { pixels: await recaller.call("Damaging", "damage", net, pixels, harm), origin };
}

const run = latest(async (isStale) => {
  const [current, now, networks] = [memory.get(), settings.get(), nets.get()];
  if (!current) return;
  const cue = painted ?? (await damaged(stranger ?? chosen(current), current.net, now));
  trial.set({ memory: current, cue, runs: {} });
  const align = now.align === "on" && (now.shift !== 0 || now.turn !== 0);
  const runs: Trial["runs"] = {};
  for (const wiring of shownWirings()) {
    const net = networks[wiring];
    if (!net || isStale()) continue;
    // All start from one pose. The others would each take far longer to search for it.
    const pose = runs.learned?.pose;
    const recall = pose
      ? recaller.call("Recalling", "recallPosed", net, cue.pixels, pose)
      : recaller.call(align ? "Finding the shift and turn" : "Recalling", "recall", net, cue.pixels, align);
    runs[wiring] = { net, ...(await recall) };
  }
  if (!isStale()) trial.set({ memory: current, cue, runs });
});

/** A recall that is dragging on gives way to the new one. */
export function rerun(): void {
  recaller.cancelIfSlow();
  run();
}

export function recallPainted(pixels: Rgba): void {
  painted = { pixels, origin: trial.get()?.cue.origin };
  rerun();
}

/** Recalls a file without storing it. */
export async function recallFile(file: File): Promise<void> {
  const current = memory.get();
  if (!current) return;
  const pixels = await pixelsOf(await take(file, "picture"), current.shape);
  if (memory.get() !== current) return;
  update({ noise: 0, erase: 0, cover: 0, shift: 0, turn: 0 });
  [painted, stranger] = [undefined, { pixels }];
  rerun();
}

export function choose(picture: string): void {
  update({ picture });
  backToStored();
}

function backToStored(): void {
  painted = stranger = undefined;
  rerun();
}

watchSettings(["picture"], backToStored);
watchSettings(["noise", "erase", "cover", "shift", "turn", "seed"], () => {
  painted = undefined;
  rerun();
});
watchSettings(["view", "align"], rerun);

nets.watch(() => {
  const [before, now] = [trial.get(), memory.get()];
  const origin = before?.cue.origin;
  const stillFits =
    before &&
    now &&
    keyOf(before.memory.shape) === keyOf(now.shape) &&
    (!origin || now.names.includes(origin));
  if (stillFits) rerun();
  else backToStored();
});
