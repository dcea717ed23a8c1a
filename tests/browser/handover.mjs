// Helpers for what leaves the page: links, downloads, and the site on a file host.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, extname, join } from "node:path";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { binary, root, scratchFolder } from "./harness.mjs";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export const fragmentOf = (json) => `#v1:${deflateRawSync(JSON.stringify(json)).toString("base64url")}`;
export const unpacked = (link) => inflateRawSync(Buffer.from(link.split("#v1:")[1], "base64url")).toString();
export const projectFile = (path) => readFileSync(join(root, path), "utf8");

/** The block of code in docs/embedding.md that follows a heading, so that the docs are what is tested. */
export const snippet = (heading) =>
  projectFile("docs/embedding.md")
    .split(`# ${heading}\n`)[1]
    .match(/```\w*\n(.*?)```/s)[1];

export function planwalk(folder, ...words) {
  return execFileSync(binary, words, {
    cwd: folder,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
}

export function folderWith(files, folder = scratchFolder()) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** A plain file host on loopback. `asked` lists the paths that it was asked for. */
export async function host(folder, headers = {}) {
  const asked = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://host").pathname.replace(/\/$/, "/index.html");
    asked.push(path);
    const body = await readFile(join(folder, path)).catch(() => undefined);
    const status = body ? 200 : path === "/favicon.ico" ? 204 : 404;
    response
      .writeHead(status, { "content-type": TYPES[extname(path)] ?? "application/octet-stream", ...headers })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    asked,
    stop: () => server.close().closeAllConnections(),
  };
}

/** Opens an address afresh, even where only its fragment is new. */
export async function open(ui, url) {
  await ui.page.goto("about:blank");
  await ui.visit(url);
}

export async function sharedLink(ui) {
  await ui.button("Share").click();
  const link = await ui.page.getByRole("textbox", { name: "The link" }).inputValue();
  await ui.button("Close").click();
  return link;
}

/** The name and bytes of the file that a button in a dialog gives. */
export async function downloaded(ui, name) {
  const button = ui.page.getByRole("dialog").getByRole("button", { name });
  const [download] = await Promise.all([ui.page.waitForEvent("download"), button.click()]);
  return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
}

export async function openLesson(ui, title) {
  await ui.menu("Lessons", title);
  await ui.page.getByRole("heading", { name: title }).waitFor();
  await ui.planned();
}
