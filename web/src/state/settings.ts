/** Every setting, kept in the part of the address after `#`, which no server sees. */

import { Value } from "../value";

interface Field<T> {
  initial: T;
  range?: [number, number];
  /** Gives nothing if the text is not a value of this field. */
  parse(text: string): T | undefined;
}

function whole(initial: number, least: number, most: number): Field<number> {
  const parse = (text: string) =>
    /^-?\d+$/.test(text) ? Math.min(Math.max(Number(text), least), most) : undefined;
  return { initial, range: [least, most], parse };
}

function oneOf<const T extends string>(initial: T, ...others: T[]): Field<T> {
  return { initial, parse: (text) => [initial, ...others].find((choice) => choice === text) };
}

function matching(initial: string, pattern: RegExp): Field<string> {
  return { initial, parse: (text) => (pattern.test(text) ? text : undefined) };
}

export const MOST_PATTERNS = 16;

export const FIELDS = {
  view: oneOf("heal", "compare", "textbook"),
  theme: oneOf("auto", "light", "dark"),
  picture: matching("cat", /^/),
  noise: whole(35, 0, 100),
  erase: whole(0, 0, 100),
  cover: whole(0, 0, 100),
  shift: whole(0, -12, 12),
  turn: whole(0, -20, 20),
  align: oneOf("on", "off"),
  marks: oneOf("off", "on"),
  seed: whole(0, 0, 999_999),
  brush: oneOf("black", "white", "noise", "colour", "look"),
  colour: matching("#e5484d", /^#[0-9a-f]{6}$/),
  radius: whole(7, 1, 24),
  tones: oneOf("two", "grey", "colour"),
  /** Zero leaves their number to the trainer. */
  links: whole(0, 0, 40),
  drawings: whole(0, 0, 100),
  /** The textbook's patterns, each a byte for every row. They start as a heart, an N and a cross. */
  patterns: matching(
    "0066ffffff7e3c18.c3e3f3dbcfc7c3c3.181818ffff181818",
    new RegExp(`^[0-9a-f]{16}(\\.[0-9a-f]{16}){0,${MOST_PATTERNS - 1}}$`),
  ),
};

export type Key = keyof typeof FIELDS;
export type Settings = { [K in Key]: (typeof FIELDS)[K]["initial"] };

const KEYS = Object.keys(FIELDS) as Key[];
/** Browsers refuse to rewrite the address as often as a slider moves. */
const WRITE_EVERY_MS = 350;

function fromAddress(): Settings {
  const given = new URLSearchParams(location.hash.slice(1));
  const read = (key: Key) => {
    const text = given.get(key);
    return [key, (text === null ? undefined : FIELDS[key].parse(text)) ?? FIELDS[key].initial];
  };
  return Object.fromEntries(KEYS.map(read));
}

function toAddress(current: Settings): string {
  const changed = KEYS.filter((key) => current[key] !== FIELDS[key].initial);
  const hash = new URLSearchParams(changed.map((key) => [key, String(current[key])]));
  return `${location.pathname}${location.search}${changed.length > 0 ? `#${hash}` : ""}`;
}

export const settings = new Value(fromAddress());
/** Whether the visitor came by a link that has settings. */
export const cameWithSettings = location.hash.length > 1;

let cooling: number | undefined;

function write(): void {
  const address = toAddress(settings.get());
  cooling = undefined;
  if (new URL(address, location.href).href === location.href) return;
  history.replaceState(null, "", address);
  cooling = setTimeout(write, WRITE_EVERY_MS);
}

/** Changes settings for now, without a trace in the address. */
export function preview(changes: Partial<Settings>): void {
  settings.set({ ...settings.get(), ...changes });
}

export function update(changes: Partial<Settings>): void {
  preview(changes);
  if (cooling === undefined) write();
}

/** Calls `watcher` when one of these settings has changed. */
export function watchSettings(keys: Key[], watcher: () => void): void {
  let before = settings.get();
  settings.watch((now) => {
    const isChanged = keys.some((key) => now[key] !== before[key]);
    before = now;
    if (isChanged) watcher();
  });
}

addEventListener("hashchange", () => settings.set(fromAddress()));
