import { attachLookup } from "./lookup.js";
import { attachTabs } from "./tabs.js";

document.querySelectorAll(".tc-lookup").forEach(attachLookup);
document.querySelectorAll(".tc-tabs").forEach(attachTabs);

const explorer = document.getElementById("tc-explorer");
if (explorer) import("./explorer.js").then(({ startExplorer }) => startExplorer(explorer));

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select, textarea")) return;
  event.preventDefault();
  [...document.querySelectorAll("input[name=q]")].find((input) => input.offsetParent)?.focus();
});

// The theme leaves these unnamed, or out of the keyboard's reach.
for (const code of document.querySelectorAll("pre > code")) code.tabIndex = 0;
const menu = document.querySelector(".md-header__button[for=__drawer]");
if (menu) {
  Object.assign(menu, { tabIndex: 0, title: "Menu" });
  menu.addEventListener("keydown", ({ key }) => key === " " && menu.click());
}
