/** The pixels in which a frame differs from the stored picture nearest to it. */

import type { Rgba, Wiring } from "../engine/types";
import { step } from "../state/player";
import { settings } from "../state/settings";
import { frameOf, trial } from "../state/trial";
import { follow } from "../value";
import { draw } from "./dom";

const RED = [255, 45, 70, 255];

/** Red where two pictures differ, and clear elsewhere. */
function errors(pixels: Rgba, original: Rgba): Rgba {
  const marks = new Uint8Array(pixels.length);
  for (let byte = 0; byte < pixels.length; byte++) {
    if (pixels[byte] !== original[byte]) marks.set(RED, byte - (byte % 4));
  }
  return marks;
}

export function showMarks(canvas: HTMLCanvasElement, wiring: Wiring): void {
  follow([trial, step, settings], () => {
    const current = trial.get();
    canvas.hidden = true;
    if (!current || settings.get().marks === "off") return;
    const { pixels, nearest } = frameOf(current, wiring, step.get());
    const original = nearest && current.memory.pictures[nearest.picture];
    if (original) draw(canvas, errors(pixels, original), current.memory.shape).hidden = false;
  });
}
