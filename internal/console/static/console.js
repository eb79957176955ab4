// What every page gains from a script. All of them work without it.

import { keepLive } from "./live.js";

keepLive();

// A filter's address holds only the fields that are set, so that it is worth sharing.
for (const form of document.querySelectorAll("form[method=get]")) {
  form.addEventListener("formdata", ({ formData }) => {
    for (const name of [...formData.keys()]) {
      if (formData.getAll(name).every((value) => value === "")) formData.delete(name);
    }
  });
}

for (const menu of document.querySelectorAll("details[data-menu]")) {
  document.addEventListener("click", ({ target }) => {
    if (!menu.contains(target)) menu.open = false;
  });
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
}
