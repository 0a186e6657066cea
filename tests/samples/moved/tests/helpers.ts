import { _electron, expect, test as base, type ElectronApplication, type Page } from '@playwright/test';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export async function launch(folder: string): Promise<[ElectronApplication, Page]> {
  const args = ['--no-sandbox', '--disable-gpu', '--disable-background-networking', path.join(__dirname, '../app')];
  const app = await _electron.launch({ args, env: { ...process.env, NOTES: folder } });
  const page = await app.firstWindow();
  await page.locator('[data-loaded]').waitFor();
  return [app, page];
}

export function newFolder(): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'notes-'));
  fs.writeFileSync(path.join(folder, 'notes.json'), JSON.stringify({ notes: ['Milk'] }));
  return folder;
}

export async function addNote(page: Page, text: string) {
  await page.getByLabel('new note').fill(text);
  await page.getByRole('button', { name: 'Add' }).click();
  await expect(page.locator('li').last()).toHaveText(text);
}

export const test = base.extend<{ folder: string; page: Page }>({
  folder: async ({}, use) => use(newFolder()),
  page: async ({ folder }, use) => {
    const [app, page] = await launch(folder);
    await use(page);
    await app.close();
  },
});
