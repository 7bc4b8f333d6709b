/** Dismisses each notice when its cause is gone. */

import { isRetryable } from "../library/reader/controller.js";
import { PixeltalkError } from "../pixeltalk.js";
import { tts, loadInBackground } from "./engine.js";
import { dismissNotice, dismissErrorIf } from "./notices.js";
import { editorEvents } from "./reader/editor.js";
import { paneEvents } from "./reader/panes.js";
import { settingsEvents } from "./settings.js";

function dismissTextNotices() {
  dismissNotice("skipped");
  dismissErrorIf((error) => !isRetryable(error));
}

export function setUpStaleNotices() {
  editorEvents.addEventListener("change", dismissTextNotices);
  paneEvents.addEventListener("change", dismissTextNotices);
  // Another vocoder, model or pronunciation replaces the one that failed.
  settingsEvents.addEventListener("change", () =>
    dismissErrorIf((error) => error instanceof PixeltalkError && tts.state !== "error"),
  );
  addEventListener("online", () => {
    dismissErrorIf((error) => error instanceof PixeltalkError && error.code === "network");
    if (tts.error?.code === "network") loadInBackground();
  });
}
