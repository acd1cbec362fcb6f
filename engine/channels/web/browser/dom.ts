export type Child = Node | string | false | undefined | readonly Child[];
type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

/** The one way in which pages are built. A string becomes a text node, so it can never be markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: readonly Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(
    typeof attributes === 'string' ? { class: attributes } : attributes,
  )) {
    if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? '' : String(value));
  }
  fill(element, children);
  return element;
}

export function fill(element: Element, ...children: readonly Child[]): void {
  const fragment = document.createDocumentFragment();
  const add = (child: Child): void => {
    if (typeof child === 'string' || child instanceof Node) fragment.append(child);
    else if (child) child.forEach(add);
  };
  add(children);
  element.replaceChildren(fragment);
}

/** Makes these the children, and leaves alone those that are in place, so that they keep the focus. */
export function arrange(parent: Element, children: readonly Element[]): void {
  const wanted = new Set(children);
  for (const child of Array.from(parent.children)) if (!wanted.has(child)) child.remove();
  const anchor = children.findIndex((child) => child.contains(document.activeElement));
  children.forEach((child, index) => {
    if (index !== anchor) {
      if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
    } else {
      while (parent.children[index] !== child) parent.children[index]!.remove();
    }
  });
}

export function button(
  label: string,
  act: () => void,
  attributes: Attributes | string = {},
): HTMLButtonElement {
  const element = h('button', attributes, label);
  element.type = 'button';
  element.addEventListener('click', act);
  return element;
}

/** Takes the place of the browser's own way to send a form. */
export function onSubmit(form: HTMLFormElement, act: () => void): void {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    act();
  });
}

export function tabLink(href: string, label: string, isCurrent: boolean): HTMLElement {
  return h('a', { href, 'aria-current': isCurrent && 'page' }, label);
}

/** Says why something was not done. A screen reader reads it out whenever it is filled. */
export function problemLine(text?: string): HTMLElement {
  return h('p', { class: 'problem', role: 'alert' }, text);
}

let lastId = 0;

export function newId(): string {
  return `e${++lastId}`;
}

/** Short facts on one line, with dots between them. */
export function facts(...each: readonly Child[]): HTMLElement {
  return h(
    'span',
    'facts',
    each.map((fact) => fact && h('span', {}, fact)),
  );
}

export function notice(title: string, ...text: readonly Child[]): HTMLElement {
  return h('div', 'empty', h('h2', {}, title), h('p', {}, text));
}

export function pageHead(title: string, ...rest: readonly Child[]): HTMLElement {
  document.title = `${title} · Parley`;
  return h('div', 'page-head', h('h1', {}, title), rest);
}

export function banner(...children: readonly Child[]): HTMLElement {
  return h('header', 'banner', h('div', {}, h('span', 'brand', 'Parley'), children));
}
