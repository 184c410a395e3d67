import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { findPdflatex } from '../launch/find-browser';

export interface TypesetOptions {
  preamble: string;
  /** The BibTeX style. If omitted, biber generates the bibliography. */
  style?: string;
}

export const BIBLATEX_PREAMBLE =
  '\\usepackage[uniquename=false]{biblatex}\\addbibresource{references.bib}';

/**
 * Raises TeX's memory limits: biblatex loads every entry into memory, and the defaults are too
 * small for thousands of entries.
 */
const TEX_MEMORY_VARIABLES = {
  extra_mem_top: '30000000',
  extra_mem_bot: '30000000',
  pool_size: '20000000',
};

export const outputDirectory = mkdtempSync(join(tmpdir(), 'tocsin-tex-'));

/**
 * Typesets every entry of `bibtex` and returns the formatted entries from the .bbl file. Throws on
 * any TeX error.
 */
export function typesetBibliography(
  jobName: string,
  bibtex: string,
  { preamble, style }: TypesetOptions,
): string[] {
  writeFileSync(join(outputDirectory, 'references.bib'), bibtex);
  const bibliographyCommands = style
    ? `\\bibliographystyle{${style}}\\bibliography{references}`
    : '\\printbibliography';
  writeFileSync(
    join(outputDirectory, `${jobName}.tex`),
    `\\documentclass{article}\\tracinglostchars=2 ${preamble}\n\\begin{document}\\nocite{*}${bibliographyCommands}\\end{document}\n`,
  );
  runPdflatex(jobName);
  runProgram(style ? join(dirname(findPdflatex()), 'bibtex') : 'biber', jobName);
  runPdflatex(jobName);
  const text = readFileSync(join(outputDirectory, `${jobName}.bbl`), 'utf8').replace(
    /\\end\{thebibliography\}/,
    '',
  );
  return text
    .split(/\\(?:bibitem|entry)\b/)
    .slice(1)
    .map((entry) => entry.replace(/\s+/g, ' ').trim());
}

function runPdflatex(jobName: string): void {
  runProgram(findPdflatex(), '-interaction=nonstopmode', '-no-shell-escape', jobName);
}

function runProgram(program: string, ...args: string[]): void {
  const { status, error, stdout } = spawnSync(program, args, {
    cwd: outputDirectory,
    env: { ...process.env, ...TEX_MEMORY_VARIABLES },
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (error) throw new Error(`Could not run ${program}. See docs/testing.md for what to install.`);
  const errorMessages =
    stdout.match(/^(!|ERROR|Missing character|.*---line \d+).*(\n.*){0,3}/gm) ?? [];
  if (status !== 0 || errorMessages.length > 0) {
    throw new Error(
      `${program} failed in ${outputDirectory}:\n${errorMessages.slice(0, 10).join('\n')}`,
    );
  }
}
