// Builds elements. Strings become text nodes, so a query or a type never turns into markup.

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const siteUrl = (path) => new URL(`../${path}`, import.meta.url).href;
