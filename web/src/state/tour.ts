/** Heals one picture after another until the visitor does something. */

import { memory } from "./library";
import { lastStep, step } from "./player";
import { cameWithSettings, preview } from "./settings";
import { trial } from "./trial";

const REST_MS = 2600;

export function startTour(): void {
  if (cameWithSettings || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  let timer: number | undefined;
  let isOn = true;
  const next = () => {
    const names = memory.get()?.names ?? [];
    preview({ picture: names[(names.indexOf(trial.get()?.cue.origin ?? "") + 1) % names.length] ?? "" });
  };
  step.watch((now) => {
    if (isOn && now > 0 && now === lastStep()) timer = setTimeout(next, REST_MS);
  });
  for (const event of ["pointerdown", "keydown", "input", "drop", "paste", "hashchange"]) {
    addEventListener(event, () => {
      isOn = false;
      clearTimeout(timer);
    });
  }
}
