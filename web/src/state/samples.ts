/** The repository's own pictures, which the build turns into `data:` addresses. */

import type { Picture, Recipe } from "./storage";

const PHOTOS = import.meta.glob<string>("../../../images/*.png", { eager: true, import: "default" });

export function stemOf(path: string): string {
  return path.replace(/^.*\//, "").replace(/(.)\.[^.]*$/, "$1");
}

function unpack(files: Record<string, string>, album?: Picture["album"]): Picture[] {
  return Object.entries(files).map(([path, address]) => {
    const text = atob(address.slice(address.indexOf(",") + 1));
    return {
      album,
      name: stemOf(path),
      file: new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]),
    };
  });
}

export const photos = unpack(PHOTOS, "plain");

let colourPhotos: Picture[] | undefined;
let allDrawings: Picture[] | undefined;

/** The two-tone photos have no greys to show, so other tones take other photos in their place. */
export async function withSuitablePhotos(recipe: Recipe): Promise<Recipe> {
  const unsuitable = recipe.tones === "two" ? "colour" : "plain";
  const others = recipe.pictures.filter(({ album }) => album !== unsuitable);
  if (others.length === recipe.pictures.length) return recipe;
  if (recipe.tones === "two") return { ...recipe, pictures: [...photos, ...others] };
  colourPhotos ??= unpack((await import("./albums/colour")).default, "colour");
  return { ...recipe, pictures: [...colourPhotos, ...others] };
}

export async function drawings(count: number): Promise<Picture[]> {
  if (count === 0) return [];
  allDrawings ??= unpack((await import("./albums/drawings")).default);
  return allDrawings.slice(0, count);
}
