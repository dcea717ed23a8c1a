const LAYERS = 10;

/** Layers that each read the one before. A new release replaces the second half, and updates the layer before it. */
export function layers(instances, release) {
  const layer = (index) => {
    const before = index === 0 ? "each.key" : `terraform_data.layer${index - 1}[each.key].id`;
    const read = index === 4 ? `input = [${before}, local.release]` : `triggers_replace = ${before}`;
    const body = index === 5 ? `triggers_replace = [${before}, local.release]` : read;
    return `resource "terraform_data" "layer${index}" {\n  for_each = local.keys\n  ${body}\n}\n`;
  };
  return `${Array.from({ length: LAYERS }, (_, index) => layer(index)).join("\n")}
locals {
  keys    = toset([for i in range(${instances / LAYERS}) : "k\${i}"])
  release = ${release}
}`;
}

/** Plans a new release, and leaves the cursor behind its number. */
export async function editLayers(ui, instances) {
  await ui.history(layers(instances, 1), layers(instances, 2));
  for (const key of ["ControlOrMeta+End", "ArrowLeft", "ArrowLeft"]) await ui.page.keyboard.press(key);
}
