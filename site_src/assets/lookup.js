// The lookup box. Without this script it is a form that opens the explorer.
import { loadCatalog } from "./catalog.js";
import { element, siteUrl } from "./dom.js";
import { searchManual } from "./manual.js";
import { badge, bestFirst, collisionWarning, counted, counts, isAxisOrder, refusalText } from "./present.js";
import { Resolver } from "./resolve.js";

const MOST = 6;

const heading = (text) => element("p", { class: "tc-heading" }, text);
const link = (url, title, detail, id) =>
  element("a", { href: siteUrl(url), class: "tc-result", "data-topology": id }, element("b", {}, title), element("span", {}, detail));
const topologyLink = (t) =>
  link(t.url, [`${t.id} `, t.is_default && t.collisions.includes("shape") && badge("default")], `${t.name}: ${counts(t)}${t.bisection_links ? `; bisection ${t.bisection_links}, ${t.evidence}` : ""}`, t.id);

function matches(answer, text) {
  const all = answer.topologies.filter((t) => t === answer.default || !answer.name || !isAxisOrder(t));
  const shown = bestFirst(all).slice(0, MOST);
  const families = answer.isFamily ? answer.families : [];
  return [
    collisionWarning(answer),
    answer.slices > 1 && heading(`Each of ${answer.slices} slices`),
    ...families.map((family) => link(family.url, family.title, "Specifications, names and shapes")),
    ...shown.map(topologyLink),
    all.length > shown.length && link(`explore/?q=${encodeURIComponent(text)}`, `All ${counted(all.length, "result")}`, "In the explorer"),
  ];
}

/** Half-typed text is not yet a mistake: names and spellings that it begins come first. */
function completions(catalog, text) {
  const start = text.toLowerCase();
  const families = [...catalog.spellings].filter(([spelling]) => spelling.startsWith(start)).map(([, s]) => s.family);
  if (families.length) return [...new Set(families)].slice(0, MOST).map((f) => link(f.url, f.title, "Family"));
  const candidates = catalog.families.filter(({ id }) => start.startsWith(id)).flatMap((f) => f.topologies);
  const begun = candidates.filter((t) => (t.is_default && t.name.startsWith(start)) || t.id.startsWith(start));
  return begun.slice(0, 3).map(topologyLink);
}

function refusal(catalog, answer, text) {
  const begun = completions(catalog, text);
  return [
    refusalText(answer),
    answer.suggestions.length && heading("Nearest valid"),
    ...answer.suggestions.slice(0, MOST).map(topologyLink),
    begun.length && heading("Begins with what you typed"),
    ...begun,
  ];
}

export function attachLookup(form) {
  const input = form.elements.q;
  const panel = element("div", { class: "tc-results", "aria-live": "polite", tabindex: -1, hidden: "" });
  form.append(panel);

  /** Shows the answer, and returns it. */
  async function update() {
    const catalog = await loadCatalog();
    const text = input.value.trim();
    panel.hidden = !text || !form.contains(document.activeElement);
    if (!text) return null;
    const answer = new Resolver(catalog).resolve(text);
    panel.replaceChildren(...(answer.valid ? matches(answer, text) : refusal(catalog, answer, text)).filter(Boolean));
    if (!answer.valid) addManualSections(text, answer);
    return answer;
  }

  async function addManualSections(text, answer) {
    const sections = (await searchManual(text)).slice(0, MOST);
    if (!sections.length || text !== input.value.trim() || panel.querySelector(".tc-manual")) return;
    if (answer.reason === "unknown-family") panel.querySelector(".tc-alert")?.remove();
    const links = sections.map(({ url, title }) => link(url, title, ""));
    panel.append(element("div", { class: "tc-manual" }, heading("In the manual"), links));
  }

  input.addEventListener("focus", update);
  input.addEventListener("input", update);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const answer = await update().catch(() => null);
    const page = answer?.default ?? (answer?.isFamily && answer.families[0]);
    if (page && !page.unlisted) location.assign(siteUrl(page.url));
    else if (answer?.valid !== false) form.submit();
  });
  form.addEventListener("keydown", (event) => {
    const stops = [input, ...panel.querySelectorAll(".tc-result")];
    const step = { ArrowDown: 1, ArrowUp: stops.length - 1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[(Math.max(0, stops.indexOf(document.activeElement)) + step) % stops.length].focus();
    } else if (event.key === "Escape") {
      input.value = "";
      panel.hidden = true;
      input.focus();
    }
  });
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, ({ target }) => (panel.hidden ||= !form.contains(target)));
  }
  // The reader may have typed before this script arrived.
  if (form.closest(".tc-hero") || document.activeElement === input) update();
}
