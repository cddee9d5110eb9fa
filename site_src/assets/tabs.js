// Turns the list of requests into tabs, and remembers the reader's tool.
import { element } from "./dom.js";

const STORAGE_KEY = "topocat.tool";

export function attachTabs(container) {
  const panels = [...container.children];
  const tabs = panels.map((panel) => {
    const id = `request-${panel.dataset.tool}`;
    Object.assign(panel, { id, role: "tabpanel" });
    panel.setAttribute("aria-labelledby", `${id}-tab`);
    const attributes = { role: "tab", id: `${id}-tab`, "aria-controls": id, class: panel.className };
    return element("button", attributes, panel.querySelector("h3").textContent);
  });

  function show(chosen) {
    tabs.forEach((tab, n) => {
      tab.ariaSelected = n === chosen;
      tab.tabIndex = n === chosen ? 0 : -1;
      panels[n].hidden = n !== chosen;
    });
  }

  function choose(n) {
    show(n);
    tabs[n].focus();
    localStorage.setItem(STORAGE_KEY, panels[n].dataset.tool);
  }

  tabs.forEach((tab, n) => {
    tab.addEventListener("click", () => choose(n));
    tab.addEventListener("keydown", ({ key }) => {
      const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[key];
      if (step) choose((n + step) % tabs.length);
    });
  });
  container.prepend(element("div", { role: "tablist", "aria-label": "Tool" }, tabs));
  const remembered = panels.findIndex((panel) => panel.dataset.tool === localStorage.getItem(STORAGE_KEY));
  show(remembered >= 0 ? remembered : Math.max(0, panels.findIndex((panel) => !panel.className)));
}
