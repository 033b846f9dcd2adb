/** Progress and notices, at the foot of the window. */

import { activity, Lane } from "../engine/lane";
import { dismiss, type Notice, notices } from "../state/notices";
import { follow } from "../value";
import { button, find, html, icon, onClick, say } from "./dom";

/** Shorter work shows no progress. */
const PATIENCE_MS = 450;

function toast(notice: Notice): HTMLElement {
  const { text, isProblem, undo } = notice;
  return html(
    "div",
    { class: "toast", role: isProblem ? "alert" : "status" },
    html("span", {}, text),
    ...(undo ? [button({}, undo, "Undo")] : []),
    button(
      { class: "quiet", "aria-label": "Dismiss" },
      () => dismiss((other) => other === notice),
      icon("close"),
    ),
  );
}

function showProgress(): void {
  const [box, bar] = [find("#progress"), find<HTMLProgressElement>("#progress progress")];
  let [isBusy, timer] = [false, 0];
  const reveal = () => {
    box.hidden = false;
  };
  // A job may be many calls, so it has ended only if none follows at once.
  const endUnlessFollowed = () => {
    if (activity.get()) return;
    clearTimeout(timer);
    [isBusy, box.hidden] = [false, true];
  };
  follow([activity], () => {
    const now = activity.get();
    if (!now) return void setTimeout(endUnlessFollowed);
    if (!isBusy) [isBusy, timer] = [true, setTimeout(reveal, PATIENCE_MS)];
    say(
      find("span", box),
      now.stage && now.stage !== now.label.toLowerCase() ? `${now.label}: ${now.stage}` : now.label,
    );
    if (now.share === undefined) bar.removeAttribute("value");
    else bar.value = now.share;
  });
  onClick("#cancel", Lane.cancelAll);
}

export function showStatus(): void {
  follow([notices], () => find("#notices").replaceChildren(...notices.get().map(toast)));
  showProgress();
}
