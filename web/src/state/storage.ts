/** The visitor's work, kept in this browser and shared among its tabs. */

import type { Shape, Training } from "../engine/types";

/** A picture stays the file that it came as, so that it can be read again in other tones. */
export interface Picture {
  name: string;
  file: Blob;
  /** The set of sample photos that it belongs to, if any. */
  album?: "plain" | "colour";
}

/** All that a model is trained from. */
export interface Recipe extends Shape {
  pictures: Picture[];
  links: number;
  drawings: number;
  /** The saved settings of the model that the visitor opened, if the pictures came from one. */
  inherited?: Training;
  /** Whether that model's links live on, so that a change of pictures edits it. */
  keepsLinks?: boolean;
}

export interface Work {
  recipe: Recipe;
  model: Blob;
}

const [DATABASE, STORE, KEY] = ["sparsefield", "work", "current"];
const otherTabs = new BroadcastChannel(DATABASE);

function transact<T>(mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, mode);
      const request = act(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

/** Gives nothing on a first visit, and in a browser that allows no storage. */
export function savedWork(): Promise<Work | undefined> {
  return transact("readonly", (store) => store.get(KEY)).catch(() => undefined);
}

export async function saveWork({ recipe, model }: Work): Promise<void> {
  await transact("readwrite", (store) => store.put({ recipe, model }, KEY)).catch(() => {
    throw new Error("This browser would not save your work. Download the model to keep it.");
  });
  otherTabs.postMessage("saved");
}

export function watchOtherTabs(watcher: () => void): void {
  otherTabs.addEventListener("message", watcher);
}
