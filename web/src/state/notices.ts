/** Messages for the visitor. */

import { Cancelled } from "../engine/lane";
import { Value } from "../value";

export interface Notice {
  text: string;
  isProblem?: boolean;
  undo?: () => void;
}

const MOST_NOTICES = 4;

export const notices = new Value<Notice[]>([]);

/** Problems stay until they are dismissed. Any other notice gives way to the next. */
export function notify(notice: Notice): void {
  const kept = notices.get().filter(({ text, isProblem }) => isProblem && text !== notice.text);
  notices.set([...kept, notice].slice(-MOST_NOTICES));
}

export function dismiss(isDone: (notice: Notice) => boolean): void {
  notices.set(notices.get().filter((notice) => !isDone(notice)));
}

export function explain(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows an error, unless it only says that the work was cancelled. */
export function complain(error: unknown): void {
  if (!(error instanceof Cancelled)) notify({ text: explain(error), isProblem: true });
}
