// Shows the invite link and its QR code, and copies the link or a daily result.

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

/** @returns {Promise<boolean>} false if the link could only be selected, not copied */
export function copyInvite() {
  return copy(/** @type {HTMLInputElement} */ (byId("link")));
}

/**
 * Copies `text`, followed by the address of the server's home page.
 * @param {string} text
 */
export async function copyWithAddress(text) {
  const field = /** @type {HTMLInputElement} */ (byId("link"));
  // The `execCommand` fallback copies only from a visible field.
  field.value = `${text} ${field.defaultValue.replace(/r\/\w+$/, "")}`;
  return copy(field).finally(() => (field.value = field.defaultValue));
}

/** @param {HTMLInputElement} field */
async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // A page on plain http has no Clipboard API, but `execCommand` still works there.
    const focused = document.activeElement;
    field.select();
    const isCopied = document.execCommand("copy");
    if (isCopied) field.blur();
    if (isCopied && focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    return isCopied;
  }
}
