// The choice between light and dark.

import { byId } from "./dom.js";

export function setUpTheme() {
  const theme = byId("theme", "select");
  theme.addEventListener("change", () => {
    document.documentElement.style.colorScheme = theme.value;
  });
}
