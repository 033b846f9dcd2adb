import { complain } from "./notices";

/**
 * Keeps a job from piling up. Calls made while it runs lead to one more run, and `isStale` lets the
 * running one give up early.
 */
export function latest(job: (isStale: () => boolean) => Promise<void>): () => void {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await job(() => isWanted).catch(complain);
    }
    isRunning = false;
  };
}
