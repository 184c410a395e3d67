/** Matches whitespace, a NUL, a processing instruction, a comment or a DOCTYPE at `lastIndex`. */
const PROLOG_TOKEN = /[\s\0]+|<\?[^>]*>|<!--[^]*?-->|<!DOCTYPE[^[>]*(?:\[[^\]]*\]\s*)?>/iy;
const START_TAG = /<(?:[\w.-]+:)?([a-z][\w.-]*)/iy;

export interface RootElement {
  /** The local name in lower case, such as `rss`, `rdf`, `feed` or `opml`. */
  name: string;
  index: number;
}

/** Returns the element that follows the XML prolog of `text`, or undefined if there is none. */
export function findRootElement(text: string): RootElement | undefined {
  let index = 0;
  for (PROLOG_TOKEN.lastIndex = 0; PROLOG_TOKEN.test(text);) index = PROLOG_TOKEN.lastIndex;
  START_TAG.lastIndex = index;
  const name = START_TAG.exec(text)?.[1].toLowerCase();
  return name ? { name, index } : undefined;
}

/** The root elements of RSS 2.0, RSS 1.0, Atom and OAI-PMH. */
export const FEED_ROOT_NAMES = ['rss', 'rdf', 'feed', 'oai-pmh'];

/** Zotero's RDF export has the same root element as RSS 1.0, but no RSS namespace. */
export function isFeedText(text: string): boolean {
  const name = findRootElement(text)?.name ?? '';
  return name === 'rdf' ? text.includes('//purl.org/rss/1.0') : FEED_ROOT_NAMES.includes(name);
}
