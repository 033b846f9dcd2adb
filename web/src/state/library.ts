/**
 * The stored pictures and their model. A change takes effect only once its model is trained, so one
 * that fails or is cancelled leaves everything as it was.
 */

import { Cancelled } from "../engine/lane";
import { netOf, reader, trainer } from "../engine/lanes";
import type { Contents, Net } from "../engine/types";
import { Value } from "../value";
import { counted } from "../words";
import { complain, dismiss, notify } from "./notices";
import { pixelsOf, take } from "./reading";
import { drawings, photos, stemOf, withSuitablePhotos } from "./samples";
import { cameWithSettings, settings, update, watchSettings } from "./settings";
import { type Picture, type Recipe, savedWork, saveWork, type Work, watchOtherTabs } from "./storage";

export interface Memory extends Work, Contents {
  net: Net;
  /** How long training took, if it was done on this visit. */
  seconds?: number;
}

const MOST_PICTURES = 100;
const FIRST: Recipe = { pictures: photos, width: 128, height: 128, tones: "two", links: 0, drawings: 0 };

export const memory = new Value<Memory | undefined>(undefined);

/** The recipe of the memory, or of the one that is being trained. */
let wanted = FIRST;

async function load({ recipe, model }: Work, name?: string): Promise<Memory> {
  const net = netOf("learned", model, name);
  return { recipe, model, net, ...(await reader.call("Opening the model", "contents", net)) };
}

async function train(asked: Recipe): Promise<Memory> {
  const recipe = await withSuitablePhotos(asked);
  const all = [...recipe.pictures, ...(await drawings(recipe.drawings))];
  const pictures = [];
  for (const picture of all) {
    pictures.push(await pixelsOf(picture, recipe));
    if (asked !== wanted) throw new Cancelled();
  }
  const { width, height, tones, links } = recipe;
  const { model, seconds } = await trainer.call(`Storing ${counted(all.length, "picture")}`, "train", {
    shape: { width, height, tones },
    names: all.map(({ name }) => name),
    pictures,
    rule: "learned",
    links: links || undefined,
  });
  return { ...(await load({ recipe, model })), seconds };
}

/** Gives up any training for another recipe, and moves the controls to this one. */
function want(recipe: Recipe): void {
  wanted = recipe;
  trainer.cancel();
  update({ tones: recipe.tones, links: recipe.links, drawings: recipe.drawings });
}

/** Saves a memory and shows it. With `news`, the visitor is offered the one before it back. */
async function adopt(next: Memory, news?: string): Promise<void> {
  const before = memory.get();
  want(next.recipe);
  await saveWork(next).catch(complain);
  memory.set(next);
  dismiss(({ undo }) => undo !== undefined);
  if (news && before) notify({ text: news, undo: () => adopt(before) });
}

/** Tells whether the change was made. */
async function change(recipe: Recipe, news?: string): Promise<boolean> {
  want(recipe);
  try {
    if (recipe.pictures.length + recipe.drawings === 0) {
      throw new Error("A memory needs at least one picture. Add another first.");
    }
    const next = await train(recipe);
    if (recipe !== wanted) return false;
    await adopt(next, news);
    return true;
  } catch (error) {
    if (recipe === wanted) want(memory.get()?.recipe ?? FIRST);
    complain(error);
    return false;
  }
}

async function edit(changes: Partial<Recipe>, news?: string): Promise<boolean> {
  if (memory.get()?.pictures.length !== 0) return change({ ...wanted, ...changes }, news);
  want(wanted);
  complain("This model came without its pictures, so it cannot change. Start again to store others.");
  return false;
}

/** Stores those of the files that can be read, and tells whether there were any. */
export async function addPictures(files: File[]): Promise<boolean> {
  if (wanted.pictures.length + files.length > MOST_PICTURES) {
    complain(`This page stores up to ${MOST_PICTURES} pictures, so ${files.length} more do not fit.`);
    return false;
  }
  const added: Picture[] = [];
  for (const file of files) {
    try {
      const picture = await take(file, "picture");
      await pixelsOf(picture, wanted);
      added.push({ ...picture, name: stemOf(file.name) });
    } catch (error) {
      if (error instanceof Cancelled) return false;
      complain(error);
    }
  }
  if (added.length === 0 || !(await edit({ pictures: [...wanted.pictures, ...added] }))) return false;
  update({ picture: memory.get()?.names[wanted.pictures.length - 1] ?? "" });
  return true;
}

export function removePicture(picture: Picture): void {
  edit({ pictures: wanted.pictures.filter((other) => other !== picture) }, `Removed ${picture.name}.`);
}

export function startAgain(): void {
  change({ ...FIRST }, "Back to the sample photos.");
}

export async function openModel(file: File): Promise<void> {
  const opened = await load({ recipe: FIRST, model: (await take(file, "model")).file }, file.name);
  const files = await reader.call("Opening the model", "files", opened.net);
  const pictures = files.map((file, index) => ({ name: opened.names[index] ?? "", file }));
  await adopt({ ...opened, recipe: { ...FIRST, ...opened.shape, pictures } }, `Opened ${file.name}.`);
}

function obeySettings(): void {
  const { tones, links, drawings } = settings.get();
  if (tones !== wanted.tones || links !== wanted.links || drawings !== wanted.drawings) {
    edit({ tones, links, drawings });
  }
}

/** Shows the saved work, or else the photos. */
async function restore(): Promise<void> {
  const saved = await savedWork();
  wanted = saved?.recipe ?? FIRST;
  const opened = saved && (await load(saved).catch(() => undefined));
  memory.set(opened ?? (await train(wanted)));
}

export async function openLibrary(): Promise<void> {
  await restore().catch(complain);
  if (!memory.get()) complain("Nothing was loaded. Reload the page to try again.");
  if (cameWithSettings) obeySettings();
  else want(wanted);
  watchSettings(["tones", "links", "drawings"], obeySettings);
  watchOtherTabs(() => restore().then(() => want(wanted), complain));
}
