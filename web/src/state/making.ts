/** The ways to a memory: loading a model, training one, and editing one that was opened. */

import { Cancelled } from "../engine/lane";
import { netOf, reader, trainer } from "../engine/lanes";
import type { Contents, Net, Shape } from "../engine/types";
import { counted } from "../words";
import { pixelsOf } from "./reading";
import { drawings, withSuitablePhotos } from "./samples";
import type { Picture, Recipe, Work } from "./storage";

export interface Memory extends Work, Contents {
  net: Net;
  /** How long training took, if it was done on this visit. */
  seconds?: number;
}

export async function load({ recipe, model }: Work, name?: string): Promise<Memory> {
  const net = netOf("learned", model, name);
  return { recipe, model, net, ...(await reader.call("Opening the model", "contents", net)) };
}

async function readAll(all: Picture[], shape: Shape, isWanted: () => boolean) {
  const pictures = [];
  for (const picture of all) {
    pictures.push(await pixelsOf(picture, shape));
    if (!isWanted()) throw new Cancelled();
  }
  return { names: all.map(({ name }) => name), pictures };
}

/** The time is the visitor's: it includes any wait for the worker. */
async function timed<T>(job: Promise<T>): Promise<[T, number]> {
  const start = performance.now();
  return [await job, (performance.now() - start) / 1000];
}

export async function train(asked: Recipe, isWanted = () => true): Promise<Memory> {
  const recipe = { ...(await withSuitablePhotos(asked)), keepsLinks: false };
  const { width, height, tones, links, inherited } = recipe;
  const all = [...recipe.pictures, ...(await drawings(recipe.drawings))];
  const order = {
    ...(await readAll(all, recipe, isWanted)),
    shape: { width, height, tones },
    // A new model has no wiring to start from.
    settings: { ...inherited, rewire: false, links: links || inherited?.links },
  };
  const [model, seconds] = await timed(
    trainer.call(`Storing ${counted(all.length, "picture")}`, "train", order),
  );
  return { ...(await load({ recipe, model })), seconds };
}

/** Gives `base` the pictures of the recipe, by removing and adding. */
export async function edit(base: Memory, recipe: Recipe, isWanted: () => boolean): Promise<Memory> {
  const [before, after] = [base.recipe.pictures, recipe.pictures];
  const removed = before.filter((picture) => !after.includes(picture)).map(({ name }) => name);
  const added = after.filter((picture) => !before.includes(picture));
  const changes = { removed, ...(await readAll(added, recipe, isWanted)) };
  const [{ model, names }, seconds] = await timed(
    trainer.call("Changing the model", "edit", base.net, changes),
  );
  const edited = await load({ recipe, model });
  const pictures = [
    ...before.filter(({ name }) => !removed.includes(name)),
    ...added.map((picture, index) => ({ ...picture, name: names[index] ?? "" })),
  ].filter(({ name }) => edited.names.includes(name));
  return { ...edited, recipe: { ...recipe, pictures }, seconds };
}
