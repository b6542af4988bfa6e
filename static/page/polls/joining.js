// The dialog that asks for a name before a first vote or prediction.
import { tryLater } from "../api.js";
import { Trouble } from "../audience/trouble.js";
import { hasJoined, join } from "../audience/viewer.js";
import { byId } from "../dom.js";

const [dialog, form, field] = ["joining", "joining-form", "joining-name"].map(byId);
const trouble = new Trouble(form);
let sending = false;

byId("joining-cancel").addEventListener("click", () => dialog.close());
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (sending || trouble.check()) return;
  sending = true;
  try {
    await join(field.value.trim());
    dialog.close();
  } catch (error) {
    tryLater(error);
    trouble.refused(error, field);
  } finally {
    sending = false;
  }
});

/** @returns {Promise<boolean>} whether the viewer joined */
export function askName() {
  trouble.check();
  dialog.showModal();
  return new Promise((done) => dialog.addEventListener("close", () => done(hasJoined()), { once: true }));
}
