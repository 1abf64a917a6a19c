import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Page } from 'playwright-core';

/** The Chromium that CHROMIUM_PATH names, or the one on PATH. */
export function launchChromium() {
  const { CHROMIUM_PATH, PATH = '' } = process.env;
  const onPath = PATH.split(delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser'].map((name) => join(folder, name)),
  );
  const executablePath = (CHROMIUM_PATH ? [CHROMIUM_PATH] : onPath).find((path) => existsSync(path));
  if (!executablePath) {
    throw new Error(
      'The browser tests need Chromium: `apt-get install chromium`, or set CHROMIUM_PATH to its program.',
    );
  }
  return chromium.launch({ executablePath });
}

/** Runs in the page: the worst WCAG contrast between any text and what lies behind it. */
export function leastContrast() {
  const canvas = document.createElement('canvas').getContext('2d', { willReadFrequently: true })!;
  const luminance = (colour: string) => {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((byte) => byte / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red! + 0.7152 * green! + 0.0722 * blue!;
  };
  const behind = (element: Element): number => {
    const { backgroundColor } = getComputedStyle(element);
    return backgroundColor === 'rgba(0, 0, 0, 0)' ? behind(element.parentElement!) : luminance(backgroundColor);
  };
  const ratios = [...document.body.querySelectorAll('*')]
    .filter(({ childNodes }) => [...childNodes].some((node) => node instanceof Text && node.data.trim() !== ''))
    .map((element) => [luminance(getComputedStyle(element).color) + 0.05, behind(element) + 0.05])
    .map((pair) => Math.max(...pair) / Math.min(...pair));
  return { ratio: Math.min(...ratios), pageIsDark: behind(document.body) < 0.1 };
}

/** Reads the visible elements of a selector, each on one line. */
export const textsOn = (page: Page) => async (selector: string) =>
  (await page.locator(`${selector}:visible`).allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());
