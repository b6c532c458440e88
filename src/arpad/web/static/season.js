// The static site's table for any span of months. Each row holds its figures month by month.
"use strict";

{
  const form = document.getElementById("span");
  const rows = [...document.querySelectorAll("[data-months]")];

  const figures = (row, first, last) => {
    const months = row.dataset.months.split(";").map((month) => month.split(" "))
      .filter(([month]) => first <= month && month <= last);
    const [wins, draws, losses, change] = [1, 2, 3, 4].map((n) => months.reduce((sum, month) => sum + Number(month[n]), 0));
    const [games, points] = [wins + draws + losses, wins + draws / 2];
    return { row, games, wins, draws, losses, points, change, rating: months.at(-1)?.[5] || "none", guest: "guest" in row.dataset };
  };

  form.hidden = !rows.length;
  form.addEventListener("input", () => {
    const menus = [form.first, form.last].sort((one, other) => one.value.localeCompare(other.value));
    const lines = rows.map((row) => figures(row, menus[0].value, menus[1].value));
    lines.sort((one, other) => one.guest - other.guest || other.points - one.points || one.games - other.games);
    for (const { row, games, wins, draws, losses, points, change, rating } of lines) {
      const texts = [games, wins, draws, losses, points.toFixed(1), change > 0 ? `+${change}` : change, rating];
      const cells = row.querySelectorAll("td");
      texts.forEach((text, n) => (cells[n].textContent = text));
      cells[5].className = `n ${change > 0 ? "gain" : change < 0 ? "loss" : "level"}`;
      row.hidden = !games;
      row.parentElement.append(row);
    }
    const playing = lines.filter((line) => line.games).length;
    document.querySelector("h1").textContent = menus.map((menu) => menu.selectedOptions[0].text).join(" to ");
    document.querySelector(".lead").textContent = `${playing} player${playing === 1 ? "" : "s"}.`;
    document.querySelector("[data-whole]").hidden = true;
  });
}
