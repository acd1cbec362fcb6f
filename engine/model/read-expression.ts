import type { Expression } from './model.ts';
import type { Element, ParsedFile } from './parsed-file.ts';

/** FEEL unless the diagram says otherwise, or the text is plainly a template of another engine. */
export function readExpression(element: Element | undefined, parsed: ParsedFile): Expression | undefined {
  const text = element?.body?.trim();
  if (element === undefined || !text) return undefined;
  // moddle reports XPath for a file that names no language; only an attribute that was written counts.
  const ofFile = Object.hasOwn(parsed.root, 'expressionLanguage')
    ? parsed.root.expressionLanguage
    : undefined;
  const language =
    element.language || element.$attrs?.language || (text.startsWith('=') ? undefined : ofFile);
  const isFeel = /^\d+$/.test(text) || (language ? /feel/i.test(language) : !/^[$#]\{/.test(text));
  return { text: isFeel ? text.replace(/^=\s*/, '') : text, isFeel };
}
