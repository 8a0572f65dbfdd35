"use strict";

// A page that is not served over HTTPS has no clipboard object, but may still copy what is selected.
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
  field.style.position = "fixed";
  document.body.append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  if (!copied) throw new Error("Copying was refused.");
}

async function pictureOf(post) {
  const image = post.querySelector("img");
  if (!image || location.protocol === "file:") return [];
  const reply = await fetch(image.src);
  const files = [new File([await reply.blob()], "forecast.png", { type: "image/png" })];
  return reply.ok && navigator.canShare?.({ files }) ? files : [];
}

for (const post of document.querySelectorAll(".post")) {
  const { text } = post.dataset;
  const status = post.querySelector("[role=status]");
  const copyAndSay = () =>
    copy(text).then(
      () => (status.textContent = status.dataset.copied),
      () => (status.textContent = status.dataset.failed),
    );
  post.querySelector("[data-copy]").addEventListener("click", copyAndSay);
  if (!navigator.share) continue;

  // A phone opens its share sheet only straight after a tap, so the picture is fetched beforehand.
  const button = post.querySelector("[data-share]");
  pictureOf(post)
    .catch(() => [])
    .then((files) => {
      button.hidden = false;
      button.addEventListener("click", () =>
        navigator.share(files.length ? { text, files } : { text }).catch((error) => error.name === "AbortError" || copyAndSay()),
      );
    });
}
