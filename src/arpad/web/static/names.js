// Suggests the players of the server's list in the calculator. The server says what each one fills in.
"use strict";

{
  const form = document.querySelector("form[data-names]");
  const list = make("ul", { id: "names", className: "suggestions", role: "listbox", ariaLabel: "Players" });
  const takesNames = (field) => field.matches?.("[name=player], [name^=opponent], [name=next]");
  const isName = (field) => field.name === "player" || /^\s*(?!unr)(\p{L}|\d{5})/iu.test(field.value);
  const chosen = new Map(); // The fields that hold a listed player's figures.
  let field, found = [], at = -1, timer;

  async function search(text) {
    const address = `${form.dataset.names}?${new URLSearchParams({ search: text, type: form.type.value })}`;
    const response = await fetch(address).catch(() => null);
    return response?.ok ? response.json() : [];
  }

  function close() {
    clearTimeout(timer);
    list.remove();
    field?.setAttribute("aria-expanded", "false");
    field?.removeAttribute("aria-activedescendant");
    [found, at] = [[], -1];
  }

  async function suggest(target) {
    const text = target.value.trim();
    const players = text.length > 1 ? await search(text) : [];
    if (target.value.trim() !== text || document.activeElement !== target) return;
    close();
    [field, found] = [target, players];
    if (!found.length) return ask(form);
    list.replaceChildren(...found.map((player, index) => {
      const option = make("li", { id: `name-${index}`, role: "option", textContent: `${player.name} ` });
      option.append(make("small", { textContent: player.about }));
      option.addEventListener("mousedown", (event) => event.preventDefault()); // The field keeps the focus.
      option.addEventListener("click", () => choose(field, player));
      return option;
    }));
    (field.closest("[data-row], .grid") ?? field.closest("label")).after(list);
    for (const [name, value] of Object.entries({ role: "combobox", "aria-controls": list.id, "aria-expanded": "true" })) {
      field.setAttribute(name, value);
    }
  }

  function forget(target) {
    chosen.delete(target);
    target.parentElement.querySelector(".chosen-name")?.remove();
  }

  function choose(target, player) {
    close();
    forget(target);
    const own = target.name === "player";
    target.value = own ? player.name : player.opponent;
    if (own) for (const [name, value] of Object.entries(player.fields)) form[name].value = value;
    target.dispatchEvent(new Event("input", { bubbles: true }));
    const textContent = own ? player.about : `${player.name} (${player.about})`;
    target.parentElement.append(make("small", { className: "chosen-name", textContent }));
    chosen.set(target, player);
  }

  // While a name is typed, the calculator is not asked about each half of it.
  form.addEventListener("input", (event) => {
    const { target } = event;
    if (!(event.isTrusted && takesNames(target))) return;
    forget(target);
    close();
    if (!isName(target)) return;
    event.stopPropagation();
    timer = setTimeout(() => suggest(target), TYPING_MS);
  }, true);

  form.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!found.length || !(step || ["Enter", "Escape"].includes(event.key))) return;
    event.preventDefault();
    if (event.key === "Escape") return close();
    if (event.key === "Enter") return choose(field, found[Math.max(at, 0)]);
    at = (Math.max(at, -step < 0 ? -1 : 0) + step + found.length) % found.length;
    all("li", list).forEach((option, index) => (option.ariaSelected = index === at));
    field.setAttribute("aria-activedescendant", `name-${at}`);
  });

  form.addEventListener("focusout", ({ target }) => {
    if (!takesNames(target)) return;
    close();
    if (target.value && isName(target) && !chosen.has(target)) target.dispatchEvent(new Event("input", { bubbles: true }));
  });

  // Each type of list has other ratings.
  form.type.addEventListener("change", async () => {
    for (const [target, player] of [...chosen]) {
      const [again] = target.isConnected ? await search(player.search) : [];
      if (again) choose(target, again);
    }
  });
}
