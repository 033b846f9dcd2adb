/** The values that `crates/web` takes and gives. */

/** Red, green, blue and alpha for each pixel, row by row. */
export type Rgba = Uint8Array<ArrayBuffer>;

export interface Shape {
  width: number;
  height: number;
  tones: "two" | "grey" | "colour";
}

export type Wiring = "learned" | "random" | "dense";

/** Enough for a new worker to load a network. A dense one stores the pictures of its `model`. */
export interface Net {
  id: number;
  wiring: Wiring;
  name: string;
  model: Blob;
}

/** The trainer's settings. A model's record has others too, which the page only passes on. */
export interface Training {
  rule?: "learned" | "paper" | "hebb";
  links?: number;
  rewire?: boolean;
}

export interface Order {
  shape: Shape;
  names: string[];
  pictures: Rgba[];
  settings: Training;
}

/** The names to remove, and then the pictures to add. */
export interface Edit {
  removed: string[];
  names: string[];
  pictures: Rgba[];
}

export interface Contents {
  shape: Shape;
  neurons: number;
  links: number;
  names: string[];
  /** Empty if the model is bare. */
  pictures: Rgba[];
  /** How it was trained, unless its file is too old to say. */
  training: Training;
}

export type Harm = Record<"noise" | "erase" | "cover" | "shift" | "turn" | "seed", number>;

export interface Frame {
  pixels: Rgba;
  /** `distance` counts pixels, and `error` is the mean squared error, where black to white is 1. */
  nearest?: { picture: number; distance: number; error: number };
}

export type Pose = Record<"dx" | "dy" | "degrees", number>;

export interface Recall {
  /** The cue, then the upright cue if there is a pose, then the state after each sweep. */
  frames: Frame[];
  pose?: Pose;
  status: "settled" | "cycle" | "capped";
  negativeOf?: number;
  byChance: boolean;
}

export interface Link {
  x: number;
  y: number;
  spin: number;
  weight: number;
}

export interface Vote {
  links: number;
  /** All the links, or a sample of very many. */
  listed: Link[];
  ayes: number;
  noes: number;
  bias: number;
  field: number;
  now: number;
  next: number;
}

export interface Reading {
  weights: number[][];
  fields: number[];
  /** What each cell would become if it were the next to be updated. */
  next: boolean[];
  energy: number;
  pattern?: number;
  negative: boolean;
}
