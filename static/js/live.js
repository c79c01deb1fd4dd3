// Lets a page renew itself without disturbing its reader, and steps through stories by key.
(() => {
  let unfolded = [];
  const isPoll = ({ detail }) => detail.requestConfig?.elt.matches("[data-poll]");
  const isBusy = () => document.querySelector("#live .menu[open]") || !getSelection().isCollapsed;

  document.addEventListener("htmx:beforeRequest", (event) => {
    if (isPoll(event) && (document.hidden || isBusy())) event.preventDefault();
  });

  document.addEventListener("htmx:beforeSwap", (event) => {
    if (!isPoll(event)) return;
    if (isBusy()) event.preventDefault();
    unfolded = [...document.querySelectorAll("#live details[open][id]")].map(({ id }) => id);
  });

  document.addEventListener("htmx:afterSwap", () => {
    for (const id of unfolded.splice(0)) document.getElementById(id)?.setAttribute("open", "");
  });

  document.addEventListener("keydown", (event) => {
    const step = { j: 1, k: -1 }[event.key];
    const typing = event.target.matches("input, textarea, select");
    if (!step || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const stories = [...document.querySelectorAll("[data-story]")];
    const story = stories[stories.indexOf(document.activeElement) + step];
    story?.focus({ preventScroll: true });
    story?.closest("li").scrollIntoView({ block: "nearest" });
  });
})();
