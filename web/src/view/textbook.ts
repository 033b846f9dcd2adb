/** The textbook view: a tiny grid, its weight matrix and its energy. */

import {
  addNoise,
  alter,
  CELLS,
  isRunning,
  type Lesson,
  lesson,
  removePattern,
  SIDE,
  stepOnce,
  storePattern,
  storeRandom,
} from "../state/lesson";
import { follow, Value } from "../value";
import { counted, plain, signed } from "../words";
import { arrowOf, button, draw, find, html, onClick, say, showAction, showTiles, svg, tile } from "./dom";

const BLUE = [47, 124, 246];
const ORANGE = [240, 120, 30];

/** The cell pointed at. Without one, the view explains the cell whose turn is next. */
const pointed = new Value<number | undefined>(undefined);

function cellButton(cell: number): HTMLElement {
  const attributes = { "aria-label": `Neuron ${cell + 1}`, tabindex: cell === 0 ? 0 : -1 };
  const element = button(attributes, () => alter((state) => state.with(cell, !state[cell])));
  element.addEventListener("pointerenter", () => pointed.set(cell));
  element.addEventListener("pointerleave", () => pointed.set(undefined));
  element.addEventListener("keydown", (event) => {
    const arrow = arrowOf(event);
    const next = arrow && element.parentElement?.children[cell + arrow[0] + SIDE * arrow[1]];
    if (!(next instanceof HTMLElement)) return;
    event.preventDefault();
    [element.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  });
  return element;
}

function showGrid({ state, next, turn }: Lesson, cells: HTMLElement[]): void {
  for (const [cell, element] of cells.entries()) {
    element.ariaPressed = String(state[cell]);
    element.classList.toggle("restless", state[cell] !== next[cell]);
    element.classList.toggle("turn", cell === turn);
  }
}

function showMatrix({ weights, patterns }: Lesson): void {
  const shade = (weight: number) => [
    ...(weight > 0 ? BLUE : ORANGE),
    (255 * Math.abs(weight)) / patterns.length,
  ];
  draw(find("#matrix canvas"), Uint8Array.from(weights.flat().flatMap(shade)), {
    width: CELLS,
    height: CELLS,
  });
}

function showPatterns({ patterns }: Lesson): void {
  const tiles = patterns.map((cells, index) => {
    const pixels = Uint8Array.from(cells.flatMap((dark) => (dark ? [0, 0, 0, 255] : [255, 255, 255, 255])));
    const face = draw(html("canvas"), pixels, { width: SIDE, height: SIDE });
    return tile(
      `Pattern ${index + 1}`,
      face,
      () => alter(() => cells),
      () => removePattern(index),
    );
  });
  showTiles(find("#patterns"), tiles);
}

function showEnergy({ energy, energies }: Lesson): void {
  const [top, bottom] = [Math.max(...energies), Math.min(...energies)];
  const x = (step: number) => (100 * step) / Math.max(energies.length - 1, CELLS);
  const y = (value: number) => 6 + (88 * (top - value)) / Math.max(top - bottom, 1);
  const stairs = energies.map((value, step) => `${step === 0 ? "M0 " : `H${x(step)}V`}${y(value)}`).join("");
  find("#chart").replaceChildren(
    svg("path", { class: "area", d: `${stairs}V100H0Z` }),
    svg("path", { class: "line", d: stairs }),
    svg("path", { class: "point", d: `M${x(energies.length - 1)} ${y(energy)}h0` }),
  );
  say(find("#energy"), plain(energy));
  say(find("#steps"), `From ${plain(energies[0] ?? energy)}, in ${counted(energies.length - 1, "step")}.`);
}

function outcome(now: Lesson): string {
  const restless = now.state.filter((dark, cell) => dark !== now.next[cell]).length;
  if (restless > 0) return `${counted(restless, "neuron")} would flip`;
  if (now.pattern === undefined) return "Settled in a false memory";
  return `Settled in ${now.negative ? "the negative of " : ""}pattern ${now.pattern + 1}`;
}

function explainCell({ fields, state, next, turn }: Lesson): void {
  const cell = pointed.get() ?? turn;
  const fate = `${state[cell] === next[cell] ? "stays" : "turns"} ${next[cell] ? "dark" : "light"}`;
  say(find("#field"), `Neuron ${cell + 1} hears ${signed(fields[cell] ?? 0)}, so it ${fate}.`);
  find("#matrix").style.setProperty("--row", String(cell));
}

export function showTextbook(): void {
  const cells = Array.from({ length: CELLS }, (_, cell) => cellButton(cell));
  find("#grid").append(...cells);
  onClick("#lesson-run", () => isRunning.set(!isRunning.get()));
  onClick("#lesson-step", () => {
    isRunning.set(false);
    stepOnce();
  });
  onClick("#lesson-noise", addNoise);
  onClick("#lesson-clear", () => alter((state) => state.map(() => false)));
  onClick("#lesson-store", () => storePattern(lesson.get()?.state ?? []));
  onClick("#lesson-random", storeRandom);

  let shownPatterns = "";
  lesson.watch((now) => {
    if (!now) return;
    showGrid(now, cells);
    showEnergy(now);
    say(find("#outcome"), outcome(now));
    if (shownPatterns === String(now.patterns)) return;
    shownPatterns = String(now.patterns);
    showMatrix(now);
    showPatterns(now);
  });
  follow([lesson, pointed], () => {
    const now = lesson.get();
    if (now) explainCell(now);
  });
  follow([isRunning], () => {
    if (isRunning.get()) showAction(find("#lesson-run"), "pause", "Pause");
    else showAction(find("#lesson-run"), "play", "Run");
  });
}
