// The sound and theme switches in the header. The theme follows the system until the player sets it.

import { byId } from "../dom.js";
import { setSound } from "../sound.js";
import { recall, remember } from "../storage.js";

export function setUpPreferences() {
  setUpSwitch("sound", false, setSound);
  setUpSwitch("theme", matchMedia("(prefers-color-scheme: dark)").matches, (isDark) => {
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
  });
}

/**
 * @param {string} id
 * @param {boolean} usual
 * @param {(isOn: boolean) => void} apply
 */
function setUpSwitch(id, usual, apply) {
  const [button, chosen] = [byId(id), recall("localStorage", id)];
  button.ariaPressed = `${chosen ?? usual}`;
  if (typeof chosen === "boolean") apply(chosen);
  button.onclick = () => {
    const isOn = button.ariaPressed !== "true";
    button.ariaPressed = `${isOn}`;
    remember("localStorage", id, isOn);
    apply(isOn);
  };
}
