// Every page works without this. It computes nothing: it asks the server for the page that the
// form would lead to, and swaps in the parts marked data-swap.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const isFilled = (row) => all("[name]", row).some((field) => field.value);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const TYPING_MS = 150;
const POLLING_MS = 700;
const REFRESHING_MS = 10000;
const RETRYING_MS = 2000;
const answer = document.getElementById("answer");
let request; // The latest, which alone is shown.
let changed; // Whether the form has changed since it was posted.
let asked = location.href; // The address of what is on the screen.
let displaced; // The reports that a drop replaced.

// A question is asked until it is answered. A form that was posted is never sent again unasked.
async function swapIn(address, options = {}) {
  request?.abort();
  const { signal } = (request = new AbortController());
  answer.ariaBusy = "true";
  for (;;) {
    try {
      const response = await fetch(address, { ...options, signal });
      if (response.redirected && options.body) return location.assign(response.url);
      return show(new DOMParser().parseFromString(await response.text(), "text/html"), response.ok);
    } catch {
      if (signal.aborted) return;
      if (options.body) return fail("There was no answer. If a file has changed since you chose it, choose it again.");
      fail("The server does not answer. Trying again…");
      await pause(RETRYING_MS);
    }
  }
}

function show(page, ok) {
  if (!page.getElementById("answer")) throw new Error("not one of Arpad's pages");
  for (const part of all("[data-swap]", page)) {
    const mine = document.getElementById(part.id);
    // A part that names its version stays while that does, with its open folds.
    if (!mine || (part.dataset.swap && part.dataset.swap === mine.dataset.swap)) continue;
    mine.dataset.swap = part.dataset.swap;
    mine.replaceChildren(...part.childNodes);
  }
  copyAdvice(page);
  const serial = page.querySelector("[name=serial]")?.value ?? "";
  for (const field of all("form[data-live] [name=serial]")) field.value = serial;
  copyCleared(page);
  if (ok) document.title = page.title;
  announce();
}

function fail(textContent) {
  if (answer.firstChild?.textContent !== textContent) {
    answer.replaceChildren(make("p", { className: "problem", role: "alert", textContent }));
    if (answer.closest(".split")) answer.append(make("a", { className: "ticker", href: "#answer", tabIndex: -1, textContent }));
  }
  announce();
}

function announce() {
  answer.ariaBusy = null;
  pointAt(answer.querySelector(".problem")?.textContent ?? "");
  const spoken = document.querySelector("[data-spoken]")?.textContent ?? "";
  const region = document.getElementById("spoken");
  if (region.textContent !== spoken) region.textContent = spoken;
}

// A form is never swapped, since it holds the chosen files. It takes the new page's advice.
function copyAdvice(page) {
  for (const field of all("form[data-live] label [name]")) {
    const action = field.form.getAttribute("action");
    const twin = page.querySelector(`form[action="${action}"] label [name="${field.name}"]`);
    const [label, advice] = [field.closest("label"), twin?.closest("label").querySelector(".advice")];
    label.querySelector(".advice")?.remove();
    field.ariaInvalid = twin?.ariaInvalid ?? null;
    if (!advice) continue;
    label.append(advice);
    const fold = field.closest("details");
    if (fold && !advice.matches(".note")) fold.open = true;
  }
}

// The server empties the fields that were typed for an earlier report, and records the rest.
function copyCleared(page) {
  const theirs = page.forms.report;
  if (!theirs) return;
  const cleared = answer.querySelector("[data-cleared]")?.dataset.cleared.split(" ") ?? [];
  for (const name of ["typed_for", ...cleared].filter((each) => theirs[each])) {
    const { value, checked } = theirs[name];
    Object.assign(document.forms.report[name], { value, checked });
  }
}

// Marks the calculator's game that a message names.
function pointAt(message) {
  for (const rows of all("[data-rows]")) {
    all("[data-row] input", rows).forEach((field, index) => {
      field.ariaInvalid = message.includes(`Game ${index + 1}${rows.dataset.rows}:`) ? "true" : null;
    });
  }
}

function ask(form) {
  // The games' fields all go, up to the last that is filled: their order pairs and numbers them.
  const events = all("[data-rows]", form).map((event) => all("[data-row]", event));
  const games = events.flatMap((rows) => rows.slice(0, rows.findLastIndex(isFilled) + 1));
  const inGame = (field) => games.includes(field.closest("[data-row]"));
  const sent = all("[name]:not([type=checkbox], [type=radio]), input:checked", form)
    .filter((field) => field.value || inGame(field));
  const address = new URL(form.action);
  address.search = new URLSearchParams(sent.map((field) => [field.name, field.value]));
  history.replaceState(null, "", (asked = address));
  return swapIn(address);
}

// A link within the page adds a step to the history, and the step before keeps its old address.
addEventListener("popstate", () => {
  if (!document.querySelector("form[data-live]")) return;
  history.replaceState(null, "", Object.assign(new URL(asked), { hash: location.hash }));
});

async function post(form, submitter) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  do {
    changed = false;
    const [sent, before] = [[...(form.reports?.files ?? [])], displaced ?? []];
    displaced = null;
    // A button that stood in the answer has gone with it.
    await swapIn(form.action, { method: "POST", body: new FormData(form, submitter?.form ? submitter : null) });
    // What was sent turned out to be a list. It goes with the report that came since, or before.
    if (sent.length && answer.querySelector("[data-only-lists]")) {
      const since = [...form.reports.files].filter((file) => !sent.includes(file));
      setFiles(form.lists, sent);
      setFiles(form.reports, since.length ? since : before);
      changed = form.reports.files.length > 0;
    }
    // The answer must be that of the files shown.
  } while (changed && form.dataset.drop === "submit" && form.checkValidity());
  form.ariaBusy = null;
  if (changed) outdate();
  else if (document.querySelector("[data-reset]")) form.reset();
  listFiles();
  const wanted = document.getElementById(submitter?.getAttribute("formaction")?.split("#")[1]);
  wanted?.focus({ preventScroll: true });
  (wanted ?? answer.firstElementChild)?.scrollIntoView({ block: "nearest" });
}

// The record of what was done stays true, whatever the form holds now.
function outdate() {
  if (!answer.children.length || answer.querySelector(".outdated, [data-reset]")) return;
  const textContent = "The form has changed since this answer. Send it again.";
  answer.prepend(make("p", { className: "notice outdated", role: "status", textContent }));
}

// What was said about the earlier files goes with them.
function filesChanged() {
  changed = true;
  answer?.replaceChildren();
  const form = document.forms.report;
  if (form?.lists.files.length && form.reports.validity.valueMissing) {
    answer.append(document.getElementById("awaiting").content.cloneNode(true));
    announce();
  }
  copyAdvice(new Document());
  listFiles();
}

// A browser can replace a field's files, but not remove one.
function setFiles(field, files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  field.files = transfer.files;
}

function listFiles() {
  for (const list of all("[data-chosen]")) {
    const field = list.parentElement.querySelector("[type=file]");
    const buttons = [...field.files].map((unwanted) => {
      const onclick = () => {
        setFiles(field, [...field.files].filter((file) => file !== unwanted));
        field.focus();
        filesChanged();
      };
      return make("button", { type: "button", textContent: `Remove ${unwanted.name}`, onclick });
    });
    list.replaceChildren(...buttons);
  }
}
// A pasted table and a broadcast are reports too.
for (const field of all("[name=pasted], [name=broadcast]")) {
  field.addEventListener("input", () => {
    const { reports, pasted, broadcast } = field.form;
    reports.required = !(pasted?.value.trim() || broadcast.value.trim());
    filesChanged();
  });
}
for (const field of all("[type=file]")) field.addEventListener("change", filesChanged);

for (const form of all("form[data-live]")) {
  let timer;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    clearTimeout(timer);
    if (form.method === "post") post(form, event.submitter);
    else ask(form);
  });
  form.addEventListener("input", () => {
    changed = true;
    clearTimeout(timer);
    if (form.method === "get") timer = setTimeout(() => ask(form), TYPING_MS);
    else if (!answer.querySelector(".problem")) outdate(); // An error stays while it is mended.
  });
}

// The calculator's games: there is always an empty row at the end.
for (const rows of all("[data-rows]")) {
  const tidy = () => {
    const last = all("[data-row]", rows).at(-1);
    if (isFilled(last)) {
      last.after(last.cloneNode(true));
      for (const field of all("[name]", last.nextElementSibling)) field.value = "";
      last.nextElementSibling.querySelector("small")?.remove();
    }
    all("[data-row]", rows).forEach((row, index) => {
      row.firstElementChild.textContent = index + 1;
      for (const each of all("[aria-label]", row)) each.ariaLabel = each.ariaLabel.replace(/\d+$/, index + 1);
      row.querySelector("[data-remove]").hidden = !isFilled(row);
    });
  };
  rows.addEventListener("input", tidy);
  // A result may be typed as 1, 0, =, 0.5, 1/2 or 1-0. What follows a dash is the opponent's.
  let previous = "";
  rows.addEventListener("keydown", ({ target, key, ctrlKey, metaKey, altKey }) => {
    if (ctrlKey || metaKey || altKey || key.length > 1 || !target.matches("select")) return;
    const result = { 1: "win", 0: "loss", 5: "draw", "/": "draw", "=": "draw", "½": "draw" }[key];
    const theirs = previous === "-";
    previous = key;
    if (!result || theirs) return;
    target.value = result;
    target.dispatchEvent(new Event("input", { bubbles: true }));
  });
  rows.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-remove]")) return;
    target.parentElement.nextElementSibling.querySelector("input").focus();
    target.parentElement.remove();
    rows.dispatchEvent(new Event("input", { bubbles: true }));
  });
  tidy();
  pointAt(document.querySelector(".problem")?.textContent ?? "");
}

// A file dropped anywhere goes to the field under it, or else to the first.
for (const form of all("form[data-drop]")) {
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    const { files } = event.dataTransfer;
    const zipped = files.length === 1 && /\.zip$/i.test(files[0].name) && form.lists;
    const field = zipped || (event.target.closest(".drop") ?? form).querySelector("[type=file]");
    displaced = field === form.reports ? [...field.files] : null;
    field.files = files;
    filesChanged();
    if (form.dataset.drop === "submit" && form.checkValidity()) form.requestSubmit();
  });
}

// Nothing is kept, so whoever comes back to a report has it rated again.
addEventListener("pageshow", () => {
  listFiles();
  const form = document.querySelector("form[data-drop=submit]");
  if (form?.checkValidity() && !answer.children.length) form.requestSubmit();
});

// The static site's list of players. The page has each name's terms, and each letter's readings.
for (const sieve of all("[data-sieve]")) {
  const letters = JSON.parse(sieve.dataset.sieve);
  const words = (text, reading) => [...text.normalize().toLowerCase()]
    .map((letter) => letters[letter]?.[reading] ?? letter).join("")
    .normalize("NFKD").replace(/[\u0300-\u036f'’`]/g, "").split(/[\s,.\u2010-\u2015-]+/);
  const players = all("[data-terms]");
  sieve.closest("[hidden]").hidden = false;
  sieve.addEventListener("input", () => {
    const readings = [0, 1].map((reading) => words(sieve.value, reading));
    for (const player of players) {
      const terms = ` ${player.dataset.terms}`;
      player.hidden = !readings.some((typed) => typed.every((word) => terms.includes(` ${word}`)));
    }
    const nobody = players.every((player) => player.hidden);
    document.querySelector(".directory").hidden = nobody;
    document.querySelector("[data-nobody]").hidden = !nobody;
  });
}

addEventListener("click", ({ target }) => target.matches("[data-print]") && print());

function reveal(hash) {
  const fold = document.getElementById(hash.slice(1))?.closest("details");
  if (fold) fold.open = true;
}
addEventListener("click", ({ target }) => reveal(target.closest("a[href^='#']")?.hash ?? ""));
reveal(location.hash);

(async () => {
  while (document.querySelector("[data-poll]")) {
    await pause(POLLING_MS);
    await swapIn(location.href);
  }
})();

// A page of followed events asks again, but not while nobody looks at it.
if (document.querySelector("[data-refresh]")) {
  const refresh = () => document.hidden || answer.ariaBusy || swapIn(location.href);
  setInterval(refresh, REFRESHING_MS);
  document.addEventListener("visibilitychange", refresh);
}

// Whoever has been at the desk gets a link back to it. It grants nothing.
if (document.querySelector(".officer")) {
  if (document.querySelector(".officer[aria-current]")) sessionStorage.officer = 1;
  document.body.classList.toggle("at-work", "officer" in sessionStorage);
}

// The preview of an uploaded table. A menu's choice reads the files again, and the menu keeps the focus.
addEventListener("change", ({ target }) => {
  const button = target.closest(".table-preview")?.querySelector("button");
  if (!button) return;
  button.setAttribute("formaction", `${button.getAttribute("formaction").split("#")[0]}#${target.id}`);
  target.form.requestSubmit(button);
});
// The form is never swapped, so it is told what the menus have added up to.
if (answer) {
  new MutationObserver((changes) => {
    const added = changes.flatMap((change) => [...change.addedNodes]);
    const preview = answer.querySelector(".table-preview");
    if (!added.some((node) => node.contains(preview))) return;
    const field = document.getElementById(preview.dataset.of).elements.columns;
    if (field) field.value = preview.dataset.columns;
  }).observe(answer, { childList: true });
}
