/** Play, pause and step, and a strip with a frame for each sweep. */

import { isPaused, isPlaying, lastStep, playOrPause, seek, step } from "../state/player";
import { trial } from "../state/trial";
import { stepName } from "../state/verdict";
import { follow } from "../value";
import { button, draw, find, html, onClick, showAction } from "./dom";

function showFilm(): void {
  const film = find("#film");
  follow([trial], () => {
    const current = trial.get();
    const run = current?.runs.learned;
    if (!current || !run) return;
    const cells = run.frames.map(({ pixels }, index) => {
      const picture = draw(html("canvas"), pixels, current.memory.shape);
      return button({ tabindex: -1 }, () => seek(index), picture, stepName(run, index));
    });
    film.replaceChildren(...cells);
  });
  follow([trial, step], () => {
    for (const [index, cell] of [...film.children].entries()) {
      cell.ariaCurrent = String(index === step.get());
      cell.classList.toggle("ahead", index > step.get());
    }
    const shown = film.children[step.get()];
    if (!(shown instanceof HTMLElement)) return;
    film.scrollLeft = step.get() === 0 ? 0 : shown.offsetLeft + 2 * shown.offsetWidth - film.clientWidth;
  });
}

export function showTransport(): void {
  const scrubber = find<HTMLInputElement>("#scrubber");
  onClick("#play", playOrPause);
  onClick("#back", () => seek(step.get() - 1));
  onClick("#forward", () => seek(step.get() + 1));
  scrubber.addEventListener("input", () => seek(scrubber.valueAsNumber));
  follow([trial, step, isPaused], () => {
    const [now, last] = [step.get(), lastStep()];
    if (isPlaying()) showAction(find("#play"), "pause", "Pause");
    else if (now > 0 && now === last) showAction(find("#play"), "replay", "Replay");
    else showAction(find("#play"), "play", "Play");
    Object.assign(scrubber, { max: last, value: now });
    scrubber.style.setProperty("--to", `${(100 * now) / Math.max(last, 1)}%`);
  });
  showFilm();
}
