// embed.html, for an iframe: its query is the element's attributes, and its fragment a link.
import "./element";

function show(): void {
  const element = document.createElement("plan-walk");
  const known = (element.constructor as unknown as { observedAttributes: string[] }).observedAttributes;
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (known.includes(name)) element.setAttribute(name, value);
  }
  if (location.hash) element.setAttribute("link", location.hash);
  // Anyone can write such an address, so it must not make the page load anything from elsewhere.
  const isRemote = new URL(element.getAttribute("src") ?? "", location.href).origin !== location.origin;
  document.body.replaceChildren(
    isRemote ? "In an iframe, src must be on the same site as planwalk." : element,
  );
}

show();
addEventListener("hashchange", show);
