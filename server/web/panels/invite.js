// The invite link: shown, copied, and as a QR code. A daily result is an invitation too.

import { ROOT, byId } from "../dom.js";

/**
 * @param {string} room
 * @param {string | null | undefined} publicUrl
 */
export function showInvite(room, publicUrl) {
  const link = publicUrl ? `${publicUrl}/r/${room}` : new URL(`r/${room}`, ROOT).href;
  const field = /** @type {HTMLInputElement} */ (byId("link"));
  field.defaultValue = link;
  field.onfocus = () => field.select();
  byId("qr-box").ontoggle = () =>
    byId("qr").setAttribute("src", new URL(`qr.svg?${new URLSearchParams({ link })}`, ROOT).href);
}

/** @returns {Promise<boolean>} false where it could only be selected */
export function copyInvite() {
  return copy(/** @type {HTMLInputElement} */ (byId("link")));
}

/**
 * Copies `text`, followed by the address of the server's home page.
 * @param {string} text
 */
export async function copyWithAddress(text) {
  const field = /** @type {HTMLInputElement} */ (byId("link"));
  // The older command copies only from a field that is in sight.
  field.value = `${text} ${field.defaultValue.replace(/r\/\w+$/, "")}`;
  return copy(field).finally(() => (field.value = field.defaultValue));
}

/** @param {HTMLInputElement} field */
async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // A page on plain http has no clipboard API, but the older command still works there.
    const focused = document.activeElement;
    field.select();
    const isCopied = document.execCommand("copy");
    if (isCopied) field.blur();
    if (isCopied && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    return isCopied;
  }
}
