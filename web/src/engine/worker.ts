/** Answers requests one at a time, in order. */

import init from "../../wasm/sparsefield_web.js";
import { calls, type Reply, type Request } from "./calls";

const PROGRESS_EVERY_MS = 80;

const reply = (message: Reply) => postMessage(message);

function reporterFor(id: number) {
  let last = performance.now();
  return (stage: string, done: number, total: number) => {
    if (performance.now() - last < PROGRESS_EVERY_MS) return;
    last = performance.now();
    reply({ id, kind: "progress", stage, share: done / Math.max(total, 1) });
  };
}

async function answer({ id, module, name, args }: Request): Promise<void> {
  try {
    await init({ module_or_path: module });
    Object.assign(globalThis, { reportProgress: reporterFor(id) });
    reply({ id, kind: "result", result: await Reflect.apply(calls[name], undefined, args) });
  } catch (error) {
    const isRefusal = error instanceof Error && !(error instanceof WebAssembly.RuntimeError);
    reply(isRefusal ? { id, kind: "refusal", message: error.message } : { id, kind: "crash" });
  }
}

let queue = Promise.resolve();
addEventListener("message", ({ data }: MessageEvent<Request>) => {
  queue = queue.then(() => answer(data));
});
