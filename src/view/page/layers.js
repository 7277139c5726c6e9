// The switches for the layers and the ray rule.

import { byId, onClick, typed } from "./dom.js";
import { change, wanted, watch } from "./store.js";

const RAY_LAYERS = ["rays", "selected-rays"];
const SWITCHES = ["control", "contested", "rays", "hanging", "exchange"];

/** The kind of ray layer that the one switch for rays turns on. */
let rayLayer = "selected-rays";

/** @param {string} name */
const layersOf = (name) => (name === "rays" ? RAY_LAYERS : [name]);

/**
 * @param {string} name a switch
 * @param {string | null} layer what it should show
 */
function show(name, layer) {
  const others = wanted.layers.filter((other) => !layersOf(name).includes(other));
  change({ layers: layer ? [...others, layer] : others });
}

for (const name of SWITCHES) {
  const input = typed(`layer-${name}`, HTMLInputElement);
  input.addEventListener("change", () => {
    const layer = name === "rays" ? rayLayer : name;
    show(name, input.checked ? layer : null);
  });
  watch(() => (input.checked = layersOf(name).some((layer) => wanted.layers.includes(layer))));
}

onClick("scope-selected", () => show("rays", "selected-rays"));
onClick("scope-all", () => show("rays", "rays"));
onClick("rule-battery", () => change({ rays: "battery" }));
onClick("rule-geometric", () => change({ rays: "geometric" }));

export function switchScope() {
  show("rays", rayLayer === "rays" ? "selected-rays" : "rays");
}

export function switchRule() {
  change({ rays: wanted.rays === "battery" ? "geometric" : "battery" });
}

watch(({ state }) => {
  rayLayer = RAY_LAYERS.find((layer) => state.layers.includes(layer)) ?? rayLayer;
  byId("scope-selected").ariaPressed = `${rayLayer === "selected-rays"}`;
  byId("scope-all").ariaPressed = `${rayLayer === "rays"}`;
  byId("rule-battery").ariaPressed = `${state.rays === "battery"}`;
  byId("rule-geometric").ariaPressed = `${state.rays === "geometric"}`;
});
