import { sortBy, uniq } from 'es-toolkit';
import { ARCHIVES, CODE_BY_ALIAS } from './taxonomy';

/** A category such as `cs.LG`, or a whole archive such as `cs`. */
export interface ArxivCategory {
  code: string;
  name: string;
  archiveName: string;
  aliases: string[];
  oaiSet: string;
  /** True for an archive that is divided into categories. */
  isArchive: boolean;
}

const getAliases = (code: string): string[] =>
  Object.keys(CODE_BY_ALIAS).filter((alias) => CODE_BY_ALIAS[alias] === code);

export const ARXIV_CATEGORIES: ArxivCategory[] = ARCHIVES.flatMap(
  ({ code, name, group = 'physics', categories }) => {
    const oaiSet = `${group}:${code}`;
    const subcategories = Object.entries(categories ?? {}).map(([suffix, categoryName]) => ({
      code: `${code}.${suffix}`,
      name: categoryName,
      oaiSet: `${oaiSet}:${suffix}`,
      isArchive: false,
    }));
    return [{ code, name, oaiSet, isArchive: Boolean(categories) }, ...subcategories].map(
      (category) => ({ ...category, archiveName: name, aliases: getAliases(category.code) }),
    );
  },
);

/** Returns the category with the code or alias `code`, in any letter case. */
export function getArxivCategory(code: string): ArxivCategory | undefined {
  return ARXIV_CATEGORIES.find((category) =>
    [category.code, ...category.aliases].some((key) => key.toLowerCase() === code.toLowerCase()),
  );
}

/**
 * Returns the categories that `text` names, the best match first. `text` is a listing or feed URL,
 * codes joined by `+`, or the beginnings of words of a name.
 */
export function findArxivCategories(text: string): ArxivCategory[] {
  const query = text.trim().replace(/^arxiv(?::\s*|\s+)/i, '');
  const categories = parseArxivCategoryUrl(query) ?? parseCodeList(query);
  if (categories) return categories;
  const queryWords = splitWords(query);
  if (queryWords.length === 0) return [];
  const matches = ARXIV_CATEGORIES.filter(({ code, name }) => {
    const words = splitWords(`${name} ${code}`);
    return queryWords.every((queryWord) => words.some((word) => word.startsWith(queryWord)));
  });
  return sortBy(matches, [({ name }) => name.length]);
}

/**
 * Returns the categories of a URL such as `arxiv.org/list/cs.AI/recent` or
 * `rss.arxiv.org/rss/cs.AI+q-bio.NC`. Returns undefined for another URL or an unknown code.
 */
export function parseArxivCategoryUrl(url: string): ArxivCategory[] | undefined {
  const [, codes] =
    /^(?:https?:\/\/)?(?:(?:www|rss|export)\.)?arxiv\.org\/(?:list|rss|atom|archive)\/([^/?#]+)/i.exec(
      url.trim(),
    ) ?? [];
  return codes ? parseCodeList(codes.replace(/%2[B0]/gi, '+')) : undefined;
}

function parseCodeList(codes: string): ArxivCategory[] | undefined {
  const categories = codes.split('+').map((code) => getArxivCategory(code.trim()));
  return categories.every((category) => category !== undefined) ? uniq(categories) : undefined;
}

function splitWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}
