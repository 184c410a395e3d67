import { splitConcatenatedTexts } from './undelimited-names';

/** Matches a word that names an institution, or a final one-word part, such as a country. */
const AFFILIATION_SIGNATURE =
  /Universi[td]|Department|Dept\b|School|Faculty|Institut|College|Cent(?:er|re)\b|Laborator|Division|Hospital|Academy|Independent (?:[Rr]esearcher|[Ss]cholar)|, \p{L}+\s*$/u;
/** Matches the letter or number of the first affiliation, on its own line or after the last name. */
const FIRST_MARKER =
  /\n[^\S\n]*[a1][^\S\n]*\n|(?<=[\p{L}.]) a (?=\p{Lu})|(?<=\p{L}\p{Ll}) ?\d{1,7} ?(?=\p{Lu}[^,]{0,120}(?:,| of |Universi))/u;
/** Matches an institution after a comma or a line break. */
const UNMARKED_AFFILIATION =
  /[,\n] ?(?:(?:Department|School|Faculty|Division|University) (?:of|for) |[^,\n]{1,40} University(?:,|$))/u;
/** Matches names that only a space separates from an affiliation with an address. */
const NAMES_BEFORE_INSTITUTION =
  /^(?!The )(\S+ [^,;\n]+?) (?:(?:State|Key|National|Graduate|Research|The) ){0,3}(?:Universi[td]\S*|Department|School|Faculty|Institut\S*|College|Cent(?:er|re)|Laboratory|Division)\b( of | for )?[^,]{0,200},/;
/** Matches names that run into an affiliation of any form: six words without a delimiter. */
const NAMES_BEFORE_ADDRESS = /^(?!The )(?:(?!and |& )[^\s,;]+ ){4}[^\s,;]+ [^,;\n]+(?=,)/;
const AFFILIATION_WORD = / (?:and|of|&|The) /;
/** Matches a parenthesized note, an email address, an ORCID URL or footnote marks after a name. */
const ANNOTATION =
  /\([^()]*\)|(?<!\S)[^\s@]+@[^\s,;]+|https?:\/\/orcid\.org\/[\dX-]{19}|[*†‡]|(?<=\p{Ll}{2})\d(?:,\d){0,5}(?=[,;]|$)/gu;

const DEGREE = /, (?:M\.D|Ph\.D|M\.P\.H|M\.Sc?|B\.Sc?|D\.Phil|Pharm\.D|R\.N|M\.B|B\.Ch|Ch\.B)\./g;

/** Returns the names in an author `field`, without the affiliations that are appended to them. */
export function removeAffiliations(field: string): string {
  const text = removeDegrees(field).replace(ANNOTATION, '');
  const markerIndex = text.search(FIRST_MARKER);
  const signatureIndex = text.search(AFFILIATION_SIGNATURE);
  // After the first affiliation, a match is part of an address or a biography.
  if (markerIndex > 0 && (signatureIndex < 0 || markerIndex < signatureIndex))
    return text.slice(0, markerIndex);

  if (signatureIndex <= 0) return text;
  const parts = splitConcatenatedTexts(text.slice(0, signatureIndex + 1)).slice(0, -1);
  // A longer part is several names, one of which has a capital inside it, as "XianMin" has.
  if (
    parts.length > 0 &&
    parts.every((part) => part.includes(',') || part.split(' ').length <= 5)
  ) {
    const names = parts.join(', ');
    const hasLetterMarkers = /[\p{L}\d]b\p{Lu}/u.test(text.slice(signatureIndex));
    return hasLetterMarkers ? names.replace(/a$/, '') : names;
  }
  const [, names, preposition] = NAMES_BEFORE_INSTITUTION.exec(text) ?? [];
  if (names) return preposition && !AFFILIATION_WORD.test(names) ? names : selectFirstName(names);
  const [leadingWords] = NAMES_BEFORE_ADDRESS.exec(text) ?? [];
  if (leadingWords) return selectFirstName(leadingWords);
  return text
    .split(';')
    .map((segment) => segment.split(UNMARKED_AFFILIATION, 1)[0])
    .join(';');
}

/** Most degrees can also be initials, as in "Tarwick, M.D.", so the list must start with a full name. */
function removeDegrees(field: string): string {
  const [firstName] = field.split(',', 1);
  const hasDegrees = firstName.includes(' ') && field.search(DEGREE) === firstName.length;
  return hasDegrees ? field.replace(DEGREE, '') : field;
}

/** `text` ends with an unknown number of an institution's words, so only its first name is certain. */
function selectFirstName(text: string): string {
  const words = text.split(' ');
  const wordCount = /^\p{Lu}\.$|^\p{Ll}/u.test(words[1]) ? 3 : 2;
  const name = words.slice(0, wordCount).join(' ');
  return words.length > wordCount + 1 ? `${name}, et al.` : name;
}
