/** Calls into a worker, with progress and cancelling. */

import address from "../../wasm/sparsefield_web_bg.wasm?url";
import { Value } from "../value";
import type { Calls, Reply, Request } from "./calls";

export class Cancelled extends Error {}

export interface Activity {
  label: string;
  stage?: string;
  share?: number;
}

interface Job extends Activity {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** The work that is going on, if any. */
export const activity = new Value<Activity | undefined>(undefined);

const compiled = WebAssembly.compileStreaming(fetch(address));
const lanes: Lane[] = [];
let nextId = 0;

/**
 * A worker and its queue. A page on a static host cannot share a flag with a busy worker, so
 * cancelling ends the worker, and the next call starts another.
 */
export class Lane {
  #worker: Worker | undefined = this.#start();
  readonly #jobs = new Map<number, Job>();

  constructor() {
    lanes.push(this);
  }

  static cancelAll(): void {
    for (const lane of lanes) lane.cancel();
  }

  static #announce(): void {
    const job = lanes.flatMap((lane) => [...lane.#jobs.values()])[0];
    activity.set(job && { ...job });
  }

  /** `label` is what the visitor reads if the call takes long. */
  call<Name extends keyof Calls>(label: string, name: Name, ...args: Parameters<Calls[Name]>) {
    this.#worker ??= this.#start();
    const [worker, id] = [this.#worker, nextId++];
    compiled.then(
      (module) => worker.postMessage({ id, module, name, args } satisfies Request),
      () => this.#stop(new Error("The page could not load its engine, which needs WebAssembly with SIMD.")),
    );
    return new Promise((resolve, reject) => {
      this.#jobs.set(id, { label, resolve, reject });
      Lane.#announce();
    }) as ReturnType<Calls[Name]>;
  }

  cancel(): void {
    if (this.#jobs.size > 0) this.#stop(new Cancelled());
  }

  /** Spares work that has not reported progress yet, since waiting costs less than a new worker. */
  cancelIfSlow(): void {
    if ([...this.#jobs.values()].some(({ stage }) => stage !== undefined)) this.cancel();
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }) => this.#receive(data));
    worker.addEventListener("error", () => this.#stop(new Error("The page could not start a worker.")));
    return worker;
  }

  #stop(reason: Error): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const job of this.#jobs.values()) job.reject(reason);
    this.#jobs.clear();
    Lane.#announce();
  }

  #receive(reply: Reply): void {
    const job = this.#jobs.get(reply.id);
    if (!job) return;
    if (reply.kind === "progress") Object.assign(job, { stage: reply.stage, share: reply.share });
    else this.#jobs.delete(reply.id);
    if (reply.kind === "result") job.resolve(reply.result);
    if (reply.kind === "refusal") job.reject(new Error(reply.message));
    if (reply.kind === "crash") {
      job.reject(new Error(`${job.label} failed, most likely for lack of memory.`));
      this.#stop(new Cancelled());
    }
    Lane.#announce();
  }
}
