// Runs before first paint, to record clicks and report errors while the modules are loading.

addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("#speak, #stop");
  if (button) document.documentElement.dataset.pressed = button.id;
});

addEventListener(
  "error",
  ({ target }) => {
    const statusElement = document.getElementById("saying");
    if (!(target instanceof HTMLScriptElement && statusElement)) return;
    statusElement.setAttribute("role", "alert");
    statusElement.textContent =
      "Error: part of this page could not be loaded. Reload to try again.";
    document.getElementById("loading")?.remove();
  },
  { capture: true },
);
