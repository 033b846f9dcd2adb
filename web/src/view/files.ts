/** Files in, by choosing, dropping or pasting, and files out. */

import { reader } from "../engine/lanes";
import { addPictures, memory, openModel, startAgain } from "../state/library";
import { complain } from "../state/notices";
import { settings, update } from "../state/settings";
import { recallFile } from "../state/trial";
import { find, html, onClick } from "./dom";

/** Long enough for the browser to have started the download. */
const KEEP_ADDRESS_MS = 60_000;

async function receive(files: File[]): Promise<void> {
  if (files.length > 0 && settings.get().view === "textbook") update({ view: "heal" });
  const model = files.findLast(({ name }) => /\.sfm$/i.test(name));
  if (model) await openModel(model).catch(complain);
  const others = files.filter((file) => file !== model);
  if (others.length > 0) await addPictures(others);
}

function onChosen(name: string, use: (first: File, all: File[]) => Promise<unknown>): void {
  const input = find<HTMLInputElement>(`#${name}-file`);
  onClick(`#${name}`, () => input.click());
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files[0]) use(files[0], files).catch(complain);
  });
}

function download(name: string, file: Blob): void {
  const href = URL.createObjectURL(file);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_ADDRESS_MS);
}

function acceptDrops(): void {
  const veil = find("#veil");
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    veil.hidden = false;
  });
  veil.addEventListener("dragleave", () => {
    veil.hidden = true;
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    veil.hidden = true;
    receive([...(event.dataTransfer?.files ?? [])]);
  });
}

export function showFiles(): void {
  onChosen("add", (_, files) => receive(files));
  onChosen("open", openModel);
  onChosen("try", recallFile);
  acceptDrops();
  addEventListener("paste", ({ clipboardData }) => receive([...(clipboardData?.files ?? [])]));
  onClick("#reset", startAgain);
  onClick("#save", () => {
    const current = memory.get();
    if (current) download("memory.sfm", current.model);
  });
  onClick("#verilog", () => {
    const net = memory.get()?.net;
    if (net)
      reader
        .call("Writing Verilog", "verilog", net)
        .then((file) => download("sparsefield.v", file), complain);
  });
}
