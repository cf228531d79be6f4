// Shows the invite link and its QR code.

import { ROOT, byId, copy } from "../dom.js";

let base = ROOT.href.replace(/\/$/, "");

/** @param {string | null | undefined} publicUrl the address that the server wants in its links */
export function setPublicUrl(publicUrl) {
  base = publicUrl ?? base;
}

/** @param {string} path such as `/r/K7QM2XHD` */
export function linkTo(path) {
  return base + path;
}

/** @param {string} room */
export function showInvite(room) {
  const link = linkTo(`/r/${room}`);
  const field = /** @type {HTMLInputElement} */ (byId("link"));
  field.defaultValue = link;
  field.onfocus = () => field.select();
  byId("qr-box").ontoggle = () =>
    byId("qr").setAttribute("src", new URL(`qr.svg?${new URLSearchParams({ link })}`, ROOT).href);
}

/** @returns {Promise<boolean>} false if the link could only be selected, not copied */
export async function copyInvite() {
  const field = /** @type {HTMLInputElement} */ (byId("link"));
  const isCopied = await copy(field.value);
  if (!isCopied) field.select();
  return isCopied;
}
