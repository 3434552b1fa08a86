// Follows a run: reloads when the server has news, which keeps the reader's
// place and the chosen release. A server that is restarting is asked again.
const contentOf = (page) => page.querySelector("main").textContent;
const shown = contentOf(document);

async function follow() {
  try {
    const response = await fetch(location.origin + location.pathname);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.ok && (contentOf(page) !== shown || !page.querySelector("script"))) {
      location.reload();
      return;
    }
    if (response.status === 404) return;
  } catch {}
  setTimeout(follow, 2000);
}
setTimeout(follow, 2000);
