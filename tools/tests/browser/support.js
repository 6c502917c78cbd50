import assert from "node:assert/strict";
import { chromium } from "playwright-core";

export { HOSTILE, Target } from "../target_folder.js";

/** The test fails if the page has an error, gains an image, or asks for anything elsewhere. */
export async function visit(context, url) {
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
  ];
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args });
  const page = await browser.newPage({ viewport: { width: 1400, height: 820 } });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security") && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== url.origin && faults.push(request.url()));
  context.after(async () => {
    const images = await page.locator("img").count();
    await browser.close();
    assert.deepEqual({ faults: [...new Set(faults)], images }, { faults: [], images: 0 });
  });
  await page.goto(url.href);
  return page;
}

/** Waits until an element that matches holds the text. */
export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();
