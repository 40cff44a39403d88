// The two controls that choose the case: the list under the verdict, and the menu in the top bar.

import { byId, scrollWithin } from "./dom.js";
import { setCase } from "./state.js";

export function setUpCases() {
  if (!document.querySelector("#cases")) return;
  const list = byId("case-list", "fieldset");
  const menu = byId("case", "select");
  const buttons = list.querySelectorAll("input");
  const verdicts = [...byId("cases").querySelectorAll(/** @type {"div"} */ (".case-verdict"))];

  /** @param {number} place */
  const choose = (place) => {
    menu.selectedIndex = place;
    buttons[place].checked = true;
    verdicts.forEach((node, i) => (node.hidden = i !== place));
    scrollWithin(byId("case-scroller"), buttons[place].closest("label"));
    setCase(place);
  };

  list.disabled = false;
  byId("case-label").hidden = false;
  buttons.forEach((button, place) => button.addEventListener("change", () => choose(place)));
  menu.addEventListener("change", () => choose(menu.selectedIndex));
}
