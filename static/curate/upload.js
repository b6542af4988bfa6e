// A phone's photo is larger than a request may be, and the server keeps only a small copy. So a small copy is sent.

const QUALITY = 0.92;

/** @param {ImageBitmap} image @param {number} side @returns {Promise<Blob | null>} */
function shrunk(image, side) {
  const scale = Math.min(1, side / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((length) => Math.ceil(length * scale));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(ctx, { fillStyle: "white", imageSmoothingQuality: "high" });
  ctx.fillRect(0, 0, width, height);
  ctx.drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
}

/** The form cannot be sent until the file is within the limits that the input states. @param {HTMLInputElement} input */
export function fitPicture(input) {
  const [bytes, pixels, side] = ["bytes", "pixels", "side"].map((limit) => Number(input.dataset[limit]));
  input.addEventListener("change", async () => {
    const [file] = input.files ?? [];
    input.setCustomValidity(file ? "The picture is being made ready. Try again in a moment." : "");
    if (!file) return;
    const image = await createImageBitmap(file).catch(() => null);
    const copy = image && (file.size > bytes || image.width * image.height > pixels) && (await shrunk(image, side));
    if (input.files?.[0] !== file) return;
    if (copy) {
      const chosen = new DataTransfer();
      chosen.items.add(new File([copy], file.name, { type: copy.type }));
      input.files = chosen.files;
    }
    // The server says what is wrong with a small file that cannot be read.
    const unfit = !copy && file.size > bytes;
    input.setCustomValidity(unfit ? `This file is over ${bytes / 1e6} MB, and the browser cannot read it. Export it as a JPEG.` : "");
    if (unfit) input.reportValidity();
  });
}
