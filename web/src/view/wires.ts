import type { Vote } from "../engine/types";
import type { Probe } from "../state/probe";
import { svg } from "./dom";

export function signOf(weight: number): string {
  return weight > 0 ? "plus" : weight < 0 ? "minus" : "zero";
}

/** A neuron's links, drawn over its picture. `unit` is the length of a screen pixel there. */
export function wires({ x, y, now, listed }: Probe & Vote, unit: number): SVGElement[] {
  const lines = (role: string) =>
    listed.map((link) =>
      svg("line", { class: `${role} ${signOf(link.weight)}`, x1: link.x, y1: link.y, x2: x, y2: y }),
    );
  const dot = (role: string, cx: number, cy: number, spin: number, radius: number) =>
    svg("circle", { class: `${role} ${spin > 0 ? "dark" : "light"}`, cx, cy, r: radius * unit });
  const radius = listed.length > 16 ? 3.5 : 5.5;
  const sources = listed.map((link) => dot(signOf(link.weight), link.x, link.y, link.spin, radius));
  return [...lines("halo"), ...lines("link"), ...sources, dot("own", x, y, now, 6.5)];
}
