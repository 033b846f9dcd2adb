/** The vote of the pixel pointed at, as a sum. */

import type { Link, Vote } from "../engine/types";
import { type Probe, vote } from "../state/probe";
import { trial } from "../state/trial";
import { follow } from "../value";
import { counted, signed } from "../words";
import { find, html, say } from "./dom";
import { signOf } from "./wires";

/** With more links than this, only the totals are given. */
const MOST_ROWS = 13;

function row(term: (Node | string)[], value: number, role = ""): HTMLElement {
  return html("li", { class: role }, html("span", {}, ...term), html("b", {}, signed(value)));
}

function linkRow({ spin, weight }: Link): HTMLElement {
  const source = html("i", { class: `swatch ${spin > 0 ? "dark" : "light"}` });
  const factor = html("em", { class: signOf(weight) }, signed(weight));
  return row([source, `${signed(spin)} × `, factor], spin * weight, "link");
}

function sum({ links, listed, ayes, noes, bias, field }: Vote): HTMLElement[] {
  const terms =
    links <= MOST_ROWS ? listed.map(linkRow) : [row(["Votes for +1"], ayes), row(["Votes for −1"], -noes)];
  return [...terms, row(["Bias"], bias), row(["Total"], field, "total")];
}

function describe(counting: Probe & Vote, planes: number): void {
  const { x, y, links, listed, now, next } = counting;
  const drawn = listed.length < links ? `${listed.length} of them are drawn. ` : "";
  const which = planes > 1 ? `This is the first of the pixel's ${planes} neurons.` : "";
  const state = planes > 1 ? signed(next) : next > 0 ? "dark" : "light";
  say(find("#vote-title"), `Pixel ${x}, ${y}`);
  say(find("#vote-links"), counted(links, "link"));
  say(find("#vote-note"), `${drawn}${which}`);
  find("#vote-sum").replaceChildren(...sum(counting));
  say(find("#vote-result"), `So it ${now === next ? "stays" : "turns"} ${state}.`);
}

export function showInspector(): void {
  follow([vote, trial], () => {
    const [counting, memory] = [vote.get(), trial.get()?.memory];
    find("#vote").hidden = !counting;
    find("#primer").hidden = Boolean(counting);
    if (!memory) return;
    const planes = memory.neurons / (memory.shape.width * memory.shape.height);
    const who = planes > 1 ? `Each pixel is ${planes} neurons. Each` : "Each pixel is a neuron. It";
    say(find("#primer-rule"), `${who} listens to ${counted(memory.links, "other")} and follows their vote.`);
    if (counting) describe(counting, planes);
  });
}
