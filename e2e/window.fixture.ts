import type { Locator, Page } from '@playwright/test';

export function cellOf(page: Page, repo: string, name: string): Locator {
  return page.getByRole('gridcell', { name: `${name} of ${repo}:` });
}

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole('button', { name, exact: true });
}

export function panelOf(page: Page): Locator {
  return page.getByRole('complementary');
}

/** The rows that have loaded, of the grid with this name or of any. */
export function rowsOf(page: Page, grid?: string): Locator {
  return page
    .getByRole('grid', { name: grid })
    .getByRole('row')
    .filter({ has: page.getByRole('gridcell', { name: /./ }) });
}

/** In the Coderoom. */
export function selectedLine(page: Page): Locator {
  return page.getByRole('region', { name: /^Source of/ }).locator('[aria-current]');
}

export function healthOf(page: Page): Locator {
  return page.getByRole('status', { name: 'Health' });
}

export async function openPane(page: Page, title: string): Promise<void> {
  await page.getByRole('navigation').getByRole('button', { name: title }).click();
}
