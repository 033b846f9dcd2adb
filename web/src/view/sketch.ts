/** A pad for drawing a picture to store. It keeps the drawing until that is stored. */

import { addPictures, memory } from "../state/library";
import { keyOf } from "../state/reading";
import { settings, update } from "../state/settings";
import { find, onClick } from "./dom";
import { Easel } from "./easel";

export function showSketch(): void {
  const dialog = find<HTMLDialogElement>("#sketch");
  const easel = new Easel(find(".easel", dialog));
  const [brushes, home] = [find("#brushes"), find("#brushes-home")];
  /** The shape of the drawing on the pad, if there is one. */
  let drawn: string | undefined;

  const clear = () => {
    const shape = memory.get()?.shape;
    if (shape) easel.show(new Uint8Array(4 * shape.width * shape.height).fill(255), shape);
    drawn = shape && keyOf(shape);
  };
  onClick("#draw", () => {
    const shape = memory.get()?.shape;
    if (!shape) return;
    if (drawn !== keyOf(shape)) clear();
    if (["white", "look"].includes(settings.get().brush)) update({ brush: "black" });
    find("#brushes-away").append(brushes);
    dialog.showModal();
  });
  dialog.addEventListener("close", () => home.append(brushes));
  onClick("#sketch-clear", clear);
  onClick("#sketch-close", () => dialog.close());
  onClick("#sketch-store", () => {
    dialog.close();
    find<HTMLCanvasElement>("canvas", dialog).toBlob(async (png) => {
      if (png && (await addPictures([new File([png], "drawing.png")]))) drawn = undefined;
    });
  });
}
