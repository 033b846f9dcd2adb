/** What came back, in words. */

import type { Recall, Wiring } from "../engine/types";
import { counted, plain } from "../words";
import { frameOf, type Trial } from "./trial";

export interface Verdict {
  mood: "running" | "good" | "near" | "bad";
  title: string;
  detail: string;
  /** How the recall ended, once it has. */
  ending?: string;
}

/** A result with more than this share of its pixels wrong is no longer taken for a picture. */
const NEAR = 0.05;
/** Unless they are wrong by shades too faint to see: this is the usual limit on the mean squared error. */
const FAINT = 0.001;

export function stepName({ pose }: Recall, step: number): string {
  const sweep = pose ? step - 1 : step;
  return step === 0 ? "Cue" : sweep === 0 ? "Upright" : `Sweep ${sweep}`;
}

function ending({ frames, pose, status }: Recall): string {
  const sweeps = counted(frames.length - (pose ? 2 : 1), "sweep");
  return {
    settled: `Settled in ${sweeps}.`,
    cycle: `In a cycle after ${sweeps}.`,
    capped: `Unsettled after ${sweeps}.`,
  }[status];
}

export function verdictOf(trial: Trial, wiring: Wiring, step: number): Verdict {
  const { memory, cue, runs } = trial;
  const run = runs[wiring];
  if (!run) return { mood: "running", title: "Cue", detail: "" };
  const { nearest } = frameOf(trial, wiring, step);
  const name = nearest && memory.names[nearest.picture];
  const gap = nearest ? `${counted(nearest.distance, "pixel")} from ${name}.` : "";

  if (step < run.frames.length - 1) {
    const pose = step === 1 && run.pose;
    const found =
      pose && `Found at (${plain(pose.dx)}, ${plain(pose.dy)}), turned ${plain(Math.round(pose.degrees))}°.`;
    return { mood: "running", title: stepName(run, step), detail: found || gap };
  }
  const ended = (mood: Verdict["mood"], title: string, detail: string) => ({
    mood,
    title,
    detail,
    ending: ending(run),
  });
  if (run.negativeOf !== undefined) {
    return ended("bad", `The negative of ${memory.names[run.negativeOf]}`, "Every pixel is inverted.");
  }
  const { width, height } = memory.shape;
  if (!nearest || (nearest.distance > NEAR * width * height && nearest.error > FAINT)) {
    return ended("bad", "No stored picture", gap);
  }
  if (cue.origin !== undefined && name !== cue.origin) return ended("bad", `Mistaken for ${name}`, gap);
  if (run.byChance) return ended("near", `Fell into ${name} by chance`, "Pure noise would be as close.");
  if (nearest.distance > 0) return ended("near", `Almost ${name}`, gap);
  return ended("good", `Recalled ${name}`, "Every pixel is right.");
}
