/** The page, by the names that a user or a screen reader knows. Every action waits for the engine's answer. */
export class Playground {
  constructor(page) {
    this.page = page;
    this.narration = page.getByRole("status");
    this.findings = page.getByRole("region", { name: "Findings" });
    this.why = page.getByRole("region", { name: "Why" });
    this.state = page.getByRole("region", { name: "State", exact: true });
    this.problems = page.getByRole("list", { name: "Problems" });
  }

  async visit(url) {
    await this.page.goto(url);
    await this.planned();
  }

  async planned() {
    await this.page.locator(".planwalk[data-planning=false]").waitFor();
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  async press(name, within) {
    await this.button(name, within).first().click();
    await this.planned();
  }

  async tab(name) {
    await this.page.getByRole("tab", { name, exact: true }).click();
  }

  async toggle(name) {
    await this.page.getByRole("switch", { name }).click();
    await this.planned();
  }

  async choose(name, label) {
    await this.page.getByRole("combobox", { name }).selectOption({ label });
    await this.planned();
  }

  async enter(name, text) {
    const field = this.page.getByRole("textbox", { name, exact: true });
    await field.fill(text);
    await field.press("Enter");
    await this.planned();
  }

  async menu(name, item) {
    await this.button(name).click();
    await this.page.locator(".menu-list").getByRole("button", { name: item }).click();
  }

  /** Opens the built-in example with this name. */
  async example(name) {
    await this.page.locator(`[data-example="${name}"]`).click();
    await this.planned();
  }

  /** `name` is "Configuration" or "Prior state". */
  async editor(name) {
    await this.tab(name);
    const editor = this.page.getByRole("textbox", { name });
    await editor.waitFor();
    return editor;
  }

  /** Pastes over all that an editor holds. */
  async write(name, text) {
    const editor = await this.editor(name);
    await editor.press("ControlOrMeta+a");
    await editor.evaluate((element, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.planned();
  }

  /** Starts from no state, applies each configuration but the last, and plans that one. */
  async history(...configurations) {
    await this.menu("Examples", "Start from nothing");
    await this.planned();
    for (const [index, configuration] of configurations.entries()) {
      if (index > 0) await this.apply();
      await this.write("Configuration", configuration);
    }
  }

  async apply() {
    await this.announced(() => this.button("Apply").click());
  }

  /** Does something that the engine answers and a toast announces, and returns the toast's text. */
  async announced(action) {
    const toast = this.page.locator(".toast");
    if (await toast.count())
      await toast.evaluateAll((all) => all[0]?.querySelector("[aria-label=Dismiss]").click());
    await action();
    const text = await toast.locator("p").textContent();
    await this.planned();
    return text;
  }

  summary() {
    return this.findings.getByRole("heading", { level: 2 }).textContent();
  }

  /** A card's name is its address or step, then its status if it has one. */
  cards() {
    return this.page.locator(".card:not(.is-absent)").evaluateAll((cards) => cards.map((card) => card.title));
  }

  /** Steps from the start to the end, and returns what `read` gives at each position. */
  async walk(read = () => this.narration.textContent()) {
    await this.button("Go to the start").click();
    const last = Number(await this.page.getByRole("slider", { name: "Position" }).getAttribute("max"));
    const seen = [await read()];
    for (let position = 1; position <= last; position++) {
      await this.page.keyboard.press("ArrowRight");
      await this.page.getByText(`${position} / ${last}`, { exact: true }).waitFor();
      seen.push(await read());
    }
    return seen;
  }

  /** The steps in the order in which the Order view shows them start. */
  async startedSteps() {
    await this.tab("Order");
    const running = (await this.walk(() => this.cards())).flat().filter((name) => name.endsWith(", running"));
    return [...new Set(running)].map((name) => name.replace(", running", ""));
  }
}
