/** A panel for each network: its state, its verdict, and the links of the pixel pointed at. */

import type { Wiring } from "../engine/types";
import { memory } from "../state/library";
import { CENSUS_NOISE, censuses, complete, nets, problems, WIRINGS } from "../state/networks";
import { hold, step } from "../state/player";
import { probe, vote } from "../state/probe";
import { frameOf, recallPainted, trial } from "../state/trial";
import { type Verdict, verdictOf } from "../state/verdict";
import { follow } from "../value";
import { counted } from "../words";
import { find, html, say } from "./dom";
import { Easel } from "./easel";
import { showMarks } from "./marks";
import { wires } from "./wires";

const TITLES = { learned: "Learned wiring", random: "Random wiring", dense: "Dense network" };

export function censusLine(census: boolean[] | undefined): string {
  if (!census?.length) return "";
  return `${census.filter(Boolean).length} of ${census.length} survive ${CENSUS_NOISE}% noise.`;
}

function absence(wiring: Wiring): Verdict | undefined {
  if (nets.get()[wiring]) return undefined;
  const problem = problems.get()[wiring];
  return { mood: "running", title: problem ? "Not trained" : "Training…", detail: problem ?? "" };
}

function showPanel(wiring: Wiring): void {
  const panel = find(".panel", document.importNode(find<HTMLTemplateElement>("#panel").content, true));
  const part = (name: string) => find(`.${name}`, panel);
  panel.dataset.wiring = wiring;
  follow([memory], () => {
    const isGiven = wiring === "learned" && (memory.get()?.training.rule ?? "learned") !== "learned";
    panel.ariaLabel = isGiven ? "Fixed wiring" : TITLES[wiring];
    say(part("name"), panel.ariaLabel);
  });
  part("retry").addEventListener("click", complete);
  find("#panels").append(panel);

  const easel = new Easel(part("easel"), {
    onPoint: (at) => probe.set(at && { wiring, ...at }),
    onStrokeStart: hold,
    onStrokeEnd: recallPainted,
  });

  follow([trial, step], () => {
    const current = trial.get();
    if (!current) return;
    const { shape, neurons, links } = current.memory;
    easel.show(frameOf(current, wiring, step.get()).pixels, shape);
    part("wires").setAttribute("viewBox", `-0.5 -0.5 ${shape.width} ${shape.height}`);
    say(part("cost"), `${counted(wiring === "dense" ? neurons - 1 : links, "link")} each`);
  });

  showMarks(find(".marks", panel), wiring);

  follow([trial, step, nets, problems], () => {
    const current = trial.get();
    if (!current) return;
    const { mood, title, detail, ending = "" } = absence(wiring) ?? verdictOf(current, wiring, step.get());
    part("verdict").dataset.mood = mood;
    part("verdict").ariaBusy = String(mood === "running");
    say(part("title"), title);
    say(part("detail"), detail);
    say(part("ending"), ending);
    part("retry").hidden = !problems.get()[wiring];
  });

  follow([censuses], () => {
    const census = censuses.get()[wiring];
    part("cells").replaceChildren(
      ...(census ?? []).map((isSafe) => html("i", { class: isSafe ? "good" : "bad" })),
    );
    say(part("tally"), censusLine(census));
  });

  follow([vote], () => {
    const [counting, columns] = [vote.get(), trial.get()?.memory.shape.width ?? 1];
    const unit = () => columns / part("easel").clientWidth;
    part("wires").replaceChildren(...(counting?.wiring === wiring ? wires(counting, unit()) : []));
  });
}

export function showPanels(): void {
  WIRINGS.forEach(showPanel);
}
