/** The service worker's client: offline status, updates and app installation. */

import { getElement } from "./dom.js";
import { ready } from "./engine.js";
import { showNotice } from "./notices.js";

/** @param {"Ready offline" | "Saving for offline…" | "Online only"} text */
function showBadge(text) {
  getElement("offline").textContent = text;
  getElement("offline").classList.toggle("ready", text === "Ready offline");
}

/**
 * Resolves to whether the installation succeeded.
 * @param {ServiceWorker} worker
 */
async function waitForInstall(worker) {
  while (worker.state === "installing") {
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  return worker.state !== "redundant";
}

/** @param {ServiceWorkerRegistration} registration */
async function showUpdateNotice(registration) {
  const worker = registration.installing ?? registration.waiting;
  if (!registration.active || !worker || !(await waitForInstall(worker))) return;
  const onClick = () => {
    if (worker.state !== "installed") return location.reload();
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    worker.postMessage("activate");
  };
  showNotice("update", "A new version is ready. Your books and place are kept.", {
    action: { label: "Update", onClick },
  });
}

/** Resolves to whether every file is cached. @returns {Promise<boolean>} */
async function cacheSite() {
  const registration = await navigator.serviceWorker.register("sw.js", {
    type: "module",
    updateViaCache: "none",
  });
  registration.onupdatefound = () => showUpdateNotice(registration);
  showUpdateNotice(registration);
  const { installing } = registration;
  if (!registration.active && installing && !(await waitForInstall(installing))) return false;
  const { active } = await navigator.serviceWorker.ready;
  const { port1, port2 } = new MessageChannel();
  active?.postMessage("keep", [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

async function updateOfflineStatus() {
  showBadge("Saving for offline…");
  showBadge((await cacheSite().catch(() => false)) ? "Ready offline" : "Online only");
}

export function setUpOffline() {
  // Caching must not compete with the engine's download.
  ready.then(() => {
    addEventListener("online", updateOfflineStatus);
    updateOfflineStatus();
  });
  addEventListener("beforeinstallprompt", (event) => {
    event.preventDefault();
    getElement("install").hidden = false;
    getElement("install").onclick = () => {
      getElement("install").hidden = true;
      /** @type {Event & {prompt(): void}} */ (event).prompt();
    };
  });
}
