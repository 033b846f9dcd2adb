/** What a worker can do. Each call brings all that it needs, so any worker can be ended at any time. */

import * as wasm from "../../wasm/sparsefield_web.js";
import type { Contents, Harm, Net, Order, Reading, Recall, Rgba, Shape, Vote, Wiring } from "./types";

const loaded = new Map<Wiring, { id: number; memory: wasm.Memory }>();

async function bytesOf(file: Blob): Promise<Uint8Array> {
  return new Uint8Array(await file.arrayBuffer());
}

function fileOf(bytes: Uint8Array): Blob {
  return new Blob([bytes as Uint8Array<ArrayBuffer>]);
}

async function load({ id, wiring, name, model }: Net): Promise<wasm.Memory> {
  const held = loaded.get(wiring);
  if (held?.id === id) return held.memory;
  const memory = new wasm.Memory(name, await bytesOf(model), wiring === "dense");
  held?.memory.free();
  loaded.set(wiring, { id, memory });
  return memory;
}

export const calls = {
  read: async (name: string, file: Blob, shape: Shape) =>
    wasm.readPicture(name, await bytesOf(file), shape) as Rgba,
  async train(order: Order) {
    const start = performance.now();
    return { model: fileOf(wasm.train(order)), seconds: (performance.now() - start) / 1000 };
  },
  contents: async (net: Net): Promise<Contents> => (await load(net)).contents(),
  files: async (net: Net): Promise<Blob[]> => (await load(net)).files().map(fileOf),
  verilog: async (net: Net) => fileOf((await load(net)).verilog()),
  damage: async (net: Net, picture: Rgba, harm: Harm) => (await load(net)).damage(picture, harm) as Rgba,
  recall: async (net: Net, cue: Rgba, align: boolean): Promise<Recall> =>
    (await load(net)).recall(cue, align),
  census: async (net: Net, noise: number): Promise<boolean[]> => (await load(net)).census(noise),
  vote: async (net: Net, state: Rgba, pixel: number): Promise<Vote> => (await load(net)).vote(state, pixel),
  textbook: async (patterns: boolean[][], state: boolean[]): Promise<Reading> =>
    wasm.readTextbook(patterns, state),
};

export type Calls = typeof calls;

export interface Request {
  id: number;
  module: WebAssembly.Module;
  name: keyof Calls;
  args: unknown[];
}

export type Reply = { id: number } & (
  | { kind: "progress"; stage: string; share: number }
  | { kind: "result"; result: unknown }
  | { kind: "refusal"; message: string }
  | { kind: "crash" }
);
