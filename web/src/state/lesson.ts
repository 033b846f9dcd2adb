/** The textbook network: its patterns, its state, and one neuron's turn after another. */

import { reader } from "../engine/lanes";
import type { Reading } from "../engine/types";
import { Value } from "../value";
import { complain } from "./notices";
import { MOST_PATTERNS, settings, update, watchSettings } from "./settings";

export const SIDE = 8;
export const CELLS = SIDE * SIDE;
const NOISY_CELLS = 10;
const STEP_MS = 45;

export interface Lesson extends Reading {
  patterns: boolean[][];
  state: boolean[];
  /** The neuron whose turn is next. */
  turn: number;
  /** The energy at the start, and after each step since. */
  energies: number[];
}

export const lesson = new Value<Lesson | undefined>(undefined);
export const isRunning = new Value(false);

function decode(hex: string): boolean[] {
  return [...BigInt(`0x${hex}`).toString(2).padStart(CELLS, "0")].map((bit) => bit === "1");
}

function encode(cells: boolean[]): string {
  return BigInt(`0b${cells.map(Number).join("")}`)
    .toString(16)
    .padStart(CELLS / 4, "0");
}

const storedPatterns = () => settings.get().patterns.split(".").map(decode);

function noisy(cells: boolean[]): boolean[] {
  const flipped = new Set<number>();
  while (flipped.size < NOISY_CELLS) flipped.add(Math.floor(Math.random() * CELLS));
  return cells.map((dark, cell) => dark !== flipped.has(cell));
}

function isSettled({ state, next }: Lesson): boolean {
  return state.every((dark, cell) => dark === next[cell]);
}

type Move = Pick<Lesson, "state"> & Partial<Pick<Lesson, "turn" | "energies">>;
let queue = Promise.resolve();

/** Moves wait their turn, so that each starts from the state that the last one left. */
function move(plan: (now: Move & Partial<Lesson>) => Move): Promise<void> {
  const make = async () => {
    const patterns = storedPatterns();
    const { state, turn = 0, energies = [] } = plan(lesson.get() ?? { state: noisy(patterns[0] ?? []) });
    const reading = await reader.call("Updating", "textbook", patterns, state);
    lesson.set({ ...reading, patterns, state, turn, energies: [...energies, reading.energy] });
  };
  queue = queue.then(make).catch(complain);
  return queue;
}

export function alter(change: (state: boolean[]) => boolean[]): void {
  isRunning.set(false);
  move(({ state }) => ({ state: change(state) }));
}

export const addNoise = () => alter(noisy);

export function stepOnce(): Promise<void> {
  return move(({ state, next = state, turn = 0, energies }) => ({
    state: state.with(turn, next[turn] === true),
    turn: (turn + 1) % CELLS,
    energies,
  }));
}

function keep(patterns: boolean[][]): void {
  if (patterns.length === 0) complain("The network needs at least one pattern. Store another first.");
  else if (patterns.length > MOST_PATTERNS) complain(`This view stores up to ${MOST_PATTERNS} patterns.`);
  else update({ patterns: patterns.map(encode).join(".") });
}

export const storePattern = (cells: boolean[]) => keep([...storedPatterns(), cells]);
export const storeRandom = () => storePattern(Array.from({ length: CELLS }, () => Math.random() < 0.5));
export const removePattern = (index: number) => keep(storedPatterns().toSpliced(index, 1));

let timer: number | undefined;

function pace(): void {
  clearTimeout(timer);
  const now = lesson.get();
  if (!now || !isRunning.get()) return;
  if (isSettled(now)) isRunning.set(false);
  else timer = setTimeout(stepOnce, STEP_MS);
}

export function openLesson(): void {
  const reread = () => {
    if (settings.get().view === "textbook") alter((state) => state);
    else isRunning.set(false);
  };
  lesson.watch(pace);
  isRunning.watch(pace);
  watchSettings(["view", "patterns"], reread);
  reread();
}
