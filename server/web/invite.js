// The invite link: shown, copied, and as a QR code.

import { ROOT, byId } from "./dom.js";

/**
 * @param {string} room
 * @param {string | null | undefined} publicUrl
 */
export function showInvite(room, publicUrl) {
  const link = publicUrl ? `${publicUrl}/r/${room}` : new URL(`r/${room}`, ROOT).href;
  const field = /** @type {HTMLInputElement} */ (byId("link"));
  field.value = link;
  field.onfocus = () => field.select();
  byId("qr-box").ontoggle = () =>
    byId("qr").setAttribute("src", new URL(`qr.svg?${new URLSearchParams({ link })}`, ROOT).href);
}

/** @returns {Promise<boolean>} false where it could only be selected */
export async function copyInvite() {
  const field = /** @type {HTMLInputElement} */ (byId("link"));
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
