// The explorer page. All of its state is in the URL.
import { loadCatalog } from "./catalog.js";
import { COLUMNS, comparisonRows } from "./columns.js";
import { element, siteUrl } from "./dom.js";
import { download } from "./download.js";
import { SORTABLE, chooseRows } from "./filter.js";
import { collisionWarning, figure, refusalText } from "./present.js";
import { Resolver } from "./resolve.js";

const FIRST_ROWS = 30;
const MORE_ROWS = 250;
const MOST_COMPARED = 4;

const cellClass = (column) => column.isNumeric && "n";

class Explorer {
  constructor(root, catalog) {
    this.catalog = catalog;
    this.resolver = new Resolver(catalog);
    this.part = (id) => root.querySelector(`#tc-${id}`);
    this.form = root.querySelector("form");
    this.state = new URLSearchParams(location.search);
    this.limit = FIRST_ROWS;
    this.fillForm();
    // On a phone, filters that are not in use would push the results off the screen.
    root.querySelector("details").open = innerWidth > 768 || [...this.state.keys()].some((key) => key !== "q");
    this.drawHead();
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("input", ({ target }) => {
      this.change(target.name, target.type === "checkbox" && !target.checked ? "" : target.value);
    });
    root.addEventListener("click", ({ target }) => this.onClick(target));
    this.draw();
    root.hidden = false;
    if (this.compared.length) this.part("compare").scrollIntoView({ block: "nearest" });
  }

  fillForm() {
    for (const control of this.form.querySelectorAll("[name]")) {
      if (control.type === "checkbox") control.checked = Boolean(this.state.get(control.name));
      else control.value = this.state.get(control.name) ?? "";
    }
  }

  onClick({ id, dataset }) {
    if (dataset.sort) this.change("sort", this.state.get("sort") === dataset.sort ? `-${dataset.sort}` : dataset.sort);
    if (dataset.compare) this.toggleCompared(dataset.compare);
    if (dataset.download) download(this.catalog, this.rows, dataset.download);
    if (id === "tc-more") {
      this.limit += MORE_ROWS;
      this.drawRows();
    }
    if (id === "tc-clear") {
      this.state = new URLSearchParams();
      this.fillForm();
      this.change("q", "");
    }
  }

  change(key, value) {
    if (value) this.state.set(key, value);
    else this.state.delete(key);
    this.limit = FIRST_ROWS;
    this.save();
    this.draw();
  }

  save() {
    history.replaceState(null, "", String(this.state) ? `?${this.state}` : location.pathname);
  }

  get compared() {
    const found = this.state.getAll("compare").map((id) => this.resolver.resolve(id).default);
    return found.filter(Boolean).slice(0, MOST_COMPARED);
  }

  toggleCompared(id) {
    const ids = this.compared.map((topology) => topology.id);
    this.state.delete("compare");
    for (const kept of ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]) {
      this.state.append("compare", kept);
    }
    this.save();
    this.drawComparison();
  }

  draw() {
    const text = this.state.get("q")?.trim();
    const answer = text ? this.resolver.resolve(text) : null;
    this.rows = chooseRows(this.catalog, answer, this.state);
    this.part("answer").replaceChildren(...(answer ? this.remarks(answer).filter(Boolean) : []));
    this.part("count").textContent = `${figure(this.rows.length)} ${this.rows.length === 1 ? "topology" : "topologies"}`;
    const sort = this.state.get("sort");
    for (const { dataset, parentNode } of this.part("results").querySelectorAll("[data-sort]")) {
      parentNode.ariaSort = sort === dataset.sort ? "ascending" : sort === `-${dataset.sort}` ? "descending" : null;
    }
    this.drawRows();
  }

  remarks(answer) {
    if (answer.valid) return [collisionWarning(answer)];
    const links = answer.suggestions.map((t) => element("a", { href: siteUrl(t.url) }, `${t.name} (${t.shape})`));
    return [refusalText(answer), links.length && element("p", { class: "tc-examples" }, "Nearest valid: ", links)];
  }

  drawHead() {
    const heads = Object.entries(SORTABLE).map(([key, column]) =>
      element("th", { class: cellClass(column) }, element("button", { "data-sort": key }, column.title)),
    );
    this.part("results").tHead.append(element("tr", {}, heads, element("th", {}, "Compare")));
  }

  drawRows() {
    const row = (t) =>
      element(
        "tr",
        {},
        element("th", { scope: "row" }, element("a", { href: siteUrl(t.url), "data-id": t.id }, t.id)),
        Object.values(COLUMNS).map((column) => element("td", { class: cellClass(column) }, column.show(t))),
        element("td", {}, element("input", { type: "checkbox", "data-compare": t.id, "aria-label": `Compare ${t.id}` })),
      );
    const shown = this.rows.slice(0, this.limit);
    const ids = String(shown.map((topology) => topology.id));
    if (ids !== this.shownIds) this.part("results").tBodies[0].replaceChildren(...shown.map(row));
    this.shownIds = ids;
    this.part("more").hidden = this.rows.length <= this.limit;
    this.drawComparison();
  }

  drawComparison() {
    const { compared } = this;
    for (const box of this.part("results").querySelectorAll("[data-compare]")) {
      box.checked = compared.some((topology) => topology.id === box.dataset.compare);
      box.disabled = !box.checked && compared.length >= MOST_COMPARED;
    }
    Object.assign(this.part("jump"), { hidden: !compared.length, textContent: `Compare ${compared.length} side by side` });
    this.part("compare").replaceChildren();
    if (!compared.length) return;
    const head = (t) =>
      element("th", {}, element("a", { href: siteUrl(t.url) }, t.id), " ",
        element("button", { "data-compare": t.id, "aria-label": `Remove ${t.id}` }, "×"));
    const row = ({ title, show }) =>
      element("tr", {}, element("th", { scope: "row" }, title), compared.map((t) => element("td", { class: "tc-prose" }, show(t))));
    const table = element(
      "table",
      { class: "tc-table" },
      element("thead", {}, element("tr", {}, element("th", {}, `Comparing ${compared.length} of up to ${MOST_COMPARED}`), compared.map(head))),
      element("tbody", {}, comparisonRows(this.catalog).map(row)),
    );
    this.part("compare").append(element("div", { class: "tc-scroll" }, table));
  }
}

export async function startExplorer(root) {
  try {
    return new Explorer(root, await loadCatalog());
  } catch (error) {
    root.before(element("p", { class: "tc-alert" }, "The catalog did not load. Reload the page to try again."));
    throw error;
  }
}
