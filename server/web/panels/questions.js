// The dialog that asks for a yes, or for a few values.

/** @import { Field, Offer } from "../guide.js" */
/** @import { ClientMessage } from "../protocol.js" */

import { byId, copy, make, setText } from "../dom.js";
import { heading, sentence } from "../text.js";

const dialog = () => /** @type {HTMLDialogElement} */ (byId("dialog"));

/**
 * @param {string} question
 * @param {string} yes
 * @param {{ controls?: HTMLElement[], submit?: () => Promise<unknown>, no?: string }} [options] If `submit`
 *   rejects, its cause is shown, and the dialog stays open with all that was typed.
 * @returns {Promise<boolean>} false if it was cancelled
 */
export function ask(question, yes, { controls = [], submit, no = "Cancel" } = {}) {
  const button = /** @type {HTMLButtonElement} */ (byId("dialog-yes"));
  setText(byId("dialog-text"), question);
  setText(button, yes);
  setText(byId("dialog-no"), no);
  setText(byId("dialog-error"), "");
  byId("dialog-fields").replaceChildren(...controls);
  byId("dialog-form").onsubmit = (event) => {
    if (!submit || event.submitter !== button) return;
    event.preventDefault();
    button.disabled = true;
    void submit()
      .then(
        () => dialog().close("yes"),
        (error) => setText(byId("dialog-error"), sentence(error.message)),
      )
      .finally(() => (button.disabled = false));
  };
  dialog().returnValue = "";
  dialog().showModal();
  return new Promise((resolve) => (dialog().onclose = () => resolve(dialog().returnValue === "yes")));
}

/**
 * @param {string} question
 * @param {string} text
 * @param {HTMLElement[]} controls They must show the text, in case the browser refuses.
 */
export function offerToCopy(question, text, controls) {
  const submit = async () => {
    if (!(await copy(text))) throw new Error("this browser refuses to copy; select the text, and copy it");
  };
  return ask(question, "Copy", { controls, no: "Close", submit });
}

export function cancelQuestion() {
  dialog().close("");
}

/**
 * @param {string} question
 * @param {string} current
 * @returns {Promise<string | undefined>} nothing if it was cancelled
 */
export async function askForName(question, current) {
  const input = make("input", {
    value: current,
    required: true,
    maxLength: 32,
    autocomplete: "off",
    ariaLabel: question,
  });
  const answer = ask(question, "Save", { controls: [input] });
  input.select();
  return (await answer) ? input.value.trim() : undefined;
}

/**
 * Asks for the offer's fields, and sends its request with them.
 * @param {Offer} offer
 * @param {(request: ClientMessage) => Promise<unknown>} send
 */
export function askForFields({ label, fields = [], request }, send) {
  const inputs = fields.map(inputFor);
  const controls = fields.map((field, index) =>
    make("label", { className: field.type }, field.label, inputs[index]),
  );
  const submit = () => {
    const filled = /** @type {ClientMessage} */ (structuredClone(request));
    const read = (/** @type {HTMLInputElement} */ input) =>
      ({ checkbox: input.checked, number: input.valueAsNumber })[input.type] ?? input.value;
    Object.assign(
      "action" in filled ? filled.action : filled,
      Object.fromEntries(inputs.map((input) => [input.name, read(input)])),
    );
    return send(filled);
  };
  return ask(heading(label), heading(label), { controls, submit });
}

/** @param {Field} field */
function inputFor(field) {
  const { name } = field;
  if (field.type === "switch") return make("input", { name, type: "checkbox" });
  if (field.type === "text") return make("input", { name, maxLength: field.max, autocomplete: "off" });
  return make("input", {
    name,
    type: "number",
    min: "1",
    max: `${field.max}`,
    value: `${field.value}`,
    required: true,
  });
}
