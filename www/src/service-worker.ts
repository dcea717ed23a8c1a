// Keeps one release of the site for use offline. A page asks for each file with its release in the query, so
// it never gets a mix of two. The page itself comes from the network when it can, which picks up a new release.

/** www/stamp.mjs puts these in front of this script. */
declare const RELEASE: string;
declare const FILES: string[];

// The types of a worker cannot be loaded beside those of a page, so the few in use are here.
interface WorkerEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
  waitUntil(work: Promise<unknown>): void;
}
const worker = self as unknown as {
  addEventListener(type: "install" | "activate" | "fetch", listener: (event: WorkerEvent) => void): void;
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
  registration: { scope: string };
};

/** On a crowded network, the stored page is better than a longer wait. */
const PATIENCE_MS = 3000;

const { scope } = worker.registration;
const family = `planwalk ${scope} `;
const own = family + RELEASE;
const addressOf = (name: string): string => `${scope}${name}?release=${RELEASE}`;

async function install(): Promise<void> {
  await (await caches.open(own)).addAll(FILES.map(addressOf));
  await worker.skipWaiting();
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(family) && name !== own);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function stored(name: string): Promise<Response | undefined> {
  const response = await caches.match(addressOf(name), { cacheName: own, ignoreVary: true });
  // A host may have redirected index.html to its folder, and a page cannot open on a redirected response.
  return response?.redirected ? new Response(response.body, response) : response;
}

async function page(request: Request, name: string): Promise<Response> {
  const fresh = fetch(request, { cache: "no-cache" });
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const prompt = await Promise.race([fresh, late]).catch(() => undefined);
  return prompt && prompt.status < 500 ? prompt : ((await stored(name)) ?? fresh);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname, searchParams } = new URL(request.url);
  const name = (origin + pathname).replace(scope, "") || "index.html";
  // The folder that `planwalk serve` opened is never stored. Without the server, none is open.
  if (name === "opened.json") event.respondWith(fetch(request).catch(() => Response.json(null)));
  if (!FILES.includes(name)) return;
  if (request.mode === "navigate") {
    event.respondWith(page(request, name));
  } else if (searchParams.get("release") === RELEASE) {
    event.respondWith(stored(name).then((response) => response ?? fetch(request)));
  }
});

export {};
