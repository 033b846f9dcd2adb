/** Ties each input to the setting that it is named after. */

import { FIELDS, type Key, settings, update, watchSettings } from "../state/settings";
import { follow } from "../value";
import { plain } from "../words";
import { onClick, say } from "./dom";

function label(input: HTMLInputElement): void {
  const { unit = "", zero } = input.dataset;
  const [value, least, most] = [input.valueAsNumber, Number(input.min), Number(input.max)];
  const text = zero && value === 0 ? zero : `${plain(value)}${unit}`;
  const output = input.parentElement?.querySelector(".value");
  if (output) say(output, text);
  input.setAttribute("aria-valuetext", text);
  const along = (point: number) => `${(100 * (point - least)) / (most - least)}%`;
  input.style.setProperty("--from", along(Math.max(least, Math.min(value, 0))));
  input.style.setProperty("--to", along(Math.max(value, 0)));
}

function bind(input: HTMLInputElement, key: Key): void {
  const { range, parse } = FIELDS[key];
  if (range) {
    [input.min, input.max] = [String(range[0]), String(range[1])];
    input.addEventListener("input", () => label(input));
  }
  // A slider that trains a new model waits until it is let go.
  input.addEventListener("slow" in input.dataset ? "change" : "input", () => {
    update({ [key]: parse(input.type === "checkbox" && !input.checked ? "off" : input.value) });
  });
  let shown: string | undefined;
  follow([settings], () => {
    const value = String(settings.get()[key]);
    if (value === shown) return;
    shown = value;
    if (input.type === "radio" || input.type === "checkbox") input.checked = input.value === value;
    else input.value = value;
    if (range) label(input);
  });
}

/** A lesson's link keeps the visitor's theme, and brings the picture back into view. */
function bindLesson(link: HTMLAnchorElement): void {
  const lesson = link.hash;
  follow([settings], () => {
    const { theme } = settings.get();
    link.hash = theme === "auto" ? lesson : `${lesson}&theme=${theme}`;
  });
  link.addEventListener("click", () => scrollTo(0, 0));
}

export function showControls(): void {
  document.querySelectorAll<HTMLAnchorElement>("footer nav a").forEach(bindLesson);
  for (const input of document.querySelectorAll<HTMLInputElement>("input[name]"))
    bind(input, input.name as Key);
  follow([settings], () => {
    const { view, theme, tones, brush, colour, shift, turn } = settings.get();
    document.documentElement.style.setProperty("--paint", colour);
    Object.assign(document.documentElement.dataset, {
      view,
      theme,
      tones,
      brush,
      moved: shift !== 0 || turn !== 0,
    });
  });
  watchSettings(["tones"], () => {
    const { tones, brush } = settings.get();
    if (brush === "colour" && tones !== "colour") update({ brush: "black" });
  });
  onClick("#theme", () => {
    const { theme } = settings.get();
    const isDark = theme === "auto" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
    update({ theme: isDark ? "light" : "dark" });
  });
  onClick("#shuffle", () => update({ seed: (settings.get().seed + 1) % 1_000_000 }));
}
