import { parseExpression, parseUnaryTests } from 'feelin';
import { maxFeelDepth, maxFeelLength } from '../../values/limits.ts';
import { show } from '../../values/wording.ts';
import { Fault } from './fault.ts';
import { withinLimits } from './limits.ts';

/** A node of feelin's parse tree, named as in its grammar. Keywords and brackets are parts too. */
export interface Syntax {
  readonly type: string;
  readonly text: string;
  readonly parts: readonly Syntax[];
  /** The value of a literal, or the spelling of a name. */
  readonly value: string | number | boolean | null;
}

export interface Feel {
  readonly syntax: Syntax;
  /** Whether its time may grow faster than the data it reads. */
  readonly isCostly: boolean;
}

type TreeNode = ReturnType<typeof parseExpression>['topNode'];

/** Up to this length, neither parsing nor a row of plain operations can take long. */
const shortLength = 160;
const names = new Set([
  'VariableName',
  'PathName',
  'Name',
  'ParameterName',
  'DateTimeConstructor',
  'SpecialFunctionName',
]);
const loops = new Set(['ForExpression', 'QuantifiedExpression', 'FunctionDefinition']);
const costlyFunctions = new Set([
  'matches',
  'replace',
  'split',
  'extract',
  'distinct values',
  'duplicate values',
  'union',
]);

/** A name with a keyword or an operator in it is read as one name only if it is among those `known`. */
export function parseFeel(text: string, form: 'expression' | 'tests', known: readonly string[] = []): Feel {
  if (text.length > maxFeelLength) {
    throw new Fault('limit', `it is longer than the limit of ${maxFeelLength} characters`);
  }
  const parse = form === 'expression' ? parseExpression : parseUnaryTests;
  const scope = Object.fromEntries(['get or else', ...known].map((name) => [name, 0]));
  const isLong = text.length > shortLength;
  // The dialect adds names in backticks and strings of several lines.
  const syntax = withinLimits(isLong, () => read(parse(text, scope, 'camunda').topNode, text, 0));
  return { syntax, isCostly: isLong || contains(syntax, isCostly) };
}

export function contains(node: Syntax, test: (node: Syntax) => boolean): boolean {
  return test(node) || node.parts.some((part) => contains(part, test));
}

function isCostly({ type, parts }: Syntax): boolean {
  if (type === 'FunctionInvocation') return costlyFunctions.has(String(parts[0]!.value));
  return type === 'FilterExpression' ? parts[2]!.type !== 'NumericLiteral' : loops.has(type);
}

function read(node: TreeNode, source: string, depth: number): Syntax {
  if (depth > maxFeelDepth)
    throw new Fault('limit', `it is nested deeper than the limit of ${maxFeelDepth} levels`);
  if (node.type.isError) throw unreadable(source, node.from);
  const parts: Syntax[] = [];
  for (let child = node.firstChild; child !== null; child = child.nextSibling) {
    // Comments are marked as skipped, and so are errors.
    if (child.type.isError || !child.type.isSkipped) parts.push(read(child, source, depth + 1));
  }
  const type = node.name;
  const text = source.slice(node.from, node.to);
  // The grammar takes `a == b` for `a = (= b)`.
  const last = parts.at(-1);
  if (parts.at(-2)?.type === 'CompareOp' && last?.parts[0]?.type === 'CompareOp') {
    throw unreadable(source, node.to - last.text.length);
  }
  if (type === 'external') throw new Fault('wrong', 'external functions are never run');
  return regrouped({ type, text, parts, value: valueOf(type, text, parts) });
}

const openEnded = new Set(['Comparison', 'SimplePositiveUnaryTest']);

/** The grammar reads `x in list and y` as `x in (list and y)`. In the standard, `in` binds tighter. */
function regrouped(node: Syntax): Syntax {
  const isInOrder =
    node.type === 'Disjunction' ||
    (node.type === 'Conjunction' && node.parts.every(({ type }) => type !== 'Disjunction'));
  return isInOrder ? node : joined(rowOf(node));
}

/** Its operands, with `and` and `or` between them. */
function rowOf(node: Syntax): Syntax[] {
  const { type, parts } = node;
  if (type === 'Conjunction' || type === 'Disjunction')
    return [...rowOf(parts[0]!), parts[1]!, ...rowOf(parts[2]!)];
  if (!openEnded.has(type)) return [node];
  const last = parts.at(-1)!;
  const isWrapped = last.type === 'PositiveUnaryTest';
  const [first, ...rest] = rowOf(isWrapped ? last.parts[0]! : last);
  if (rest.length === 0) return [node];
  return [nodeOf(type, [...parts.slice(0, -1), isWrapped ? nodeOf(last.type, [first!]) : first!]), ...rest];
}

function joined(row: readonly Syntax[]): Syntax {
  if (row.length === 1) return row[0]!;
  const lastOr = row.findLastIndex(({ type }) => type === 'or');
  const at = lastOr < 0 ? row.length - 2 : lastOr;
  const type = lastOr < 0 ? 'Conjunction' : 'Disjunction';
  return nodeOf(type, [joined(row.slice(0, at)), row[at]!, joined(row.slice(at + 1))]);
}

function nodeOf(type: string, parts: readonly Syntax[]): Syntax {
  return { type, text: parts.map(({ text }) => text).join(' '), parts, value: null };
}

function valueOf(type: string, text: string, parts: readonly Syntax[]): Syntax['value'] {
  if (names.has(type)) return text.startsWith('`') ? text.slice(1, -1) : text.replace(/\s+/g, ' ');
  if (type === 'BooleanLiteral') return text === 'true';
  if (type === 'StringLiteral') return stringIn(text);
  if (type !== 'NumericLiteral') return null;
  const size = Number(/[\d.]+(?:e[+-]?\d+)?$/i.exec(text)?.[0]);
  if (!Number.isFinite(size)) throw new Fault('wrong', `the number ${show(text)} is too large`);
  return parts.length > 0 ? 0 - size : size;
}

export function stringIn(literal: string): string {
  return literal.slice(1, -1).replace(escapes, unescaped);
}

/** Any other backslash stays, as in the pattern `"\d"`. */
const escapes = /\\(?:["'\\nrt]|u[\da-fA-F]{4}|U[\da-fA-F]{6})/g;

function unescaped(escape: string): string {
  if (escape.length > 2) return String.fromCodePoint(Number.parseInt(escape.slice(2), 16));
  return { n: '\n', r: '\r', t: '\t' }[escape[1]!] ?? escape[1]!;
}

const habits: readonly (readonly [RegExp, string])[] = [
  [/[$#]\{/, ' Write the expression without ${…}.'],
  [/[=!]==?=|==/, ' FEEL compares with = and !=.'],
  [/&&|\|\|/, ' FEEL writes "and" and "or".'],
  [/<>/, ' FEEL writes != for "is not".'],
  [/!(?!=)/, ' FEEL negates with not(…).'],
  [/['‘’“”]/, ' FEEL writes text in straight double quotes.'],
];

function unreadable(source: string, at: number): Fault {
  const rest = source.slice(at).trim();
  const why = rest === '' ? 'it ends too early' : `it cannot be read from ${show(rest)} on`;
  return new Fault('wrong', why, () => habits.find(([sign]) => sign.test(source))?.[1] ?? '');
}
