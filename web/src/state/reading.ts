/** From the visitor's files to pixels. */

import { reader } from "../engine/lanes";
import type { Rgba, Shape } from "../engine/types";
import type { Picture } from "./storage";

const MOST_MEGABYTES = { picture: 32, model: 128 };

const alreadyRead = new WeakMap<Blob, Map<string, Rgba>>();

/** Checks the size, and copies the file so that it may change or vanish on disk. */
export async function take(file: File, kind: keyof typeof MOST_MEGABYTES): Promise<Picture> {
  if (file.size > MOST_MEGABYTES[kind] * 1e6) {
    throw new Error(`${file.name}: it is over ${MOST_MEGABYTES[kind]} MB, the limit for a ${kind} here`);
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name}: the browser cannot read it as a file`);
  });
  return { name: file.name, file: new Blob([bytes]) };
}

export function keyOf({ width, height, tones }: Shape): string {
  return `${width}×${height} ${tones}`;
}

export async function pixelsOf({ name, file }: Picture, { width, height, tones }: Shape): Promise<Rgba> {
  const [shape, byShape] = [{ width, height, tones }, alreadyRead.get(file) ?? new Map<string, Rgba>()];
  const pixels =
    byShape.get(keyOf(shape)) ?? (await reader.call(`Reading ${name}`, "read", name, file, shape));
  alreadyRead.set(file, byShape.set(keyOf(shape), pixels));
  return pixels;
}
