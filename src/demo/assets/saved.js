// Marks the jobs that this visitor has saved. The pages themselves are the same for everyone, so
// that they can be cached.

function savedSlugs() {
  const list = document.cookie.match(/(?:^|; )saved=([^;]+)/)?.[1];
  return list ? list.split(".") : [];
}

function showBadge(job, isSaved) {
  job.querySelector(".saved")?.remove();
  if (!isSaved) return;
  const badge = document.createElement("p");
  badge.className = "saved";
  badge.textContent = "Saved to your list";
  job.querySelector("h1, h2, h3").after(badge);
}

function showButton(button, isSaved) {
  button.textContent = isSaved ? "Remove from your list" : "Save this job";
  button.classList.toggle("quiet", isSaved);
  button.name = "remove";
  button.value = isSaved;
}

function showSaved() {
  const slugs = savedSlugs();
  for (const job of document.querySelectorAll("[data-job]")) {
    const isSaved = slugs.includes(job.dataset.job);
    showBadge(job, isSaved);
    const button = job.querySelector("form button");
    if (button) showButton(button, isSaved);
  }
}

showSaved();
// The list may have changed on a later page, or in another tab.
addEventListener("pageshow", showSaved);
document.addEventListener("visibilitychange", showSaved);
// Follow every call of the API, whichever script makes it.
new PerformanceObserver((requests) => {
  if (requests.getEntries().some(({ name }) => name.includes("/api/saved/"))) showSaved();
}).observe({ type: "resource" });
