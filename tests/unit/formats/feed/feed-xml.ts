import { parsePublisherFeed } from '@/lib/formats/feed/publisher-feed';

const createElement = (name, content) => `<${name}><![CDATA[${content}]]></${name}>`;

/** `fields` maps element names to their content, or to an array for a repeated element. */
export function createItem(fields) {
  const elements = Object.entries({ title: 'Peat moss in fens', ...fields }).flatMap(
    ([name, content]) => [content].flat().map((text) => createElement(name, text)),
  );
  return `<item>${elements.join('')}</item>`;
}

export const createRss = (content, title = 'Moss Letters') =>
  `<?xml version="1.0"?><rss version="2.0"><channel><title>${title}</title>${content}</channel></rss>`;

export const parseItem = (fields) =>
  parsePublisherFeed(createRss(createItem(fields)), 'https://moss.example/feed').records[0];
