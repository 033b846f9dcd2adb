/** What a worker can do. Each call brings all that it needs, so any worker can be ended at any time. */

import * as wasm from "../../wasm/sparsefield_web.js";
import type {
  Contents,
  Edit,
  Harm,
  Net,
  Order,
  Pose,
  Reading,
  Recall,
  Rgba,
  Shape,
  Training,
  Vote,
  Wiring,
} from "./types";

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

/** A seed has 64 bits, which a number would round. */
function trainingOf(record = "{}"): Training {
  return JSON.parse(record, (key, value, context?: { source: string }) =>
    key === "seed" && context ? BigInt(context.source) : (value ?? undefined),
  );
}

export const calls = {
  read: async (name: string, file: Blob, shape: Shape) =>
    wasm.readPicture(name, await bytesOf(file), shape) as Rgba,
  train: async (order: Order) => fileOf(wasm.train(order)),
  async edit(net: Net, edit: Edit): Promise<{ model: Blob; names: string[] }> {
    const { model, names } = (await load(net)).edit(edit);
    return { model: fileOf(model), names };
  },
  async contents(net: Net): Promise<Contents> {
    const { record, ...contents } = (await load(net)).contents();
    return { ...contents, training: trainingOf(record) };
  },
  files: async (net: Net): Promise<Blob[]> => (await load(net)).files().map(fileOf),
  verilog: async (net: Net) => fileOf((await load(net)).verilog()),
  damage: async (net: Net, picture: Rgba, harm: Harm) => (await load(net)).damage(picture, harm) as Rgba,
  recall: async (net: Net, cue: Rgba, align: boolean): Promise<Recall> =>
    (await load(net)).recall(cue, align),
  recallPosed: async (net: Net, cue: Rgba, { dx, dy, degrees }: Pose): Promise<Recall> =>
    (await load(net)).recallPosed(cue, dx, dy, degrees),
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
