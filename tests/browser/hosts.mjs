// `cargo xtask test-hosts`: has other programs show what planwalk makes. The sites are built from the snippets in
// docs/embedding.md.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { folderWith, host, open, planwalk, snippet } from "./handover.mjs";
import { playgroundTests } from "./harness.mjs";

const it = playgroundTests();
const chapter = `# Order\n\nSome words.\n\n${snippet("Documentation sites")}\nMore words.\n`;

const GENERATORS = {
  mdbook: {
    files: {
      "book.toml": '[book]\ntitle = "Docs"\n',
      "theme/head.hbs": snippet("mdBook"),
      "src/SUMMARY.md": "- [Order](guide/order.md)\n",
      "src/guide/order.md": chapter,
    },
    site: "src/planwalk",
    built: "book",
    page: "guide/order.html",
  },
  mkdocs: {
    files: {
      "mkdocs.yml": `site_name: Docs\ntheme: { name: mkdocs, highlightjs: false }\n${snippet("MkDocs")}`,
      "docs/guide/order.md": chapter,
    },
    site: "docs/planwalk",
    built: "site",
    page: "guide/order/",
  },
  docusaurus: {
    packages: ["@docusaurus/core@3", "@docusaurus/preset-classic@3", "react@19", "react-dom@19"],
    files: {
      "docusaurus.config.js": `export default {
        title: "Docs", url: "https://example.com", baseUrl: "/", onBrokenLinks: "ignore", presets: ["classic"],
        ${snippet("Docusaurus")}
      };`,
      "docs/guide/order.md": chapter,
    },
    site: "static/planwalk",
    built: "build",
    page: "docs/guide/order/",
  },
};

function install(folder, packages) {
  folderWith({ "package.json": "{}" }, folder);
  execFileSync("npm", ["install", "--ignore-scripts", ...packages], { cwd: folder, stdio: "pipe" });
  return join(folder, "node_modules");
}

for (const [generator, { packages, files, site, built, page }] of Object.entries(GENERATORS)) {
  it(`a lesson plays in a site that ${generator} built`, async (ui) => {
    const folder = folderWith(files);
    planwalk(folder, "export", "--site", site);
    const program = packages ? join(install(folder, packages), ".bin", generator) : generator;
    execFileSync(program, ["build"], { cwd: folder, stdio: "pipe" });
    await open(ui, `${(await host(join(folder, built))).url}/${page}`);
    await ui.press("Just show me");
    // The generators have keys of their own, which must not take what is typed into an embed.
    await (await ui.editor("Configuration")).press("ControlOrMeta+Home");
    await ui.page.keyboard.type("# pns/?\n");
    await ui.page.getByText("# pns/?").waitFor();
    await ui.press("Go to the end");
    await ui.page.getByText("Done", { exact: true }).waitFor();
  });
}

const keys = ['a "quoted" word', "<b>&amp;</b>", "back\\slash #1; `x` [y] {z}|", "é 漢"];
const configuration = `resource "terraform_data" "a" { for_each = toset(${JSON.stringify(keys)}) }
resource "terraform_data" "b" {
  count = 4
  input = terraform_data.a
}`;
const steps = [
  ...keys.map((key) => `create terraform_data.a[${JSON.stringify(key)}]`),
  ...[0, 1, 2, 3].map((index) => `create terraform_data.b[${index}]`),
].sort();
const graph = (format) => planwalk(folderWith({ "main.tf": configuration }), "graph", "--format", format);

async function labels(page, svg) {
  await page.setContent(svg);
  const texts = await page.locator(".node text").allTextContents();
  return texts.filter((text) => text.trim()).sort();
}

it("Graphviz draws each step under its own name", async ({ page }) => {
  const svg = execFileSync("dot", ["-Tsvg"], { input: graph("dot"), encoding: "utf8" });
  assert.deepEqual(await labels(page, svg), steps);
});

it("Mermaid draws each step under its own name", async (ui) => {
  const page = await ui.page.context().newPage();
  await page.addScriptTag({
    path: join(install(folderWith({}), ["mermaid@13"]), "mermaid/dist/mermaid.min.js"),
  });
  const { svg } = await page.evaluate((text) => window.mermaid.render("order", text), graph("mermaid"));
  // It breaks a long label into lines, and drops the space where it does.
  const unspaced = (texts) => texts.map((text) => text.replaceAll(" ", ""));
  assert.deepEqual(unspaced(await labels(page, svg)), unspaced(steps));
});
