/** Initializes the page's components. */

import { setUpExport } from "./export-dialog.js";
import { setUpMediaSession } from "./media-session.js";
import { setUpModelButton } from "./models/button.js";
import { setUpOffline } from "./offline.js";
import { speakActivePane } from "./playback.js";
import { setUpPronounce } from "./pronounce.js";
import { setUpBook } from "./reader/book.js";
import { setUpDrafts } from "./reader/drafts.js";
import { setUpEditor, setUpEditorPosition } from "./reader/editor.js";
import { setUpOpening } from "./reader/book-loader.js";
import { setUpSettings } from "./settings.js";
import { setUpShare } from "./share.js";
import { setUpStage } from "./stage.js";
import { setUpStaleNotices } from "./stale-notices.js";
import { setUpTransport } from "./transport.js";
import { setUpVoicePicker } from "./voice-picker.js";

setUpSettings();
setUpVoicePicker();
setUpModelButton();
setUpStage();
setUpEditor();
setUpBook();
setUpDrafts();
setUpOpening();
setUpShare();
setUpTransport();
setUpStaleNotices();
setUpMediaSession();
setUpPronounce();
setUpExport();
setUpOffline();
setUpEditorPosition();

if (document.documentElement.dataset.pressed === "speak") speakActivePane();
