import { readFileStart } from './file-text';

const HEADER_BYTES = 4096;

/** Recognizes a feed reader's export from its header, without loading the parser. */
export async function isOpmlFile(file: Blob): Promise<boolean> {
  const header = await readFileStart(file, HEADER_BYTES);
  return header.trimStart().startsWith('<') && /<opml[\s>]/i.test(header);
}
