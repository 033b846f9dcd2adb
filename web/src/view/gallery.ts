/** The stored pictures, and the size of the network that holds them. */

import { memory, removePicture } from "../state/library";
import type { Memory } from "../state/making";
import { censuses } from "../state/networks";
import { choose, trial } from "../state/trial";
import { follow } from "../value";
import { counted } from "../words";
import { draw, find, html, say, showTiles, tile } from "./dom";
import { censusLine } from "./panels";

function tilesOf({ pictures, names, shape, recipe }: Memory): HTMLElement[] {
  return pictures.map((pixels, index) => {
    const [name, own] = [names[index] ?? "", recipe.pictures[index]];
    return tile(
      name,
      draw(html("canvas"), pixels, shape),
      () => choose(name),
      own && (() => removePicture(own)),
    );
  });
}

function summary({ neurons, links, seconds }: Memory): string {
  const time = seconds === undefined ? "" : ` Trained\u00a0in\u00a0${seconds.toPrecision(3)}\u00a0s.`;
  return `${counted(neurons, "neuron")} with ${counted(links, "link")} each.${time}`;
}

/** Scrolls the list to a tile, without scrolling the page. */
function reveal(list: HTMLElement, { offsetLeft, offsetTop, offsetWidth, offsetHeight }: HTMLElement): void {
  const isInView =
    offsetLeft >= list.scrollLeft &&
    offsetTop >= list.scrollTop &&
    offsetLeft + offsetWidth <= list.scrollLeft + list.clientWidth &&
    offsetTop + offsetHeight <= list.scrollTop + list.clientHeight;
  if (isInView) return;
  list.scrollTo(
    offsetLeft - (list.clientWidth - offsetWidth) / 2,
    offsetTop - (list.clientHeight - offsetHeight) / 2,
  );
}

export function showGallery(): void {
  const gallery = find("#gallery");
  let revealed: Element | undefined;
  follow([memory], () => {
    const current = memory.get();
    if (!current) return;
    showTiles(gallery, tilesOf(current));
    say(find("#count"), String(current.names.length));
    say(find("#summary"), summary(current));
    find("#bare").hidden = current.pictures.length > 0;
  });
  follow([memory, trial, censuses], () => {
    const [names, census] = [memory.get()?.names, censuses.get().learned];
    for (const [index, item] of [...gallery.children].entries()) {
      find(".face", item).ariaPressed = String(names?.[index] === trial.get()?.cue.origin);
      item.classList.toggle("lost", census?.[index] === false);
    }
    const chosen = gallery.querySelector<HTMLElement>(".tile:has([aria-pressed=true])") ?? undefined;
    if (chosen && chosen !== revealed) reveal(gallery, chosen);
    revealed = chosen;
    say(find("#census"), censusLine(census));
  });
}
