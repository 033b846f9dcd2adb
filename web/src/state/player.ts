/** Plays a trial back, slowly enough to watch. */

import { Value } from "../value";
import { rerun, trial } from "./trial";

/** The cue is held longest. A recall that drags on is hurried. */
const holdMs = (step: number) => (step === 0 ? 500 : step < 8 ? 380 : 40);

export const step = new Value(0);
export const isPaused = new Value(false);

let timer: number | undefined;

export function lastStep(): number {
  return Math.max(0, ...Object.values(trial.get()?.runs ?? {}).map(({ frames }) => frames.length - 1));
}

export function isPlaying(): boolean {
  return !isPaused.get() && step.get() < lastStep();
}

/** Stays on this frame until something else happens. */
export function hold(): void {
  clearTimeout(timer);
}

function show(next: number): void {
  hold();
  step.set(Math.min(Math.max(next, 0), lastStep()));
  if (isPlaying()) timer = setTimeout(() => show(step.get() + 1), holdMs(step.get()));
}

export function seek(next: number): void {
  isPaused.set(true);
  show(next);
}

export function playOrPause(): void {
  isPaused.set(isPlaying());
  // With nothing to play, the recall was cancelled.
  if (lastStep() === 0) rerun();
  show(step.get() < lastStep() ? step.get() : 0);
}

trial.watch(() => {
  // A new cue plays at once, unless the visitor had paused on the cue before it.
  if (step.get() > 0) isPaused.set(false);
  show(0);
});
