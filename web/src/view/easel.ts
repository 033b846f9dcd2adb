/** A canvas to point at and paint on, by mouse, touch or keyboard. */

import type { Rgba, Shape } from "../engine/types";
import { settings } from "../state/settings";
import { arrowOf, draw, find } from "./dom";

export interface Point {
  x: number;
  y: number;
}

interface Listeners {
  onPoint?(at: Point | undefined): void;
  onStrokeStart?(): void;
  onStrokeEnd?(pixels: Rgba): void;
}

/** Pixels that an arrow key moves the brush. With Shift, it moves one. */
const STRIDE = 4;

/** The red, green and blue that the brush leaves on one pixel. */
function ink({ tones }: Shape, brush: string): number[] {
  if (brush === "noise") {
    const sample = () => Math.floor(Math.random() * 256);
    const grey = tones === "two" ? 255 * Math.round(Math.random()) : sample();
    return tones === "colour" ? [sample(), sample(), sample()] : [grey, grey, grey];
  }
  if (brush === "colour" && tones === "colour") {
    return [1, 3, 5].map((at) => Number.parseInt(settings.get().colour.slice(at, at + 2), 16));
  }
  return brush === "white" ? [255, 255, 255] : [0, 0, 0];
}

export class Easel {
  readonly #frame: HTMLElement;
  readonly #canvas: HTMLCanvasElement;
  readonly #listeners: Listeners;
  #shape: Shape = { width: 1, height: 1, tones: "two" };
  #pixels: Rgba = new Uint8Array(4);
  #at: Point | undefined;
  #isPainting = false;

  /** `frame` holds the canvas, and a ring that shows the brush. */
  constructor(frame: HTMLElement, listeners: Listeners = {}) {
    [this.#frame, this.#canvas, this.#listeners] = [frame, find("canvas", frame), listeners];
    frame.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      frame.setPointerCapture(event.pointerId);
      this.#moveTo(this.#under(event));
      this.#press();
    });
    frame.addEventListener("pointermove", (event) => event.isPrimary && this.#moveTo(this.#under(event)));
    frame.addEventListener("lostpointercapture", () => this.#lift());
    // A finger leaves as soon as it lifts, and what it pointed at should stay.
    frame.addEventListener(
      "pointerleave",
      ({ pointerType }) => pointerType !== "touch" && this.#moveTo(undefined),
    );
    frame.addEventListener("keydown", (event) => this.#type(event));
    frame.addEventListener("keyup", ({ key }) => key === " " && this.#lift());
    frame.addEventListener("blur", () => {
      this.#lift();
      this.#moveTo(undefined);
    });
  }

  /** Has no effect in the middle of a stroke, unless the shape has changed. */
  show(pixels: Rgba, shape: Shape): void {
    if (this.#isPainting && pixels.length === this.#pixels.length) return;
    [this.#pixels, this.#shape] = [pixels.slice(), shape];
    this.#frame.style.setProperty("--columns", String(shape.width));
    this.#frame.style.setProperty("--rows", String(shape.height));
    draw(this.#canvas, pixels, shape);
  }

  #inside(x: number, y: number): Point {
    const within = (value: number, side: number) => Math.min(Math.max(Math.floor(value), 0), side - 1);
    return { x: within(x, this.#shape.width), y: within(y, this.#shape.height) };
  }

  #under({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    return this.#inside(
      ((clientX - left) / width) * this.#shape.width,
      ((clientY - top) / height) * this.#shape.height,
    );
  }

  #type(event: KeyboardEvent): void {
    const arrow = arrowOf(event);
    if (!arrow && event.key !== " ") return;
    event.preventDefault();
    const { x, y } = this.#at ?? { x: this.#shape.width / 2, y: this.#shape.height / 2 };
    const [[dx, dy], stride] = [arrow ?? [0, 0], event.shiftKey ? 1 : STRIDE];
    this.#moveTo(this.#inside(x + dx * stride, y + dy * stride));
    if (!arrow) this.#press();
  }

  #moveTo(to: Point | undefined): void {
    if (this.#isPainting && !to) return;
    const from = this.#at;
    this.#at = to;
    this.#frame.classList.toggle("pointed", to !== undefined);
    for (const [name, value] of Object.entries({ ...to, radius: settings.get().radius })) {
      this.#frame.style.setProperty(`--${name}`, String(value));
    }
    if (!this.#isPainting) this.#listeners.onPoint?.(to);
    else if (from && to) this.#stroke(from, to);
  }

  #press(): void {
    if (this.#isPainting || settings.get().brush === "look" || !this.#at) return;
    this.#isPainting = true;
    this.#listeners.onPoint?.(undefined);
    this.#listeners.onStrokeStart?.();
    this.#stroke(this.#at, this.#at);
  }

  #lift(): void {
    if (!this.#isPainting) return;
    this.#isPainting = false;
    this.#listeners.onStrokeEnd?.(this.#pixels.slice());
  }

  #stroke(from: Point, to: Point): void {
    const dabs = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), 1);
    for (let dab = 1; dab <= dabs; dab++) {
      const along = (start: number, end: number) => Math.round(start + ((end - start) * dab) / dabs);
      this.#dab(along(from.x, to.x), along(from.y, to.y));
    }
    draw(this.#canvas, this.#pixels, this.#shape);
  }

  #dab(centreX: number, centreY: number): void {
    const { radius, brush } = settings.get();
    const [first, last] = [
      this.#inside(centreX - radius, centreY - radius),
      this.#inside(centreX + radius, centreY + radius),
    ];
    for (let y = first.y; y <= last.y; y++) {
      for (let x = first.x; x <= last.x; x++) {
        if (Math.hypot(x - centreX, y - centreY) > radius - 0.5) continue;
        this.#pixels.set(ink(this.#shape, brush), 4 * (y * this.#shape.width + x));
      }
    }
  }
}
