// Finds sections of the manual in the index that MkDocs writes.
import { siteUrl } from "./dom.js";
import { sortedBy } from "./shapes.js";

let loading;

export async function searchManual(text) {
  loading ??= fetch(siteUrl("search/search_index.json"))
    .then((response) => response.json())
    .then(({ docs }) => docs.filter(({ location }) => !/^(tpu|gpu|names)\//.test(location)))
    .catch(() => []);
  const words = text.toLowerCase().split(/\s+/);
  const hasAll = (passage) => words.every((word) => passage.toLowerCase().includes(word));
  const found = (await loading).filter((section) => hasAll(`${section.title} ${section.text}`));
  return sortedBy(found, (section) => [!hasAll(section.title)]).map(({ location, title }) => ({
    url: location,
    title: new DOMParser().parseFromString(title, "text/html").body.textContent,
  }));
}
