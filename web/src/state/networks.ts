/** The three networks that store the same pictures, and how many of them each gives back. */

import { Cancelled } from "../engine/lane";
import { examiner, netOf } from "../engine/lanes";
import type { Net, Wiring } from "../engine/types";
import { Value } from "../value";
import { latest } from "./latest";
import { memory } from "./library";
import type { Memory } from "./making";
import { explain } from "./notices";
import { settings, watchSettings } from "./settings";

export const WIRINGS: Wiring[] = ["learned", "random", "dense"];
/** Only random wiring needs training, so the others do not wait for it. */
const QUICKEST_FIRST: Wiring[] = ["learned", "dense", "random"];
/** The percent of noise from which each picture is recalled to see whether it is safe. */
export const CENSUS_NOISE = 20;

type ByWiring<T> = Partial<Record<Wiring, T>>;

export const nets = new Value<ByWiring<Net>>({});
/** For each stored picture, whether it comes back exactly. */
export const censuses = new Value<ByWiring<boolean[]>>({});
/** Why a network or its census is missing. */
export const problems = new Value<ByWiring<string>>({});

export function shownWirings(): Wiring[] {
  return settings.get().view === "compare" ? WIRINGS : ["learned"];
}

async function build(wiring: Wiring, { net, model, shape, names, pictures, links }: Memory): Promise<Net> {
  if (wiring === "learned") return net;
  if (pictures.length === 0) throw new Error("The model came without its pictures.");
  if (wiring === "dense") return netOf(wiring, model);
  const order = { shape, names, pictures, settings: { links, rule: "paper" as const } };
  return netOf(wiring, await examiner.call("Training on random wiring", "train", order));
}

/** Makes whatever the view needs and does not have yet. */
export const complete = latest(async (isStale) => {
  const current = memory.get();
  if (!current) return;
  const note = <T>(table: Value<ByWiring<T>>, wiring: Wiring, entry: T) => {
    if (memory.get() === current) table.set({ ...table.get(), [wiring]: entry });
  };
  const forEachLacking = async <T>(table: Value<ByWiring<T>>, make: (wiring: Wiring) => Promise<T>) => {
    for (const wiring of QUICKEST_FIRST.filter((wiring) => shownWirings().includes(wiring))) {
      if (isStale() || table.get()[wiring] || problems.get()[wiring]) continue;
      await make(wiring).then(
        (made) => note(table, wiring, made),
        (error) => note(problems, wiring, error instanceof Cancelled ? "Cancelled." : explain(error)),
      );
    }
  };
  problems.set({});
  await forEachLacking(nets, (wiring) => build(wiring, current));
  await forEachLacking(censuses, (wiring) =>
    examiner.call("Trying every picture", "census", nets.get()[wiring] as Net, CENSUS_NOISE),
  );
});

memory.watch((current) => {
  examiner.cancel();
  censuses.set({});
  nets.set({ learned: current?.net });
  complete();
});
watchSettings(["view"], complete);
