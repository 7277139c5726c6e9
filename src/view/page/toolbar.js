// The header's buttons for the download, the theme and the help.

import { download, onClick, typed } from "./dom.js";
import { shown } from "./store.js";

const THEME_KEY = "tension-theme-1";
const root = document.documentElement;

onClick("download", () => {
  download("tension.svg", new Blob([shown.view.svg], { type: "image/svg+xml" }));
});

/**
 * A browser may deny a page its storage, and then the theme lasts only for the visit.
 * @param {(storage: Storage) => void} use
 */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (problem) {
    if (!(problem instanceof DOMException)) throw problem;
  }
}

withStorage((storage) => (root.dataset.theme = storage.getItem(THEME_KEY) ?? ""));

onClick("theme", () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  // Back at the system's theme, the page follows the system again.
  const choice = theme === system ? "" : theme;
  root.dataset.theme = choice;
  withStorage((storage) => storage.setItem(THEME_KEY, choice));
});

onClick("help", () => typed("help-dialog", HTMLDialogElement).showModal());
