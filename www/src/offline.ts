/** The first plan has the network to itself for this long. */
const HEAD_START_MS = 2000;

/** Has www/src/service-worker.ts store the rest of the site. Without one, the page works as ever. */
export function keepForOffline(): void {
  setTimeout(() => navigator.serviceWorker?.register("service-worker.js").catch(() => {}), HEAD_START_MS);
}
