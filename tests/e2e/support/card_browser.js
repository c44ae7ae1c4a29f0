// Shows MCP Apps in headless Chromium, the way a chat app does.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';
import { readPage } from './card.js';
import { defer, PATIENCE_MS } from './lifetime.js';

const [{ text: HOST_SCRIPT }] = buildSync({
  entryPoints: [join(import.meta.dirname, 'card_host.js')],
  bundle: true,
  minify: true,
  write: false,
}).outputFiles;

export async function startBrowser(owner) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM || onPath.find(existsSync);
  assert.ok(executablePath, 'Install Chromium (apt-get install chromium), or set CHROMIUM to it.');
  const browser = await chromium.launch({
    executablePath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
    ],
  });
  defer(owner, () => browser.close());
  // One context for all windows, because each new one is slow to start.
  return browser.newContext();
}

/**
 * Shows `result` of `tool` in a new window, whose `frame` is the card. What the card asks
 * of its host is kept in `calls`, `messages` and `notes` (for the model's context). `relay` stands
 * between the card and the server, `args` are those of the call, and `context` adds to the host's.
 * An error in the page fails the test.
 */
export async function showCard(owner, browser, client, result, options = {}) {
  const { width = 720, theme = 'light', refuseMessages = false } = options;
  const { tool = 'apply_changes', relay = (_params, send) => send() } = options;
  const { args = {}, context = {} } = options;
  const page = await browser.newPage();
  await page.setViewportSize({ width, height: 900 });
  page.setDefaultTimeout(PATIENCE_MS);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  defer(owner, async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });

  const card = { page, frame: page.frameLocator('iframe'), calls: [], messages: [], notes: [] };
  await page.exposeFunction('callTool', (params) => {
    card.calls.push(params);
    return relay(params, () => client.callTool(params));
  });
  await page.exposeFunction('onChatMessage', ({ content }) => {
    if (!refuseMessages) card.messages.push(content[0].text);
    return { isError: refuseMessages };
  });
  await page.exposeFunction('onModelContext', ({ content }) => {
    card.notes.push(content[0].text);
    return {};
  });
  await page.addScriptTag({ content: HOST_SCRIPT });
  const { text: html } = await readPage(client, tool);
  const hostContext = { theme, ...context };
  await page.evaluate((setup) => window.embed(setup), { html, args, result, hostContext });
  await card.frame.getByRole('heading', { level: 1 }).waitFor();
  return card;
}
