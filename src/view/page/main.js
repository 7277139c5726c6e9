// Starts the page. Each module binds its own part of index.html.

import "./board.js";
import "./chart.js";
import "./engine.js";
import "./field.js";
import "./game.js";
import "./keys.js";
import "./toolbar.js";
import { report } from "./notice.js";
import { openServedFile } from "./open.js";
import { shown } from "./store.js";
import { bindUrl } from "./url.js";

await bindUrl();
const { fen, moves } = shown.settings;
await openServedFile(fen !== "" || moves.length > 0).catch(report);
