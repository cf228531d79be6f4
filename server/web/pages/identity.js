// The player's name, their personal link for other devices, and the export and erasure of their data.

import { ROOT, byId, download, make, selectableField, setText } from "../dom.js";
import { lookUp } from "../net/lookup.js";
import {
  earlierIdentities,
  forgetIdentity,
  hasIdentity,
  keepName,
  newSeat,
  switchIdentity,
} from "../net/seats.js";
import { linkTo } from "../panels/invite.js";
import { ask, askForName, offerToCopy } from "../panels/questions.js";
import { PHRASES } from "../phrases.js";
import { sentence } from "../text.js";

/** Takes the secret out of the address, and switches to it if the player agrees. */
export async function importIdentity() {
  if (!location.hash.startsWith("#me=")) return;
  const token = location.hash.match(/^#me=([\da-f]{32})/i)?.[1];
  history.replaceState(null, "", location.pathname);
  if (!token) throw new Error("that personal link is cut short; copy the whole of it");
  if (!hasIdentity() || token !== newSeat().token) await offerSwitch(token);
}

/** @param {(error: Error) => void} showError */
export function setUpIdentity(showError) {
  setText(byId("own-name"), newSeat().name);
  adoptStoredName().catch(() => {});
  byId("rename").onclick = async () => {
    const name = await askForName(PHRASES.nameQuestion, newSeat().name);
    if (name) await lookUp({ type: "set_name", name }).then(() => keepName(name), showError);
    setText(byId("own-name"), newSeat().name);
  };
  byId("other-device").onclick = () => showPersonalLink().catch(showError);
  byId("own-data").onclick = () => showOwnData().catch(showError);
  const earlier = earlierIdentities().map(({ name, token }) => {
    const onclick = () => offerSwitch(token).then(() => location.reload(), showError);
    return make("button", { className: "plain link", onclick }, `Switch back to ${name}`);
  });
  byId("earlier").replaceChildren(...earlier);
}

/** The player may have changed it on another device. */
async function adoptStoredName() {
  const profile = await lookUp({ type: "profile" });
  if (profile.type === "profile" && profile.name) keepName(profile.name);
  setText(byId("own-name"), newSeat().name);
}

/** @param {string} token */
async function offerSwitch(token) {
  const profile = await lookUp({ type: "profile" }, { name: "guest", token });
  const name = (profile.type === "profile" && profile.name) || newSeat().name;
  const question = `Play as ${name} in this browser? Say yes only to your own link.`;
  const wayBack = "The player that you are now is kept, and the home page can switch back.";
  const agrees = hasIdentity() ? ask(`${question} ${wayBack}`, "Switch") : ask(question, "Yes");
  if (await agrees) switchIdentity({ name, token });
}

async function showPersonalLink() {
  const link = linkTo(`/#me=${newSeat().token}`);
  const field = selectableField("input", link, "Your personal link");
  // The secret goes in the body, which no log holds.
  const code = await fetch(new URL("qr.svg", ROOT), { method: "POST", body: link });
  const src = `data:image/svg+xml,${encodeURIComponent(await code.text())}`;
  const image = make("img", {
    src,
    alt: "Your personal link as a QR code",
    className: "qr",
    width: 200,
    height: 200,
  });
  await offerToCopy(PHRASES.personalLink, link, [field, image]);
}

async function showOwnData() {
  const save = async () => {
    const answer = await lookUp({ type: "export_me" });
    if (answer.type === "export") download("sapper-data.json", JSON.stringify(answer.data, null, 2));
  };
  const onclick = () => save().catch((error) => setText(byId("dialog-error"), sentence(error.message)));
  const controls = [make("button", { type: "button", onclick }, "Download all of it")];
  const question = "This server keeps your name, your chat, your puzzles and your records.";
  if (!(await ask(question, "Erase it…", { controls, no: "Close" }))) return;
  if (!(await ask(PHRASES.eraseQuestion, "Erase", { submit: () => lookUp({ type: "erase_me" }) }))) return;
  forgetIdentity();
  await ask(PHRASES.erased, "OK", { no: "Close" });
  location.reload();
}
