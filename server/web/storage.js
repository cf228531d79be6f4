// The browser's storage, which may be blocked or full. Sapper then plays on without remembering.

/**
 * @param {"localStorage" | "sessionStorage"} area
 * @param {string} key
 * @returns {unknown}
 */
export function recall(area, key) {
  try {
    return JSON.parse(window[area].getItem(`sapper.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} area
 * @param {string} key
 * @param {unknown} value
 */
export function remember(area, key, value) {
  try {
    window[area].setItem(`sapper.${key}`, JSON.stringify(value));
  } catch {
    // Ignore the failure: the open page works without the stored value.
  }
}
