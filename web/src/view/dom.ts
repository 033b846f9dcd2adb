/** Small helpers for the document. Text only ever enters it as text. */

import type { Rgba, Shape } from "../engine/types";

type Attributes = Record<string, string | number>;
type Child = Node | string;

export function find<T extends Element = HTMLElement>(selector: string, within: ParentNode = document): T {
  const found = within.querySelector<T>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

function filled<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag: keyof SVGElementTagNameMap, attributes: Attributes = {}, ...children: Child[]) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function icon(name: string): SVGElement {
  return svg("svg", { class: "icon", "aria-hidden": "true" }, svg("use", { href: `#i-${name}` }));
}

export function button(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

export function onClick(selector: string, act: () => void): void {
  find(selector).addEventListener("click", act);
}

/** Leaves the element alone if it says this already, so that a screen reader does not repeat it. */
export function say(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function showAction(element: HTMLElement, iconName: string, text: string): void {
  if (element.textContent !== text) element.replaceChildren(icon(iconName), text);
}

export function draw(canvas: HTMLCanvasElement, pixels: Rgba, { width, height }: Omit<Shape, "tones">) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(pixels), width, height), 0, 0);
  return canvas;
}

/** A picture to choose, with a button to remove it if it can be. */
export function tile(name: string, face: Child, choose: () => void, remove?: () => void): HTMLLIElement {
  const item = html(
    "li",
    { class: "tile" },
    button({ class: "face", "aria-label": name, title: name }, choose, face),
  );
  if (remove) item.append(button({ class: "remove", "aria-label": `Remove ${name}` }, remove, icon("close")));
  return item;
}

/** Replaces the tiles of a list, and keeps the keyboard's place in it. */
export function showTiles(list: HTMLElement, tiles: HTMLElement[]): void {
  const place = [...list.children].findIndex((item) => item.contains(document.activeElement));
  list.replaceChildren(...tiles);
  tiles[Math.min(place, tiles.length - 1)]?.querySelector("button")?.focus();
}

/** The way that an arrow key points. */
export function arrowOf({ key }: KeyboardEvent): [number, number] | undefined {
  const arrows: Record<string, [number, number]> = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, -1],
    ArrowDown: [0, 1],
  };
  return arrows[key];
}
