// On one's own board, a reminder of each timed game with a friend, since its clock does not wait.

import { find, html } from "../dom.js";
import { listSeats } from "../seats.js";

const area = find("#live-games", HTMLElement);

function draw() {
  const reminders = listSeats().flatMap(({ isLive, seen, link }) => {
    if (!isLive || !seen) return [];
    const button = html("button", {}, "Go to that game");
    button.onclick = () => location.assign(link);
    const text = `Your clock may be running in your game with ${seen.names[1 - seen.side]}. `;
    return [html("p", { class: "alarm" }, text, button)];
  });
  area.replaceChildren(...reminders);
  area.hidden = reminders.length === 0;
}

export function remindOfLiveGames() {
  draw();
  // The game may go on, or end, in another tab.
  addEventListener("storage", draw);
  addEventListener("pageshow", draw);
}
