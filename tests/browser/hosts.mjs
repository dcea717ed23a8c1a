// `cargo xtask test-hosts`: builds real documentation sites from the snippets in docs/embedding.md.
import { execFileSync } from "node:child_process";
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
    page: "book/guide/order.html",
  },
  mkdocs: {
    files: {
      "mkdocs.yml": `site_name: Docs\ntheme: { name: mkdocs, highlightjs: false }\n${snippet("MkDocs")}`,
      "docs/guide/order.md": chapter,
    },
    site: "docs/planwalk",
    page: "site/guide/order/",
  },
};

for (const [generator, { files, site, page }] of Object.entries(GENERATORS)) {
  it(`a lesson plays in a site that ${generator} built`, async (ui) => {
    const folder = folderWith(files);
    planwalk(folder, "export", "--site", site);
    execFileSync(generator, ["build"], { cwd: folder, stdio: "pipe" });
    await open(ui, `${(await host(folder)).url}/${page}`);
    await ui.press("Just show me");
    // Both generators have keys of their own, which must not take what is typed into an embed.
    await (await ui.editor("Configuration")).press("ControlOrMeta+Home");
    await ui.page.keyboard.type("# pns/?\n");
    await ui.page.getByText("# pns/?").waitFor();
    await ui.press("Go to the end");
    await ui.page.getByText("Done", { exact: true }).waitFor();
  });
}
