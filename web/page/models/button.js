/** Opens the models dialog, whose module loads lazily. */

import { getElement } from "../dom.js";
import { showError } from "../notices.js";

/** @param {Parameters<typeof import("./dialog.js").openModels>[0]} options */
export function showModels(options) {
  // Browsers cache a failed import until the page reloads.
  const reloadAction = { label: "Reload", onClick: () => location.reload() };
  import("./dialog.js").then(
    ({ openModels }) => openModels(options).catch(showError),
    () => showError("The list of models could not be fetched. Check the connection.", reloadAction),
  );
}

export function setUpModelButton() {
  getElement("show-models").addEventListener("click", () => showModels({}));
}
