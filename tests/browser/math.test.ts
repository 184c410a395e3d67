import { expect, test } from 'vitest';
import { parseTexProse } from '@/lib/formats/tex/prose';
import { createRecord } from '@/tests/support/records';
import { findAxeViolations, launchTocsin, saveScreenshots, seedLibrary } from './support';
import { getCurrentId, locateButton } from './support/reading';

const { raw } = String;
const TITLES = [
  raw`Moss on $\alpha$-RuCl$_3$ at $\frac{1}{2}T_c^2$`,
  'Moss on plain RuCl3 at rest',
];
const ABSTRACT = raw`A \emph{spore} costs $5 and $10. We bound $\mathcal{O}(n\log n)$ steps by
  $\sum_{i=1}^N \sqrt{\hat{x}_i^2+\vec{k}'} \le \frac{\pi}{2}$ in $\mathbb{R}^3$ with
  $\begin{pmatrix}a&b\\c&d\end{pmatrix}$, so that \(${'x_1+'.repeat(40)}y\) and
  $\left(${'a+'.repeat(80)}b\right)$ hold. See $\href{https://example.org}{\text{this link}}$.`;

const isFormulaChunk = (url) => /\/formula-[\w-]+\.js$/.test(url);

async function searchArticles(page) {
  await page.getByRole('searchbox').fill('RuCl3');
  await page.getByRole('searchbox').press('Enter');
}

test('formulas are typeset on demand, without changing the layout', async () => {
  const app = await launchTocsin();
  await seedLibrary(app, { articleCount: 3 });
  const page = await app.openPopupPage();
  const requestedUrls = [];
  page.on('request', (request) => requestedUrls.push(request.url()));
  await page.reload();
  await getCurrentId(page);
  expect(requestedUrls.filter(isFormulaChunk)).toEqual([]);

  const ids = await app.runInExtension(
    '@/tests/browser/support/seed-store',
    (store, json) => store.saveArticlesAt(Date.now(), json),
    JSON.stringify(
      TITLES.map((title) => ({
        record: createRecord({
          title: parseTexProse(title),
          abstract: [{ text: parseTexProse(ABSTRACT) }],
        }),
        feedIds: [],
      })),
    ),
  );
  await app.sendRequest('notifyChange', ['articles']);
  await app.waitUntilIdle();
  await searchArticles(page);
  const [mathRow, plainRow] = ids.map((id) => page.locator(`li[data-article="${id}"]`));
  await mathRow.locator('mark math msub').waitFor();
  expect(requestedUrls.filter(isFormulaChunk)).toHaveLength(1);
  const getHeight = async (row) => (await row.boundingBox()).height;
  expect(await getHeight(mathRow)).toBe(await getHeight(plainRow));

  await mathRow.click();
  const pane = page.locator('article');
  await pane.locator('h2 mfrac').waitFor();
  await pane.getByText('costs $5 and $10').waitFor();
  await pane.getByText('See this link.').waitFor();
  expect(await pane.locator('[href*="example.org"]').count()).toBe(0);
  expect(await pane.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  await saveScreenshots(page, 'math');
  expect(await findAxeViolations(page)).toEqual([]);

  const fullPage = await app.openPage();
  await searchArticles(fullPage);
  await fullPage.getByRole('heading', { name: '2 articles found' }).waitFor();
  await locateButton(fullPage, 'View').click();
  await fullPage.getByLabel('Compact table').check();
  await fullPage.locator(`[data-article="${ids[0]}"] mfrac`).waitFor();
  await saveScreenshots(fullPage, 'math-table');
});
