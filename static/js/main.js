import { startActions } from "./actions.js";
import { startGrid } from "./grid.js";
import { startImporting } from "./importing.js";
import { startLive } from "./live.js";
import { startMenus } from "./menus.js";
import { startReturning } from "./returning.js";
import { startSections } from "./sections.js";
import { startSharing } from "./sharing.js";
import { startTab } from "./tab.js";

startTab();
startLive();
startGrid();
startActions();
startSections();
startImporting();
startSharing();
startMenus();
startReturning();
