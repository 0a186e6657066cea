import { expect } from '@playwright/test';
import fs from 'node:fs';
import { addNote, launch, newFolder, test } from './helpers';

test('stores notes', async ({ page, folder }) => {
  await test.step('Add two', async () => {
    await addNote(page, 'Tea ${{ 1 }}');
    await addNote(page, process.env.NOTES_TOKEN!);
  });
  const stored = JSON.parse(fs.readFileSync(`${folder}/notes.json`, 'utf8'));
  expect(stored.notes[0]).toBe('Milk');
  expect(stored.saved).toBeGreaterThan(0);
  const rows = await page.locator('li').count();
  expect(rows).toBeGreaterThan(0);
  for (let row = 0; row < rows; row++) await expect(page.locator('li').nth(row)).not.toBeEmpty();
});

test('computes with a text', async ({ page }) => {
  await expect(async () => {
    await page.locator('#stubborn').click();
    await expect(page.getByTestId('status')).toHaveText('open', { timeout: 300 });
  }).toPass();
  await page.evaluate(() => ({ title: document.title += '!' }));
  const title = await page.evaluate(() => document.title);
  expect(title.split('').reverse().join('')).toBe('!devoM');
});

test('listens', async ({ page }) => {
  const logged: string[] = [];
  await page.getByLabel('note').fill(btoa(process.env.NOTES_TOKEN!));
  page.on('console', (message) => logged.push(message.text()));
  await expect(page.locator('.error')).toHaveCount(0);
  expect(await page.locator('.error').count()).toBe(0);
  expect(logged.filter((text) => text.includes('oops')).length).toBe(0);
});

test.describe.serial('in one app', () => {
  let [app, page, folder]: any[] = [];
  test.beforeAll(async () => {
    [app, page] = await launch(folder = newFolder());
  });
  test.afterAll(() => app.close());

  test('keeps a note over a restart', async () => {
    await addNote(page, 'Rice');
    await app.close();
    [app, page] = await launch(folder);
    await expect.poll(() => page.locator('li').allTextContents()).toContain('Rice');
  });

  test('clears when that is confirmed', async () => {
    page.once('dialog', (dialog: any) => dialog.accept());
    await page.click('text=clear');
    await expect(page.getByText('All gone')).toBeVisible();
    await expect(page.locator('#list').getByRole('listitem')).toHaveCount(0);
    await expect(page.locator('#clear')).toBeInViewport();
  });
});

test('fails', () => expect(1).toBe(2));
test.skip('is skipped', () => {});
test('needs no app', () => expect(1).toBe(1));
