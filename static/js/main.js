import { startActions } from "./actions.js";
import { byId, form } from "./dom.js";
import { startGrid } from "./grid.js";
import { startImporting } from "./importing.js";
import { startLive } from "./live.js";
import { startMenus } from "./menus.js";
import { state } from "./paint.js";
import { startReturning } from "./returning.js";
import { startSections } from "./sections.js";
import { startSharing } from "./sharing.js";
import { startTab } from "./tab.js";
import { startThreshold } from "./threshold.js";

startTab();
startLive();
startGrid();
startActions();
startSections();
startImporting();
startSharing();
startMenus();
startReturning();
startThreshold();

// Most visits bring no file, and do without this.
const loadForFile = () => (state.hasRows || !byId("grid")) && import("./rows.js").catch(() => {});
form.addEventListener("replied", loadForFile);
loadForFile();
