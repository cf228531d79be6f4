// Small helpers for the page. Text only ever enters it through `textContent` and `append`.

/** The server's base URL, including any path prefix that a proxy adds. */
export const ROOT = new URL("../", import.meta.url);

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * A read-only field whose text is selected on focus, for copying by hand.
 * @param {"input" | "textarea"} tag
 * @param {string} value
 * @param {string} ariaLabel
 */
export function selectableField(tag, value, ariaLabel) {
  const field = make(tag, { value, ariaLabel, readOnly: true });
  field.onfocus = () => field.select();
  return field;
}

/**
 * Leaves an unchanged text alone, so that a screen reader does not say it again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Replaces only the children that differ, which preserves the focus and a click in progress. A child that is
 * kept gets the click handlers of its new counterpart, so no handler is ever stale.
 * @param {HTMLElement} parent
 * @param {HTMLElement[]} children
 */
export function setChildren(parent, children) {
  const old = [...parent.children];
  const wanted = children.map((child) => {
    const kept = old.find((other) => other.isEqualNode(child));
    if (!kept) return child;
    const [from, to] = [child, kept].map(
      (root) => /** @type {HTMLElement[]} */ ([root, ...root.querySelectorAll("*")]),
    );
    to.forEach((element, index) => (element.onclick = from[index].onclick));
    return kept;
  });
  old.filter((child) => !wanted.includes(child)).forEach((child) => child.remove());
  wanted.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

/** @param {"home" | "message" | "page" | "room"} name */
export function showSection(name) {
  for (const id of ["home", "message", "page", "room"]) byId(id).hidden = id !== name;
  scrollTo(0, 0);
}

/**
 * Offers `text` as a file to keep.
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  make("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} false if the browser allows no copying
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page on plain http has no Clipboard API, but `execCommand` still copies from a field there.
    const focused = document.activeElement;
    const field = make("textarea", { value: text, className: "unseen", readOnly: true });
    (focused?.closest("dialog") ?? document.body).append(field);
    field.select();
    const isCopied = document.execCommand("copy");
    field.remove();
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    return isCopied;
  }
}
