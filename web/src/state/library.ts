/**
 * The stored pictures and their model. A change takes effect only once its model is trained, so one
 * that fails or is cancelled leaves everything as it was.
 */

import { Cancelled } from "../engine/lane";
import { reader, trainer } from "../engine/lanes";
import { Value } from "../value";
import { counted } from "../words";
import { edit, load, type Memory, train } from "./making";
import { complain, dismiss, notify } from "./notices";
import { pixelsOf, take } from "./reading";
import { photos, stemOf } from "./samples";
import { cameWithSettings, settings, update, watchSettings } from "./settings";
import { type Picture, type Recipe, savedWork, saveWork, watchOtherTabs } from "./storage";

const MOST_PICTURES = 100;
const FIRST: Recipe = { pictures: photos, width: 128, height: 128, tones: "two", links: 0, drawings: 0 };

export const memory = new Value<Memory | undefined>(undefined);

/** The recipe of the memory, or of the one that is being trained. */
let wanted = FIRST;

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
    const [base, isWanted] = [memory.get(), () => recipe === wanted];
    const next = await (base && recipe.keepsLinks ? edit(base, recipe, isWanted) : train(recipe, isWanted));
    if (!isWanted()) return false;
    await adopt(next, news);
    return true;
  } catch (error) {
    if (recipe === wanted) want(memory.get()?.recipe ?? FIRST);
    complain(error);
    return false;
  }
}

async function alter(changes: Partial<Recipe>, news?: string): Promise<boolean> {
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
  const pictures = [...wanted.pictures, ...added];
  if (added.length === 0 || !(await alter({ pictures }))) return false;
  const known = pictures.length - wanted.pictures.length;
  if (known > 0) notify({ text: `Left out ${counted(known, "picture")} that the model has already.` });
  if (known < added.length) update({ picture: memory.get()?.names[wanted.pictures.length - 1] ?? "" });
  return true;
}

export function removePicture(picture: Picture): void {
  alter({ pictures: wanted.pictures.filter((other) => other !== picture) }, `Removed ${picture.name}.`);
}

export function startAgain(): void {
  change({ ...FIRST }, "Back to the sample photos.");
}

export async function openModel(file: File): Promise<void> {
  const opened = await load({ recipe: FIRST, model: (await take(file, "model")).file }, file.name);
  const files = await reader.call("Opening the model", "files", opened.net);
  const pictures = files.map((file, index) => ({ name: opened.names[index] ?? "", file }));
  const recipe = { ...FIRST, ...opened.shape, pictures, inherited: opened.training, keepsLinks: true };
  await adopt({ ...opened, recipe }, `Opened ${file.name}.`);
}

function obeySettings(): void {
  const { tones, links, drawings } = settings.get();
  if (tones !== wanted.tones || links !== wanted.links || drawings !== wanted.drawings) {
    const news = memory.get()?.recipe.keepsLinks ? "Trained the opened model afresh." : undefined;
    alter({ tones, links, drawings, keepsLinks: false }, news);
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
