/** The repository's own pictures, which the build turns into `data:` addresses. */

import type { Picture } from "./storage";

const PHOTOS = import.meta.glob<string>("../../../images/*.png", { eager: true, import: "default" });

export function stemOf(path: string): string {
  return path.replace(/^.*\//, "").replace(/(.)\.[^.]*$/, "$1");
}

function unpack(files: Record<string, string>): Picture[] {
  return Object.entries(files).map(([path, address]) => {
    const text = atob(address.slice(address.indexOf(",") + 1));
    return { name: stemOf(path), file: new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]) };
  });
}

export const photos = unpack(PHOTOS);

let allDrawings: Picture[] | undefined;

/** The drawings are fetched only if someone asks for them. */
export async function drawings(count: number): Promise<Picture[]> {
  if (count === 0) return [];
  allDrawings ??= unpack((await import("./drawings")).default);
  return allDrawings.slice(0, count);
}
